"""The sentences of some documents, and their themes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Ints
from polytheme.clustering.prototypes import fit_scorer
from polytheme.clustering.relational import cluster_relational
from polytheme.encoding.encoder import Encoder
from polytheme.fitting.describe import describe_clusters
from polytheme.fitting.sample import Sample, mark_sample
from polytheme.language.analysis import Analysis
from polytheme.language.non_answers import is_non_answer
from polytheme.language.whole_sentences import whole_sentences
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding
from polytheme.model.layers import Layer
from polytheme.model.theme import Theme
from polytheme.reading.values import read_rows
from polytheme.segments.statements import Statements
from polytheme.settings import Settings
from polytheme.summaries.results import Citation

_MOST_SENTENCES = 8000
# Among this few sentences, one is enough for a theme.
FEW = 60
_SEPARATORS = "/\\|• "


@dataclass(frozen=True)
class Collection:
    """Distinct sentences, and a row for each place where one stands."""

    documents: Sequence[str]
    texts: list[str]  # each on one line
    places: Ints  # rows of (text, document, start, end, number in the document)

    @cached_property
    def copies(self) -> Ints:
        """How often each sentence stands."""
        return np.bincount(self.places[:, 0], minlength=len(self.texts))

    @cached_property
    def _firsts(self) -> Ints:
        return np.unique(self.places[:, 0], return_index=True)[1]

    def only(self, places: Ints) -> "Collection":
        """Keep some places, and the sentences that stand in them."""
        table = self.places[places]
        used, table[:, 0] = np.unique(table[:, 0], return_inverse=True)
        return Collection(self.documents, [self.texts[n] for n in used.tolist()], table)

    def sampled(self, most: int | None = None) -> "Collection":
        """Keep as many sentences as are worth reading."""
        chosen = mark_sample(self.texts, self.copies, 0, most or _MOST_SENTENCES)
        return self.only(np.flatnonzero(chosen[self.places[:, 0]]))

    def cite(self, text: int, themes: Iterable[int] = ()) -> Citation:
        """Return the first place of a sentence."""
        _, document, start, end, _ = self.places[self._firsts[text]].tolist()
        return Citation(document, start, end, self.texts[text], tuple(themes))


def collect(documents: str | Iterable[object]) -> Collection:
    """Split one document, or many, into sentences."""
    texts = read_rows([documents] if isinstance(documents, str) else documents).texts
    found = [
        (" ".join(text[start:end].split()), document, start, end, number)
        for document, text in enumerate(texts)
        for number, (start, end) in enumerate(_sentences(text))
    ]
    distinct = sorted({place[0] for place in found})
    row = {text: n for n, text in enumerate(distinct)}
    places = np.array([(row[text], *rest) for text, *rest in found], np.int64)
    return Collection(texts, distinct, places.reshape(-1, 5))


def _sentences(text: str) -> list[tuple[int, int]]:
    spans = ((a, a + len(text[a:b].rstrip(_SEPARATORS))) for a, b in whole_sentences(text))
    return [(start, end) for start, end in spans if not is_non_answer(text[start:end])]


def find_sentence_themes(
    collection: Collection,
    analysis: Analysis,
    encoder: Encoder,
    count: int | None,
    settings: Settings,
) -> tuple[tuple[Theme, ...], Coding]:
    """Return the sentences' themes, and a coding that holds only their labels."""
    sample = Sample(Statements.of(analysis, encoder), collection.copies)
    points = sample.points(settings)
    points = replace(points, copies=points.copies + (len(points) <= FEW))
    scorer = fit_scorer(cluster_relational(points, count, settings), settings)
    scored = sample.scored(Coder(encoder).with_layer(Layer(scorer)))
    found = describe_clusters(scored, 0, ())
    coding = scored.coding.gather([[column] for column in found])
    labels = csr_array(coding.texts * (coding.texts >= scored.threshold))
    labels.eliminate_zeros()
    counts = (labels.sign().T @ sample.copies).astype(int).tolist()
    numbered = enumerate(zip(found.values(), counts, strict=True), 1)
    themes = tuple(replace(theme, id=id, count=count) for id, (theme, count) in numbered)
    return themes, replace(coding, texts=labels)
