"""Make names differ, for the formats that know things by their names."""

from collections import Counter


class Names:
    """Hands out names that differ in more than case, by numbering those that are taken."""

    def __init__(self, pattern: str = "{} ({})") -> None:
        self._pattern, self._taken, self._copies = pattern, set[str](), Counter[str]()

    def take(self, wanted: str) -> str:
        """Return this name if it is free, and else the same with the next free number."""
        name = wanted
        while name.casefold() in self._taken:
            self._copies[wanted] += 1
            name = self._pattern.format(wanted, self._copies[wanted] + 1)
        self._taken.add(name.casefold())
        return name
