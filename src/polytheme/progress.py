"""How long jobs report their progress."""

import logging
from collections.abc import Callable

# Called with the stage's name, the steps done and the steps in all.
type Progress = Callable[[str, int, int], None]
type Notice = Callable[[str], None]  # called with each line that the user should read


def log(line: str) -> None:
    """Pass a notice to the logger "polytheme", which prints it unless a program says otherwise."""
    logging.getLogger("polytheme").warning(line)


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
