"""The ways in which one request can fail while another may still succeed."""


class Unusable(Exception):
    """A reply is not what was asked for."""


class TooLarge(Unusable):
    """A prompt or its reply did not fit the model's context window."""


class Refused(Unusable):
    """The model, or its provider's filter, declined some of the text."""
