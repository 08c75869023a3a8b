"""`Model` and `Result`. They share a module because each one gives the other."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from polytheme.editing import regroup
from polytheme.editing.correct import correct, correct_sentiment
from polytheme.editing.split import split, split_by_tone
from polytheme.encoding.encoder import EncoderChoice
from polytheme.findings import study
from polytheme.findings.audits import audit_labels
from polytheme.findings.reliability import Reliability
from polytheme.fitting.held_rows import HeldRows
from polytheme.model.codeframe import Codeframe, ThemeKey, ThemeKeys
from polytheme.model.file import read_model, write_model
from polytheme.model.theme import Net, Theme
from polytheme.progress import Progress, silent
from polytheme.reading.values import read_rows
from polytheme.result.coded_rows import CodedRows
from polytheme.workers.corpora import corpus_of
from polytheme.writing import write_whole


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Themes and the means to find them in new texts. An edit returns a new model.

    A theme's name can stand wherever its id can.
    """

    codeframe: Codeframe
    _coded: Result | None = None  # the corpus of `correct`, which is nearly always assigned next

    @property
    def themes(self) -> tuple[Theme, ...]:
        """The themes, counted on the fitted rows."""
        return self.codeframe.themes

    @property
    def nets(self) -> tuple[Net, ...]:
        """The parents of themes, counted on the fitted rows."""
        return self.codeframe.nets

    @property
    def question(self) -> str | None:
        """The name of the column that the command line fitted it on."""
        return self.codeframe.question

    def assign(
        self, texts: Iterable[object], *, progress: Progress = silent, client: Any = None
    ) -> Result:
        """Code texts. A text's result does not depend on the texts beside it."""
        rows = read_rows(texts)
        if self._coded and self._coded.rows.distinct == rows.distinct:
            return Result(self.codeframe, rows, self._coded.coding)
        corpus = corpus_of(rows, client).coded(self.codeframe.coder, progress)
        return Result.of(self.codeframe, corpus)

    def rename(self, id: ThemeKey, name: str) -> Model:
        """Give a theme another name."""
        return Model(regroup.rename(self.codeframe, id, name))

    def drop(self, id: ThemeKey) -> Model:
        """Remove a theme. The other themes code as before."""
        return Model(regroup.drop(self.codeframe, id))

    def merge(self, ids: ThemeKeys) -> Model:
        """Join themes under the first one's id and name. A row has it if it had any of them."""
        return Model(regroup.merge(self.codeframe, ids))

    def group(self, ids: ThemeKeys, name: str | None) -> Model:
        """Put themes under a parent, in which a row counts once. None takes them out again."""
        return Model(self.codeframe.grouping(ids, name))

    def split(self, id: ThemeKey, texts: Iterable[object], n_themes: int = 2) -> Model:
        """Replace a theme with new ones that share out its rows, and count all on these texts."""
        return Model(split(self.codeframe, id, HeldRows(read_rows(texts)), n_themes))

    def split_by_tone(self, id: ThemeKey, texts: Iterable[object]) -> Model:
        """Replace a theme with its praise, its complaints and its neutral mentions."""
        return Model(split_by_tone(self.codeframe, id, HeldRows(read_rows(texts))))

    def limit(self, id: ThemeKey, tone: str | None) -> Model:
        """Give a theme only to statements of one tone, such as "negative". None lifts the limit."""
        return Model(regroup.limit(self.codeframe, id, tone))

    def correct_sentiment(self, corrections: Mapping[str, Mapping[ThemeKey, str]]) -> Model:
        """Set how texts speak of their themes, as in `{text: {"Food": "negative"}}`."""
        return Model(correct_sentiment(self.codeframe, corrections))

    def correct(
        self, corrections: Mapping[str, ThemeKeys], texts: Iterable[object] | None = None
    ) -> Model:
        """Give checked texts exactly these themes, and learn from them and all earlier checks.

        With the corpus as `texts`, the new model's counts and quotes are taken from it.
        """
        model = Model(correct(self.codeframe, corrections))
        if texts is None:
            return model
        result = model.assign(texts).refitted()
        return Model(result.codeframe, result)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one file, whole or not at all."""
        write_whole({Path(path): partial(write_model, codeframe=self.codeframe)})

    def __repr__(self) -> str:
        return f"<Model: {len(self.themes)} themes>"


class Result(CodedRows):
    """The themes of each input row, in input order, and the model that gave them."""

    @cached_property
    def model(self) -> Model:
        """The model, which can be edited, saved, and applied to other texts."""
        return Model(self.codeframe)

    def reliability(self, labels: Iterable[ThemeKeys | None] | None = None) -> Reliability:
        """Measure the agreement with the randomly checked answers, or with a person's `labels`.

        `labels` has the ids or names of each row's themes, or None where no one coded the row.
        """
        audit = None if labels is None else audit_labels(self, labels)
        return study(self, question="", audit=audit).reliability

    def _repr_html_(self) -> str:
        from polytheme.output.pages import notebook_html  # slow to import, and only notebooks ask

        return notebook_html(self)

    def __repr__(self) -> str:
        names = ", ".join(repr(theme.name) for theme in self.themes[:5])
        more = ", ..." * (len(self.themes) > 5)
        return f"<Result: {len(self.texts)} rows, {len(self.themes)} themes [{names}{more}]>"


def load(path: str | os.PathLike[str], encoder: EncoderChoice = None) -> Model:
    """Open a saved model. Pass `encoder` if it was fitted with a folder or an object."""
    return Model(read_model(Path(path), encoder))
