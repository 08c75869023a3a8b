"""How long jobs report their progress."""

from collections.abc import Callable
from typing import TypeAlias

# Called with the stage's name, the steps done and the steps in all.
Progress: TypeAlias = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
