"""What the commands that keep no project share: reading files, and vectors under --out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polytheme.cli.console import Bar, at_terminal, notice
from polytheme.encoding.memory import remembering
from polytheme.output.folder import Folder, as_writer
from polytheme.output.terms_file import keep_terms
from polytheme.privacy.terms import masking
from polytheme.reading.inputs import Input, read_input


@dataclass(frozen=True)
class Job:
    """One run of a command."""

    input: Input
    folder: Folder | None
    as_json: bool
    progress: Bar

    def texts(self) -> list[str]:
        """Return the one text column, for a command that cannot take several."""
        return self.input.table.texts(self.input.only_question())

    def documents(self) -> tuple[list[str], list[str]]:
        """Return the documents of all text columns, and where each comes from."""
        texts = [text for place in self.input.questions for text in self.input.table.texts(place)]
        return texts, self.by_column(self.input.sources)

    def by_column(self, sources: Sequence[str]) -> list[str]:
        """Repeat the rows' sources for each text column."""
        table, places = self.input.table, self.input.questions
        suffixes = [f" ({table.columns[place]})" * (len(places) > 1) for place in places]
        return [source + suffix for suffix in suffixes for source in sources]

    def write(self, texts: Mapping[str, str]) -> None:
        """Write text files to the folder of --out."""
        self.progress.close()
        if self.folder is not None:
            notice(*self.folder.write({name: as_writer([text]) for name, text in texts.items()}))


@contextmanager
def open_job(
    inputs: Sequence[Path],
    text: Sequence[str],
    sheet: str | None,
    as_json: bool,
    out: Path | None = None,
    mask: Sequence[str] = (),
    edits: Sequence[Path] = (),
    remember: bool = True,
    **reading: Any,
) -> Iterator[Job]:
    """Read the inputs. `reading` goes to `read_input`."""
    read = read_input(inputs, text, sheet=sheet, **reading)
    with at_terminal() as progress, ExitStack() as stack:
        job = Job(read, Folder(out) if out else None, as_json, progress)
        stack.enter_context(masking(mask))
        if job.folder is not None:
            job.folder.check_inputs([*inputs, *edits])
            job.folder.make()
            stack.enter_context(masking(keep_terms(job.folder.path)))
            if remember:
                stack.enter_context(remembering(job.folder.cache))
        notice(*read.notices)
        yield job
