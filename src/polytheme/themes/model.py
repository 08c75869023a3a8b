"""A theme model: it codes texts, and can be edited, saved and loaded."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from polytheme.clustering.scorer import Scorer
from polytheme.encoding.encoder import Encoder, EncoderChoice
from polytheme.errors import InputError
from polytheme.files import replacing
from polytheme.progress import Progress, silent
from polytheme.reading.values import read_rows
from polytheme.themes import storage
from polytheme.themes.coding import Rule, code_texts
from polytheme.themes.result import Result
from polytheme.themes.theme import Theme


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Themes and the means to find them in new texts. An edit returns a new model."""

    themes: tuple[Theme, ...]  # counted on the fitted rows
    clusters: tuple[tuple[int, ...], ...]  # per theme, the scorer's columns that make it up
    scorer: Scorer
    rule: Rule
    encoder: Encoder
    # How many fitted rows had each set of clusters, so that a merge counts a row once.
    overlaps: tuple[tuple[tuple[int, ...], int], ...]
    last_id: int  # the highest id ever given
    question: str | None = None  # the column that it was fitted on

    def assign(self, texts: Iterable[object], *, progress: Progress = silent) -> Result:
        """Code texts. A text's result does not depend on the texts beside it."""
        rows = read_rows(texts)
        coding = code_texts(rows.distinct, self.encoder, self.scorer, self.rule, progress)
        return Result(self, rows.texts, rows.places, coding.gather(self.clusters))

    def rename(self, id: int, name: str) -> "Model":
        """Give a theme another name."""
        place = self._place(id)
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"A theme's name must be some text, not {name!r}.")
        if any(t.id != id and t.name.casefold() == name.casefold() for t in self.themes):
            raise InputError(
                f"Another theme is called {name!r}. Merge the two, or rename it first."
            )
        themes = list(self.themes)
        themes[place] = replace(themes[place], name=name)
        return replace(self, themes=tuple(themes))

    def drop(self, id: int) -> "Model":
        """Remove a theme. The other themes code as before."""
        place = self._place(id)
        return replace(
            self,
            themes=self.themes[:place] + self.themes[place + 1 :],
            clusters=self.clusters[:place] + self.clusters[place + 1 :],
        )

    def merge(self, ids: Iterable[int]) -> "Model":
        """Join themes under the first one's id and name. A row has it if it had any of them."""
        places = [self._place(id) for id in dict.fromkeys(ids)]
        if len(places) < 2:
            raise InputError("merge needs the ids of two or more themes.")
        parts = [self.themes[place] for place in places]
        joined = tuple(sorted(cluster for place in places for cluster in self.clusters[place]))
        lists: dict[str, Any] = {
            field: tuple(dict.fromkeys(item for part in parts for item in getattr(part, field)))
            for field in ("objects", "properties", "behaviours", "examples")
        }
        count = sum(rows for own, rows in self.overlaps if set(own) & set(joined))
        themes, clusters = list(self.themes), list(self.clusters)
        themes[places[0]], clusters[places[0]] = replace(parts[0], count=count, **lists), joined
        model = replace(self, themes=tuple(themes), clusters=tuple(clusters))
        for part in parts[1:]:
            model = model.drop(part.id)
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one file, whole or not at all."""
        with replacing(Path(path)) as scratch:
            scratch.write_bytes(storage.dump(vars(self)))

    def _place(self, id: int) -> int:
        ids = [theme.id for theme in self.themes]
        if id not in ids:
            raise InputError(f"No theme has the id {id!r}. The model's ids are {ids}.")
        return ids.index(id)

    def __repr__(self) -> str:
        return f"<Model: {len(self.themes)} themes>"


def load(path: str | os.PathLike[str], encoder: EncoderChoice = None) -> Model:
    """Open a saved model. Pass `encoder` if it was fitted with a folder or an object."""
    return Model(**storage.read(Path(path), encoder))
