"""The codeframe: named themes and nets over a coder's clusters, with their fitted counts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Ints
from polytheme.errors import InputError
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding
from polytheme.model.steps import code_columns
from polytheme.model.taught import Brief, Checks
from polytheme.model.theme import Net, Overlaps, Theme, count_rows
from polytheme.model.wave import Wave
from polytheme.reading.table import fold, listed, loose

type ThemeKey = int | str  # an id or a name
type ThemeKeys = ThemeKey | Iterable[ThemeKey]


class LlmWork(NamedTuple):
    """The language model that worked on a codeframe."""

    name: str
    wrote_themes: bool

    @property
    def title(self) -> str:
        """The words with which a sentence about it begins."""
        return "A language model" + f" ({self.name})" * bool(self.name)


class Counts(NamedTuple):
    """How some rows were coded."""

    overlaps: Counter[tuple[int, ...]]  # the rows that have each set of clusters
    answers: int


@dataclass(frozen=True, eq=False)
class Codeframe:
    """All that a model holds. A theme is one of the coder's clusters, or several after a merge."""

    coder: Coder
    themes: tuple[Theme, ...] = ()  # counted on the fitted rows
    clusters: tuple[tuple[int, ...], ...] = ()  # for each theme, its columns in the coder
    overlaps: Overlaps = ()
    last_id: int = 0  # the highest id ever given
    question: str | None = None  # the column that it was fitted on
    answers: int | None = None  # among the fitted rows; format 1 does not say
    parents: tuple[tuple[int, str], ...] = ()  # (a theme's id, its net's name)
    briefs: Mapping[int, Brief] = field(default_factory=dict)  # by theme id
    checks: Checks | None = None
    # How it was fitted, for the report. Formats 1 to 3 do not say.
    seed: int | None = None
    method: str | None = None
    wave: Wave | None = None  # only a project knows it
    llm: LlmWork | None = None

    @property
    def names(self) -> list[str]:
        """The themes' names."""
        return [theme.name for theme in self.themes]

    @property
    def ids(self) -> list[int]:
        """The themes' ids."""
        return [theme.id for theme in self.themes]

    @property
    def columns(self) -> dict[int, tuple[int, ...]]:
        """Each theme's columns in the coder, by its id."""
        return dict(zip(self.ids, self.clusters, strict=True))

    @property
    def codes(self) -> list[Theme]:
        """The themes that the user defined, as opposed to those that were found."""
        columns = code_columns(self.coder.steps)
        pairs = zip(self.themes, self.clusters, strict=True)
        return [theme for theme, clusters in pairs if not columns.isdisjoint(clusters)]

    @property
    def nets(self) -> tuple[Net, ...]:
        """The parents of themes, counted on the fitted rows."""
        members: dict[str, list[int]] = {}
        for id, name in self.parents:
            members.setdefault(name, []).append(id)
        return tuple(
            Net(name, tuple(ids), count_rows(self.overlaps, self.clusters_of(ids)))
            for name, ids in members.items()
        )

    def place(self, theme: ThemeKey) -> int:
        """Return where a theme stands in `themes`, given its id or its name."""
        if not isinstance(theme, str):
            if theme not in (ids := self.ids):
                raise InputError(f"No theme has the id {theme!r}. The model's ids are {ids}.")
            return ids.index(theme)
        if (place := self._places.get(fold(theme))) is None:
            raise InputError(f"No theme is called {theme[:80]!r}. Use one of {listed(self.names)}.")
        return place

    def id_of(self, theme: ThemeKey) -> int:
        """Return a theme's id, given its id or its name."""
        return self.themes[self.place(theme)].id

    def named(self, name: str) -> int | None:
        """Return the id of the theme with this name, if there is one."""
        return next((theme.id for theme in self.themes if fold(theme.name) == fold(name)), None)

    @cached_property
    def _places(self) -> dict[str, int]:
        # A name such as "17" goes before the id that is spelt the same.
        places = {str(theme.id): n for n, theme in enumerate(self.themes)}
        return places | {fold(theme.name): n for n, theme in enumerate(self.themes)}

    def places(self, themes: ThemeKeys) -> list[int]:
        """Return the places of some themes, each once. One id or name needs no list around it."""
        keys = themes if isinstance(themes, Iterable) and not isinstance(themes, str) else [themes]
        return list(dict.fromkeys(map(self.place, keys)))

    def brief(self, id: int) -> Brief:
        """Return what the user has said of a theme."""
        return self.briefs.get(id, Brief())

    def clusters_of(self, ids: Iterable[int]) -> tuple[int, ...]:
        """Return the columns that make up some themes."""
        return tuple(sorted(column for id in ids for column in self.clusters[self.place(id)]))

    def adding(self, coder: Coder, themes: Mapping[int, Theme]) -> Codeframe:
        """Take on a coder that has grown, and number the themes of its new columns."""
        numbered = enumerate(themes.values(), self.last_id + 1)
        return replace(
            self,
            coder=coder,
            themes=(*self.themes, *(replace(theme, id=id) for id, theme in numbered)),
            clusters=(*self.clusters, *((column,) for column in themes)),
            last_id=self.last_id + len(themes),
        )

    def grouping(self, themes: ThemeKeys, name: str | None) -> Codeframe:
        """Put themes under a parent, or with None under none."""
        ids = [self.themes[place].id for place in self.places(themes)]
        others = tuple(pair for pair in self.parents if pair[0] not in ids)
        if name is None:
            return replace(self, parents=others)
        check_name(name)
        name = next((known for _, known in others if loose(known) == loose(name)), name)
        return replace(self, parents=(*others, *((id, name) for id in ids)))

    def with_llm(self, work: LlmWork) -> Codeframe:
        """Record that a language model has worked on it, for the account of its methods."""
        wrote_themes = work.wrote_themes or bool(self.llm and self.llm.wrote_themes)
        return replace(self, llm=LlmWork(work.name, wrote_themes))

    def count(self, coding: Coding, copies: Ints) -> Counts:
        """Count a coding that has a column for each theme. `copies` has the rows of each text."""
        labels = coding.texts >= self.coder.rule.threshold
        columns = np.array([first for first, *_ in self.clusters], int)[labels.indices].tolist()
        overlaps = Counter[tuple[int, ...]]()
        for (start, end), rows in zip(
            pairwise(labels.indptr.tolist()), copies.tolist(), strict=True
        ):
            overlaps[tuple(sorted(columns[start:end]))] += rows
        return Counts(overlaps, int(copies[np.unique(coding.owners)].sum()))

    def counted(self, parts: Sequence[Counts]) -> Codeframe:
        """Take on other rows as the fitted ones, which later waves are compared with."""
        overlaps = sum((part.overlaps for part in parts), Counter[tuple[int, ...]]())
        rows = Counter[int]()
        for columns, count in overlaps.items():
            rows.update(dict.fromkeys(columns, count))
        pairs = zip(self.themes, self.clusters, strict=True)
        return replace(
            self,
            themes=tuple(replace(theme, count=rows[columns[0]]) for theme, columns in pairs),
            overlaps=tuple(sorted(overlaps.items())),
            answers=sum(part.answers for part in parts),
            wave=None,
        )


def check_name(name: object) -> str:
    """Refuse a name for a theme or a net that is not text, or is blank. Return it on one line."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A name must be some text, not {name!r}.")
    return " ".join(name.split())
