"""Write the zip archives that workbooks and REFI-QDA projects are."""

import shutil
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_QUICK = 2  # at a million rows, higher levels of compression take most of the time
_BUFFER = 2**20


class Archive(ZipFile):
    """An archive whose large members are first written to a scratch file.

    A member's size decides whether it needs ZIP64, which some programs cannot read.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, "w")
        self._folder = path.parent

    def scratch(self) -> IO[bytes]:
        """Open a temporary file. It holds users' text, so it stays beside the result."""
        return TemporaryFile(buffering=_BUFFER, dir=self._folder)

    def add(self, name: str, *pieces: str | IO[bytes]) -> None:
        """Add a member that is made of texts, and of scratch files that were just written."""
        parts = [piece.encode() if isinstance(piece, str) else piece for piece in pieces]
        member = ZipInfo(name)
        member.compress_type, member.compress_level = ZIP_DEFLATED, _QUICK
        member.file_size = sum(len(p) if isinstance(p, bytes) else p.tell() for p in parts)
        with self.open(member, "w") as target:
            for part in parts:
                if isinstance(part, bytes):
                    target.write(part)
                else:
                    part.seek(0)
                    shutil.copyfileobj(part, target, _BUFFER)
