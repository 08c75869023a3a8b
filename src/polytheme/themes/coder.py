"""All that a model needs to turn texts into memberships."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats
from polytheme.clustering.layers import Layer
from polytheme.clustering.spaces import DOCUMENTS, STATEMENTS, Space
from polytheme.concepts.passages import DocumentReader, Passages
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis, analyse, batches
from polytheme.progress import Progress, silent
from polytheme.themes.by_aspect import focus
from polytheme.themes.coding import Coding, Rule, stack
from polytheme.themes.scoring import code
from polytheme.themes.spreading import share, wait_for


class Correction(NamedTuple):
    """The clusters that a user gave a text, and those that they denied it."""

    given: tuple[int, ...]
    denied: tuple[int, ...]


def text_key(text: str) -> str:
    """Return the hash by which a model knows a corrected text, whatever its spacing."""
    plain = " ".join(text.split()).encode(errors="replace")
    return hashlib.blake2b(plain, digest_size=12).hexdigest()


@dataclass(frozen=True, eq=False)
class Coder:
    """Reads texts as statements, or with a `reader` as documents, and scores them."""

    encoder: Encoder
    layers: tuple[Layer, ...] = ()
    rule: Rule = field(default_factory=Rule)
    reader: DocumentReader | None = None
    corrections: Mapping[str, Correction] = field(default_factory=dict)

    @property
    def width(self) -> int:
        """The number of clusters."""
        return sum(layer.width for layer in self.layers)

    @property
    def space(self) -> Space:
        """The kind of vectors that it reads."""
        return STATEMENTS if self.reader is None else DOCUMENTS

    def under(self, layer: Layer) -> "Coder":
        """Return a coder with one more layer."""
        return replace(self, layers=(*self.layers, layer))

    def read(self, texts: Sequence[str], progress: Progress = silent) -> Analysis | Passages:
        """Return the vectors of texts and of their parts."""
        if self.reader is not None:
            return self.reader.read(texts, self.encoder, progress)
        return focus(analyse(texts, self.encoder, progress), self.rule.by, self.encoder)

    def score(self, texts: Sequence[str], read: Analysis | Passages) -> Coding:
        """Code texts that have been read."""
        coding = code(read, self.layers, self.rule)
        return self._corrected(texts, coding) if self.corrections else coding

    def code(self, texts: Sequence[str], progress: Progress = silent, client: Any = None) -> Coding:
        """Read and code texts in batches, so that only one batch's vectors are held."""
        if client is not None:
            shared = share(client, self)
            parts = [client.submit(Coder.code, shared, texts[batch]) for batch in batches(texts)]
            return stack(client.gather(wait_for(parts, "Coding", progress)))

        def code_batch(batch: slice) -> Coding:
            def report(_: str, done: int, total: int) -> None:
                size = batch.stop - batch.start
                progress("Coding", batch.start + size * done // max(total, 1), len(texts))

            return self.score(texts[batch], self.read(texts[batch], report))

        return stack([code_batch(batch) for batch in batches(texts)])

    def _corrected(self, texts: Sequence[str], coding: Coding) -> Coding:
        found = ((row, self.corrections.get(text_key(text))) for row, text in enumerate(texts))
        corrected = {row: correction for row, correction in found if correction}
        if not corrected:
            return coding
        memberships, evidence = coding.texts.tolil(), coding.evidence.tolil()
        added = csr_array((len(corrected), self.width)).tolil()
        spans = []
        for n, (row, correction) in enumerate(corrected.items()):
            before = memberships[[row]].toarray()[0]
            after = self._enforce(correction, before.copy())
            memberships[[row]] = after
            parts = slice(*np.searchsorted(coding.owners, [row, row + 1]))
            shown = evidence[parts].toarray() * (after >= self.rule.threshold)
            evidence[parts] = shown
            # Where no statement shows a theme that the user gave, the whole text is the evidence.
            added[[n]] = after * (after >= self.rule.threshold) * ~shown.any(axis=0)
            spans.append((len(texts[row]) - len(texts[row].lstrip()), len(texts[row].rstrip())))
        needed = np.flatnonzero(added.tocsr().sum(axis=1))
        coding = replace(coding, texts=memberships.tocsr(), evidence=evidence.tocsr())
        owners = np.array([*corrected])[needed]
        return coding.with_parts(added.tocsr()[needed], owners, np.array(spans)[needed])

    def _enforce(self, correction: Correction, memberships: Floats) -> Floats:
        """Apply a correction, and carry it into the parts of themes that were split later."""
        memberships[list(correction.denied)] = 0
        memberships[list(correction.given)] = 1
        first = 0
        for layer in self.layers:
            own = memberships[first : first + layer.width]
            if layer.kind == "within" and first > max((*correction.given, *correction.denied)):
                parent = memberships[list(layer.columns)].max()
                np.minimum(own, parent, out=own)
                own[own.argmax()] = parent
            first += layer.width
        return memberships
