"""The sentences of some documents, and their themes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Bools, Ints
from polytheme.cleaning.boilerplate import Cleaner, fit_cleaner
from polytheme.cleaning.cuts import OwnWords
from polytheme.encoding.encoder import Encoder, EncoderChoice
from polytheme.fitting.cluster import cluster_by_default
from polytheme.fitting.describe import describe_clusters
from polytheme.fitting.sample import Sample, mark_sample
from polytheme.language.english import choose_encoder, judged
from polytheme.language.non_answers import is_non_answer
from polytheme.language.whole_sentences import whole_sentences
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding
from polytheme.model.theme import Theme
from polytheme.reading.values import read_rows
from polytheme.segments.statements import Statements
from polytheme.selection.repeats import said_once
from polytheme.settings import Settings
from polytheme.summaries.results import Citation

# Encoding and parsing take nearly all the time, so a collection is read whole only up to this many
# characters. That is about 1,200 sentences of news, or 2,000 of reviews.
READ_WHOLE = 150_000
# Among this few sentences, one is enough for a theme.
FEW = 60
_SEPARATORS = "/\\|• "


@dataclass(frozen=True)
class Collection:
    """Distinct sentences, and a row for each place where one stands."""

    documents: Sequence[OwnWords]
    texts: list[str]  # each on one line
    places: Ints  # rows of (text, document, start, end, number), in the document's own words

    @cached_property
    def copies(self) -> Ints:
        """How often each sentence stands."""
        return np.bincount(self.places[:, 0], minlength=len(self.texts))

    @cached_property
    def _firsts(self) -> Ints:
        return np.unique(self.places[:, 0], return_index=True)[1]

    def only(self, places: Ints) -> Collection:
        """Keep some places, and the sentences that stand in them."""
        table = self.places[places]
        used, table[:, 0] = np.unique(table[:, 0], return_inverse=True)
        return Collection(self.documents, [self.texts[n] for n in used.tolist()], table)

    def having(self, marked: Bools) -> Collection:
        """Keep some sentences, in all their places."""
        return self.only(np.flatnonzero(marked[self.places[:, 0]]))

    def sample(self, most: int, characters: int) -> Bools:
        """Mark some sentences, whatever their order, up to a number and a length."""
        return mark_sample(self.texts, self.copies, 0, most, characters)

    def cite(self, text: int, themes: Iterable[int] = (), part: slice = slice(None)) -> Citation:
        """Return the first place of a sentence, or of a part of it."""
        _, document, start, end, _ = self.places[self._firsts[text]].tolist()
        words, line = self.documents[document], self.texts[text]
        # The document may have other spacing than the line.
        marks = [n for n in range(start, end) if not words.text[n].isspace()]
        first, last = (len(line[:edge].replace(" ", "")) for edge in part.indices(len(line))[:2])
        start, end = words.in_source(marks[first], marks[last - 1] + 1)
        return Citation(document, start, end, line[part], tuple(themes))


def collect(
    documents: str | Iterable[object], choice: EncoderChoice, language: str
) -> tuple[Collection, Encoder]:
    """Split one document, or many, into the sentences that their writers said."""
    rows = read_rows([documents] if isinstance(documents, str) else documents)
    plain = [Cleaner().own_words(text).text for text in judged(rows.distinct)]
    encoder = choose_encoder(
        [text[a:b] for text in plain for a, b in _sentences(text)], choice, language
    )
    cleaner = fit_cleaner(rows.distinct, encoder)
    own = [cleaner.own_words(text) for text in rows.texts]
    found = [
        (" ".join(words.text[start:end].split()), document, start, end, number)
        for document, words in enumerate(own)
        for number, (start, end) in enumerate(_sentences(words.text))
    ]
    distinct = sorted({place[0] for place in found})
    row = {text: n for n, text in enumerate(distinct)}
    places = np.array([(row[text], *rest) for text, *rest in found], np.int64)
    return Collection(own, distinct, places.reshape(-1, 5)), encoder


def _sentences(text: str) -> list[tuple[int, int]]:
    parts = (part for span in whole_sentences(text) for part in said_once(text, *span))
    spans = ((a, a + len(text[a:b].rstrip(_SEPARATORS))) for a, b in parts)
    return [(start, end) for start, end in spans if not is_non_answer(text[start:end])]


def find_sentence_themes(
    collection: Collection, statements: Statements, count: int | None, settings: Settings
) -> tuple[tuple[Theme, ...], Coding]:
    """Return the sentences' themes, and a coding that holds only their labels."""
    # Among a few sentences each counts twice, since a theme needs two rows.
    few = len(collection.texts) <= FEW
    sample = Sample(statements, collection.copies + few)
    layer, partition = cluster_by_default(sample, count, settings)
    scored = sample.scored(Coder(statements.encoder).with_layer(layer))
    general = layer.width - 1 if partition.general else None
    found = describe_clusters(scored._replace(copies=collection.copies), 0, (), general).themes
    found = dict(sorted(found.items(), key=lambda item: item[1].general))
    coding = scored.coding.gather([[column] for column in found])
    labels = csr_array(coding.texts * (coding.texts >= scored.threshold))
    labels.eliminate_zeros()
    counts = (labels.sign().T @ collection.copies).astype(int).tolist()
    numbered = enumerate(zip(found.values(), counts, strict=True), 1)
    themes = tuple(replace(theme, id=id, count=count) for id, (theme, count) in numbered)
    return themes, replace(coding, texts=labels)
