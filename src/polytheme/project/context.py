"""What all the questions of a project share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from polytheme.encoding import memory
from polytheme.encoding.encoder import EncoderChoice
from polytheme.output.folder import Folder
from polytheme.output.terms_file import read_terms
from polytheme.privacy.terms import masking
from polytheme.progress import Notice, Progress


@dataclass(frozen=True)
class Context:
    """The project's folder, and how its work is done and reported."""

    folder: Folder | None  # with None, nothing is kept
    encoder: EncoderChoice
    progress: Progress
    notice: Notice
    in_memory: bool  # whether to hold the answers' vectors, which makes each further edit quick

    @contextmanager
    def working(self, prune: bool = False) -> Iterator[None]:
        """Keep other processes out meanwhile, mask the folder's terms, and use its cache."""
        with ExitStack() as stack:
            if self.folder is not None:
                stack.enter_context(self.folder.locked())
                stack.enter_context(masking(read_terms(self.folder.path)))
                if not memory.active():
                    stack.enter_context(memory.remembering(self.folder.cache, prune=prune))
            yield
