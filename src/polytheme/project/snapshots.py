"""The models that a project keeps, so that it need not replay its history to have them."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import EncoderError
from polytheme.model.codeframe import Codeframe
from polytheme.model.file import model_bytes, parse_model
from polytheme.project.decisions import Step
from polytheme.project.history import History
from polytheme.project.state import Known, State

_IN_MEMORY, _ON_DISK = 12, 3


def state_keys(chain: Sequence[Step]) -> list[str]:
    """Return a key for the state after each step. It depends on all the steps before that too."""

    def after(key: str, step: Step) -> str:
        return hashlib.blake2b(f"{key} {step.revision}".encode(), digest_size=12).hexdigest()

    return [*accumulate(chain, after, initial="")][1:]


def known_from(stored: Iterable[Any]) -> dict[int, Known]:
    """Read a list of (id, name, columns)."""
    return {id: Known(name, tuple(columns)) for id, name, columns in stored}


class Snapshots:
    """Recent states in memory, and some in the project's file."""

    def __init__(self, history: History, encoder: EncoderChoice) -> None:
        self._history, self._encoder = history, encoder
        self._recent: dict[str, State] = {}

    def latest(self, chain: Sequence[Step], keys: Sequence[str]) -> tuple[int, State]:
        """Return the last state of a chain that is at hand, and how many steps it has in it."""
        stored = {about["key"]: about for about in self._history.values("state")}
        for done, key in reversed([*enumerate(keys, 1)]):
            if key in self._recent:
                return done, self.remember(key, self._recent[key])
            if key in stored:
                codeframe = self._parsed(self._history.blob("state", key), chain[0])
                return done, self.remember(key, State(codeframe, known_from(stored[key]["known"])))
        assert chain[0].basis is not None
        state = State.of(self.basis(chain[0]), known_from(chain[0].basis.retired))
        return 1, self.remember(keys[0], state)

    def basis(self, step: Step) -> Codeframe:
        """Return the model that a step brought in."""
        return self._parsed(self._history.blob("basis", step.revision), step)

    def remember(self, key: str, state: State) -> State:
        """Keep a state in memory."""
        others = [item for item in self._recent.items() if item[0] != key]
        self._recent = dict([*others[1 - _IN_MEMORY :], (key, state)])
        return state

    def store(self, key: str, state: State, for_good: bool = False) -> None:
        """Keep a state in the file. Unless that is `for_good`, newer ones push it out."""
        history, known = self._history, [(id, *theme) for id, theme in state.known.items()]
        data = model_bytes(state.codeframe)
        with history.file.writing():
            for_good |= bool((history.get("state", key) or {}).get("for good"))
            history.put("state", key, {"key": key, "known": known, "for good": for_good}, data)
            passing = [about["key"] for about in history.values("state") if not about["for good"]]
            for old in passing[:-_ON_DISK]:
                history.forget("state", old)
            history.file.tidy()

    def _parsed(self, data: bytes, step: Step) -> Codeframe:
        assert step.basis is not None
        source = f"The model in {self._history.file.path}"
        try:
            return parse_model(data, source, step.basis.encoder)
        except EncoderError:
            if self._encoder is None:
                raise
            return parse_model(data, source, self._encoder)  # an object, or a folder that has moved
