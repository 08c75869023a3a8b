"""Choose a distinct name for each theme: a common one if it fits, and else the people's own."""

from collections.abc import Iterable, Sequence
from itertools import count

from polytheme.fitting.own_names import Wording, rank_own_names, sentence_case
from polytheme.fitting.profiles import Profile
from polytheme.segments.excerpts import Excerpts
from polytheme.subjects.catalogue import name_for, root

_COVERS = 0.25  # people's own noun beats a likely subject if this share of the statements has it


def choose_names(
    themes: Sequence[Wording],
    profiles: Sequence[Profile],
    excerpts: Excerpts,
    in_use: Sequence[str],
) -> list[str | None]:
    """Name themes, the largest first. A theme that nothing describes gets None."""
    names: list[str | None] = [None] * len(themes)
    taken = {_key(name) for name in in_use}

    def give(theme: int, options: Iterable[str | None]) -> None:
        if name := next((n for n in options if n and _key(n) not in taken), None):
            names[theme] = sentence_case(name)
            taken.add(_key(name))

    for _, n in sorted((-p.fit.score, n) for n, p in enumerate(profiles) if p.fit):
        give(n, [name_for(profiles[n].likely[0], profiles[n].usage)])
    for n, (_, usage, _, likely) in enumerate(profiles):
        named = {root(word) for key in taken for word in key}
        free = (share for noun, share in usage.nouns.items() if noun not in named)
        if names[n] is None and max(free, default=0) < _COVERS and excerpts.focused:
            give(n, (name_for(subject, usage) or subject.name for subject in likely))
    unnamed = [n for n, name in enumerate(names) if name is None]
    for n, options in zip(unnamed, rank_own_names(themes, unnamed, excerpts), strict=True):
        give(n, options)
    return names


def _key(name: str) -> frozenset[str]:
    """Return what two names share if they differ only in case, order or plurals."""
    return frozenset(word.removesuffix("s") for word in name.casefold().split() if word != "and")


def numbered(name: str, in_use: Sequence[str]) -> str:
    """Return a name, with a number after it if it is in use."""
    taken = {other.casefold() for other in in_use}
    options = (f"{name} ({n})" if n > 1 else name for n in count(1))
    return next(option for option in options if option.casefold() not in taken)
