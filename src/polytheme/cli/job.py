"""What every command on files does: read them, show progress, and keep vectors under --out."""

import shutil
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polytheme.cli.console import Bar, notice
from polytheme.encoding.memory import remembering
from polytheme.errors import InputError
from polytheme.output.folder import Folder
from polytheme.reading.inputs import Input, read_input
from polytheme.reading.table import cell_text, listed


@dataclass(frozen=True)
class Job:
    """One run of a command."""

    paths: Sequence[Path]
    input: Input
    folder: Folder | None
    as_json: bool
    progress: Bar

    @property
    def width(self) -> int:
        """The width of the terminal, in characters."""
        return shutil.get_terminal_size((120, 0)).columns

    def texts(self, place: int) -> tuple[str, ...]:
        """Return a column as text."""
        return tuple(map(cell_text, self.input.table.column(place)))

    def only_question(self) -> int:
        """Return the one text column, for a command that cannot take several."""
        table, (place, *others) = self.input.table, self.input.questions
        if others:
            names = listed([table.columns[n] for n in (place, *others)])
            raise InputError(
                f"{table.source} has several columns of text: {names}. Choose one with --text."
            )
        return place

    def documents(self) -> tuple[list[str], list[str]]:
        """Return the documents of all text columns, and where each comes from."""
        table, places, sources = self.input.table, self.input.questions, self.input.sources
        suffixes = [f" ({table.columns[place]})" * (len(places) > 1) for place in places]
        texts = [text for place in places for text in self.texts(place)]
        return texts, [source + suffix for suffix in suffixes for source in sources]

    def write(self, texts: Mapping[str, str]) -> None:
        """Write text files to the folder of --out."""
        self.progress.close()
        if self.folder is not None:
            report_writing(self.folder, [*texts], self.folder.write(texts))


def report_writing(folder: Folder, names: Sequence[str], copies: Sequence[Path]) -> None:
    """Say what was written, and where the files that it replaced are."""
    if copies:
        notice(f"Kept your earlier {', '.join(path.name for path in copies)} in {copies[0].parent}")
    notice(f"Wrote {', '.join(names)} to {folder.path}")


@contextmanager
def open_job(
    inputs: Sequence[Path],
    text: Sequence[str],
    sheet: str | None,
    as_json: bool,
    out: Path | None = None,
    edits: Sequence[Path] = (),
    remember: bool = True,
    **reading: Any,
) -> Iterator[Job]:
    """Read the inputs. `reading` goes to `read_input`."""
    read = read_input(inputs, text, sheet=sheet, **reading)
    job = Job(inputs, read, Folder(out) if out else None, as_json, Bar())
    with ExitStack() as stack:
        stack.callback(job.progress.close)
        stack.enter_context(warnings.catch_warnings())
        warnings.showwarning = lambda message, *_, **__: notice(str(message))
        if job.folder is not None:
            job.folder.open(inputs, edits)
            if remember:
                stack.enter_context(remembering(job.folder.state))
        for line in read.notices:
            notice(line)
        yield job
