"""The errors that a user can cause. Each message gives the cause and the remedy."""


class PolythemeError(Exception):
    """Base of every error that a user can cause."""


class InputError(PolythemeError, ValueError):
    """The texts, a file or an option cannot be used as given."""


class EncoderError(PolythemeError):
    """The encoder cannot be fetched or run, or does not suit the model."""


class ModelFileError(PolythemeError):
    """A file is not a theme model that this release can open."""


class OutputError(PolythemeError):
    """A result cannot be written."""
