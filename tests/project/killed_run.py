"""Run a command, and stop it at its nth write: `python killed_run.py N COMMAND...` kills it."""

import os
import signal
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from unittest.mock import patch

from polytheme.cli import main
from polytheme.project.history import History


@contextmanager
def stopping(writes, stop):
    """Call `stop` in place of a write to the project, of a scratch file or of a swap."""
    done = count(1)

    def counted(function):
        return lambda *arguments: stop() if next(done) == writes else function(*arguments)

    with (
        patch.object(Path, "replace", counted(Path.replace)),
        patch.object(os, "fsync", counted(os.fsync)),
        patch.object(History, "put", counted(History.put)),
    ):
        yield


if __name__ == "__main__":
    with stopping(int(sys.argv[1]), lambda: os.kill(os.getpid(), signal.SIGKILL)):
        main(sys.argv[2:])
