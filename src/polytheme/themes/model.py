"""A theme model: it codes texts, and can be edited, saved and loaded."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError, check_count
from polytheme.files import write_whole
from polytheme.options import ASPECTS, MOST_THEMES
from polytheme.progress import Progress, silent
from polytheme.reading.values import Rows, read_rows
from polytheme.themes import storage, teaching
from polytheme.themes.coder import Coder
from polytheme.themes.result import Result
from polytheme.themes.theme import Net, Overlaps, Theme, count_rows


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Themes and the means to find them in new texts. An edit returns a new model."""

    themes: tuple[Theme, ...]  # counted on the fitted rows
    clusters: tuple[tuple[int, ...], ...]  # per theme, the coder's columns that make it up
    coder: Coder
    overlaps: Overlaps
    last_id: int  # the highest id ever given
    question: str | None = None  # the column that it was fitted on
    answers: int | None = None  # among the fitted rows; format 1 does not say
    parents: tuple[tuple[int, str], ...] = ()  # (a theme's id, its net's name)

    @property
    def nets(self) -> tuple[Net, ...]:
        """The parents of themes, counted on the fitted rows."""
        members: dict[str, list[int]] = {}
        for id, name in self.parents:
            members.setdefault(name, []).append(id)
        return tuple(Net(name, tuple(ids), self._count(ids)) for name, ids in members.items())

    def assign(
        self, texts: Iterable[object], *, progress: Progress = silent, client: Any = None
    ) -> Result:
        """Code texts. A text's result does not depend on the texts beside it."""
        return self.code(read_rows(texts), progress, client)

    def code(self, rows: Rows, progress: Progress = silent, client: Any = None) -> Result:
        """Code rows that have been read."""
        coding = self.coder.code(rows.distinct, progress, client)
        return Result(self, rows, coding.gather(self.clusters))

    def rename(self, id: int, name: str) -> "Model":
        """Give a theme another name."""
        place = self.place(id)
        _check_name(name)
        if any(t.id != id and t.name.casefold() == name.casefold() for t in self.themes):
            raise InputError(
                f"Another theme is called {name!r}. Merge the two, or rename it first."
            )
        themes = list(self.themes)
        themes[place] = replace(themes[place], name=name)
        return replace(self, themes=tuple(themes))

    def drop(self, id: int) -> "Model":
        """Remove a theme. The other themes code as before."""
        place = self.place(id)
        return replace(
            self.group([id], None),
            themes=self.themes[:place] + self.themes[place + 1 :],
            clusters=self.clusters[:place] + self.clusters[place + 1 :],
        )

    def merge(self, ids: Iterable[int]) -> "Model":
        """Join themes under the first one's id and name. A row has it if it had any of them."""
        places = [self.place(id) for id in dict.fromkeys(ids)]
        if len(places) < 2:
            raise InputError("merge needs the ids of two or more themes.")
        parts = [self.themes[place] for place in places]
        joined = tuple(sorted(cluster for place in places for cluster in self.clusters[place]))
        lists: dict[str, Any] = {
            field: tuple(dict.fromkeys(item for part in parts for item in getattr(part, field)))
            for field in (*ASPECTS, "examples")
        }
        count = count_rows(self.overlaps, joined)
        themes, clusters = list(self.themes), list(self.clusters)
        themes[places[0]], clusters[places[0]] = replace(parts[0], count=count, **lists), joined
        model = replace(self, themes=tuple(themes), clusters=tuple(clusters))
        for part in parts[1:]:
            model = model.drop(part.id)
        return model

    def group(self, ids: Iterable[int], name: str | None) -> "Model":
        """Put themes under a parent, in which a row counts once. None takes them out again."""
        ids = [self.themes[self.place(id)].id for id in dict.fromkeys(ids)]
        others = tuple(pair for pair in self.parents if pair[0] not in ids)
        if name is None:
            return replace(self, parents=others)
        _check_name(name)
        name = next((own for _, own in others if own.casefold() == name.casefold()), name)
        return replace(self, parents=(*others, *((id, name) for id in ids)))

    def split(self, id: int, texts: Iterable[object], n_themes: int = 2) -> "Model":
        """Replace a theme with new ones that share out its rows, and count all on these texts."""
        check_count("The number of parts", n_themes, 2, MOST_THEMES)
        place, rows = self.place(id), read_rows(texts)
        whole, others = self.themes[place], self.drop(id)
        taken = [theme.name for theme in others.themes]
        coder, parts, coding = teaching.split(
            self.coder, self.clusters[place], rows, n_themes, taken
        )
        if len(parts) < 2:
            raise InputError(
                f"Too few different texts have the theme {whole.name!r} to split it. "
                "Pass the texts that the model was fitted on, or more."
            )
        model = others.adding(coder, parts)
        new = range(self.last_id + 1, model.last_id + 1)
        model = model.group(new, dict(self.parents).get(id))
        return Result(model, rows, coding.gather(model.clusters)).refitted().model

    def correct(self, corrections: Mapping[str, Iterable[int]]) -> "Model":
        """Give texts exactly these themes, from now on. Texts like them follow."""
        if not isinstance(corrections, Mapping):
            raise InputError("correct takes a dict from each text to the ids of its themes.")
        wanted = {
            text: {self.place(id) for id in ids}
            for text, ids in zip(read_rows([*corrections]).texts, corrections.values(), strict=True)
        }
        return replace(self, coder=teaching.correct(self.coder, self.clusters, wanted))

    def adding(self, coder: Coder, themes: Mapping[int, Theme]) -> "Model":
        """Take on a grown coder, and give new ids to the themes of its new columns."""
        numbered = [replace(own, id=id) for id, own in enumerate(themes.values(), self.last_id + 1)]
        return replace(
            self,
            themes=(*self.themes, *numbered),
            clusters=(*self.clusters, *((column,) for column in themes)),
            coder=coder,
            last_id=self.last_id + len(themes),
        )

    def counted(self, labels: Mapping[tuple[int, ...], int], answers: int) -> "Model":
        """Take on other rows as the fitted ones. `labels` has the rows of each set of ids."""
        column = {theme.id: own[0] for theme, own in zip(self.themes, self.clusters, strict=True)}
        overlaps, counts = Counter[tuple[int, ...]](), Counter[int]()
        for ids, rows in labels.items():
            overlaps[tuple(sorted(column[id] for id in ids))] += rows
            counts.update(dict.fromkeys(ids, rows))
        themes = tuple(replace(theme, count=counts[theme.id]) for theme in self.themes)
        return replace(
            self, themes=themes, overlaps=tuple(sorted(overlaps.items())), answers=answers
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one file, whole or not at all."""
        write_whole({Path(path): self.write})

    def write(self, path: Path) -> None:
        """Write the model's file, without the care that `save` takes."""
        path.write_bytes(storage.dump(vars(self)))

    def _count(self, ids: Iterable[int]) -> int:
        return count_rows(self.overlaps, [c for id in ids for c in self.clusters[self.place(id)]])

    def place(self, id: int) -> int:
        """Return where a theme stands in `themes`."""
        ids = [theme.id for theme in self.themes]
        if id not in ids:
            raise InputError(f"No theme has the id {id!r}. The model's ids are {ids}.")
        return ids.index(id)

    def __repr__(self) -> str:
        return f"<Model: {len(self.themes)} themes>"


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A name must be some text, not {name!r}.")


def load(path: str | os.PathLike[str], encoder: EncoderChoice = None) -> Model:
    """Open a saved model. Pass `encoder` if it was fitted with a folder or an object."""
    return Model(**storage.read(Path(path), encoder))
