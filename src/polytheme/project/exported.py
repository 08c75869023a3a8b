"""What the exported files showed, which is what a user's changes to them are measured against."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from polytheme.editing.matching import as_entries
from polytheme.model.corrected import text_key
from polytheme.model.tones import LABELS
from polytheme.output.coded_table import added_headings
from polytheme.project.codebook_edits import Rows, as_rows
from polytheme.project.decisions import renumbering
from polytheme.project.ledger import Ledger
from polytheme.project.stored_input import packed, unpacked
from polytheme.result.coded_rows import CodedRows

OLD = "old"  # the stamp of files that an earlier release wrote, which have none
_MOST_TRIED = 8
_REF = re.compile(r"(r\d{1,9}-[0-9a-f]{8})(?:-(\d{1,9}))?")


@dataclass(frozen=True)
class Export:
    """What one set of written files showed.

    Each of their rows carries the `stamp`, which is the revision and a hash of the other fields.
    """

    stamp: str
    start: int  # the revision of the start that its ids belong to
    base_id: int  # the last id of the basis at the time
    own: Sequence[str]  # the headings of the user's columns
    place: int  # the answers' column
    added: Sequence[str]  # the other headings, as `added_headings` gives them
    ids: Sequence[int]  # the theme of each column of flags
    nets: Sequence[Sequence[int]]  # the themes of each net
    has_sentiment: bool  # never read, but stored exports have it and the stamp depends on it
    codebook: Rows
    sizes: Sequence[int]  # how many clusters each theme has
    # For each distinct answer: its `text_key`, its themes with their sentiment, and its mark.
    keys: Sequence[str]
    mentions: Sequence[Sequence[int]]  # a theme's id and a place in `LABELS`, in turns
    checked: Sequence[bool]

    @classmethod
    def of(cls, ledger: Ledger, result: CodedRows, revision: int = 0) -> Export:
        """Describe the files that a result gives."""
        codeframe, columns = result.codeframe, ledger.input.table.columns
        edges, themes, labels = (part.tolist() for part in result.mentions[:3])
        ids = codeframe.ids
        cells = [
            n for theme, label in zip(themes, labels, strict=True) for n in (ids[theme], label)
        ]
        export = cls(
            stamp="",
            start=ledger.start,
            base_id=ledger.basis.last_id,
            own=columns,
            place=ledger.about.place,
            added=added_headings(columns, result, (net.name for net in codeframe.nets)),
            ids=ids,
            nets=[net.themes for net in codeframe.nets],
            has_sentiment=result.has_sentiment,
            codebook=as_rows(as_entries(codeframe), {}),
            sizes=[*map(len, codeframe.clusters)],
            keys=[*map(text_key, result.rows.distinct)],
            mentions=[cells[2 * start : 2 * end] for start, end in pairwise(edges)],
            checked=result.checked.tolist(),
        )
        digest = hashlib.sha256(repr(export).encode(errors="replace")).hexdigest()
        return replace(export, stamp=f"r{revision}-{digest[:8]}")

    @property
    def names(self) -> dict[int, str]:
        """Each theme's name, by its id."""
        return {id: self.codebook[str(id)]["name"] for id in self.ids}

    def shown(self, answer: int) -> dict[int, str]:
        """Return an answer's themes, each with its sentiment."""
        cells = self.mentions[answer]
        return {id: LABELS[label] for id, label in zip(cells[::2], cells[1::2], strict=True)}

    def ids_now(self, ledger: Ledger) -> dict[int, int | None]:
        """Map its ids to the project's. If the themes were found again since, only names tell."""
        if self.start == ledger.start:
            new = renumbering(self.base_id, ledger.basis.last_id)
            return {id: new(id) for id in self.ids}
        # A theme that was found again under the same name may have been renamed after that.
        found, now = ledger.snapshots.basis(ledger.history.in_force()[0]), ledger.state().codeframe
        return {id: found.named(name) or now.named(name) for id, name in self.names.items()}

    def store(self, ledger: Ledger) -> None:
        """Keep it in the project. The keys stand apart, since most exports share them."""
        rest = {name: value for name, value in vars(self).items() if name != "keys"}
        ledger.history.put("export", self.stamp, self.stamp, packed(rest))
        ledger.history.put("answers", self.stamp, None, packed(self.keys))


def find_export(ledger: Ledger, stamp: str | None) -> Export | None:
    """Return the export with a stamp, if this question made it."""
    history = ledger.history
    if not stamp or not history.get("export", stamp):
        return None
    stored: Any = unpacked(history.blob("export", stamp))
    return Export(**stored, keys=unpacked(history.blob("answers", stamp)))


def possible_exports(ledger: Ledger, stamp: str | None) -> Iterator[Export]:
    """Yield the exports that a file can be from when no known stamp tells, the latest first."""
    stamps = ledger.history.values("export")[::-1]
    old = [its for its in stamps if its.startswith(OLD)][::-1]
    recent = [its for its in stamps if its not in old][:_MOST_TRIED]
    # A folder whose project was lost has files with unknown stamps, and counts as an old one.
    tried = [*recent, *old] if stamp is None else [] if recent else old
    return filter(None, (find_export(ledger, its) for its in tried))


def not_ours(path: Path) -> str:
    """Say that a file in the folder is from no export."""
    return (
        f"{path.name} was not used, since it was written for other answers or another project. "
        "To use it all the same, move it, and pass it with --codebook or --corrections."
    )


def read_ref(cell: str) -> tuple[str | None, int | None]:
    """Return a ref's stamp and its answer's number, as far as it has them."""
    found = _REF.fullmatch(cell.strip().lower())
    return (found[1], int(found[2]) if found[2] else None) if found else (None, None)


def usual_stamp(refs: Iterable[str]) -> str | None:
    """Return the stamp that most of a file's rows have."""
    stamps = Counter(stamp for stamp, _ in map(read_ref, refs) if stamp)
    return max(stamps, key=stamps.__getitem__, default=None)
