"""The errors that a user can cause. Each message gives the cause and the remedy."""

from collections.abc import Collection
from numbers import Integral


class PolythemeError(Exception):
    """Base of every error that a user can cause."""


class InputError(PolythemeError, ValueError):
    """The texts, a file or an option cannot be used as given."""


class EncoderError(PolythemeError):
    """The encoder cannot be fetched or run, or does not suit the model."""


class ModelFileError(PolythemeError):
    """A file is not a theme model that this release can open."""


class IndexFileError(PolythemeError):
    """A file is not a concept index that this release can open or write."""


class ProjectFileError(PolythemeError):
    """A file is not a project that this release can open or write."""


class LanguageModelError(PolythemeError):
    """The user's language model cannot be reached, or its replies cannot be used."""


class OutputError(PolythemeError):
    """A result cannot be written."""


class CollapseError(PolythemeError):
    """FRECCA did not tell the texts apart, so there are no themes to report."""


class CollapseWarning(UserWarning):
    """FRECCA did not tell the items apart."""


class LanguageWarning(UserWarning):
    """Text that is not English was read without the parser."""


def check_count(name: str, value: object, low: int, high: int | None = None) -> None:
    """Refuse anything but a whole number in a range."""
    whole = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else low - 1
    if whole < low or (high is not None and whole > high):
        limits = f"{low} or more" if high is None else f"from {low} to {high:,}"
        raise InputError(f"{name} is {value!r}. Give a whole number, {limits}.")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse anything but one of the choices."""
    if value not in choices:
        raise InputError(f"{name} is {value!r}. Choose from {', '.join(choices)}.")
