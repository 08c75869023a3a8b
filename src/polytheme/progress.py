"""How long jobs report their progress."""

import logging
from collections.abc import Callable
from typing import TypeAlias

# Called with the stage's name, the steps done and the steps in all.
Progress: TypeAlias = Callable[[str, int, int], None]
Notice: TypeAlias = Callable[[str], None]  # called with each line that the user should read


def log(line: str) -> None:
    """Pass a notice to the logger "polytheme", which prints it unless a program says otherwise."""
    logging.getLogger("polytheme").warning(line)


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
