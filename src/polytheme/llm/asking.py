"""Put questions to a language model: none twice, and in pieces that it can take."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polytheme.errors import LanguageModelError
from polytheme.llm.faults import Refused, TooLarge, Unusable
from polytheme.llm.language_model import LanguageModel
from polytheme.llm.prompts import Prompt, coding_prompt
from polytheme.llm.replies import Proposal, read_codeframe, read_labels
from polytheme.plurals import plural
from polytheme.progress import Notice, Progress
from polytheme.reading.codebook import Entry

BATCH_ANSWERS, BATCH_CHARACTERS = 100, 100_000
_STRIKES = 3  # unusable replies in a row
_SMALL = 10  # a batch shrinks below this many answers only if it is too large for the model


class Kept(NamedTuple):
    """Where replies are kept, by key."""

    recall: Callable[[Sequence[str]], Mapping[str, bytes]]
    keep: Callable[[Mapping[str, bytes]], None]


class Asker:
    """Makes the requests, and keeps each usable reply. Three unusable ones in a row stop it."""

    def __init__(
        self, llm: LanguageModel, kept: Kept, announcement: str, progress: Progress, notice: Notice
    ) -> None:
        self._llm, self._kept, self._progress, self._notice = llm, kept, progress, notice
        self._announcement: str | None = announcement
        self._batch, self._strikes = BATCH_ANSWERS, 0

    def codeframe(self, prompts: Sequence[Prompt], ids: Sequence[int]) -> list[Proposal]:
        """Ask for a codeframe with the first of some ever shorter prompts that works."""
        key = self._key(prompts[0].text)
        if known := self._kept.recall([key]).get(key):
            return read_codeframe(known.decode(), ids)
        for prompt in [*prompts, *[prompts[-1]] * _STRIKES]:
            try:
                themes = read_codeframe(reply := self._ask(prompt, "a codeframe", 0, 1), ids)
            except Unusable as fault:
                self._count(fault, can_shrink=prompt is not prompts[-1])
                continue
            self._kept.keep({key: reply.encode(errors="replace")})
            break
        self._strikes = 0
        return themes

    def labels(self, themes: Sequence[Entry], answers: Sequence[str]) -> list[list[int] | None]:
        """Return each answer's themes as places, or None if the model would not code it."""
        scope = coding_prompt(themes, []).text
        keys = {answer: self._key(scope + answer) for answer in answers}
        # An answer that it would not code is not sent again, even with another codebook.
        failed = {answer: self._key(answer) for answer in answers}
        kept, passed = (
            dict(self._kept.recall([*keys.values(), *failed.values()])),
            dict[str, bytes](),
        )
        while left := [
            a for a in keys if not any(k in kept or k in passed for k in (keys[a], failed[a]))
        ]:
            batch = left[: min(self._batch, batch_size(left))]
            try:
                reply = self._ask(
                    coding_prompt(themes, batch), "codes", len(keys) - len(left), len(keys)
                )
                labels = read_labels(reply, len(batch), len(themes))
            except Unusable as fault:
                self._count(fault, can_shrink=len(batch) > 1)
                if isinstance(fault, Refused) or (isinstance(fault, TooLarge) and len(batch) == 1):
                    passed |= {failed[answer]: b"null" for answer in batch}
                else:
                    self._shrink(len(batch), 1 if isinstance(fault, TooLarge) else _SMALL)
                continue
            # What was passed over is kept only now. If all requests fail, all are tried next time.
            for answer, its in zip(batch, labels, strict=True):
                passed[(failed if its is None else keys)[answer]] = json.dumps(its).encode()
            self._kept.keep(passed)
            kept, passed, self._strikes = kept | passed, {}, 0
        if passed and not kept:
            raise self._failure("it refused, or could not take, all that it was sent")
        self._kept.keep(passed)
        return [json.loads(kept.get(keys[answer], b"null")) for answer in answers]

    def _ask(self, prompt: Prompt, what: str, done: int, total: int) -> str:
        if self._announcement:
            self._notice(self._announcement)
            self._announcement = None
        self._progress(f"Asking for {what}", done, total)
        return self._llm.ask(prompt)

    def _count(self, fault: Unusable, can_shrink: bool) -> None:
        self._strikes += not (isinstance(fault, TooLarge) and can_shrink)
        if self._strikes == _STRIKES:
            raise self._failure(str(fault)) from fault

    def _shrink(self, failed: int, least: int) -> None:
        if (size := max(failed // 2, least)) < self._batch:
            self._batch = size
            self._notice(f"The language model now gets {plural(size, 'answer')} at a time.")

    def _failure(self, reason: str) -> LanguageModelError:
        return LanguageModelError(
            f"The language model keeps failing: {reason}. Nothing of its work was applied. Use a "
            "stronger model or a larger context window, or run without it."
        )

    def _key(self, text: str) -> str:
        known = f"{self._llm.name}\n{self._llm.place}\n{text}".encode(errors="replace")
        return hashlib.blake2b(known, digest_size=16).hexdigest()


def batch_size(answers: Sequence[str]) -> int:
    """Return how many of some answers go into one request."""
    lengths = np.cumsum([len(answer) for answer in answers[:BATCH_ANSWERS]])
    return max(int((lengths <= BATCH_CHARACTERS).sum()), 1)
