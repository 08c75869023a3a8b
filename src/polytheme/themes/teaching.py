"""Grow a coder: cues, parts of a theme, themes for what it leaves uncoded, and corrections."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.clustering.cues import learn_cues
from polytheme.clustering.fit import fit_scorer
from polytheme.clustering.graph import centre
from polytheme.clustering.layers import Layer, score
from polytheme.clustering.scorer import Scorer
from polytheme.language.vocabulary import Vocabulary
from polytheme.reading.values import Rows
from polytheme.themes.coder import Coder, Correction, text_key
from polytheme.themes.coding import Coding, Rule
from polytheme.themes.sample import Sample, draw_sample
from polytheme.themes.scoring import code
from polytheme.themes.theme import Theme

# A lesson reaches the statements whose cosine to it is above this.
_LESSON_REACH = 0.72
FEWEST_ROWS, _ROWS_PER_THEME = 3, 4000
_MANY, _LEFTOVERS_PER_CLUSTER = 2000, 20


def with_cues(scorer: Scorer, sample: Sample, words: Vocabulary | None, blur: float) -> Layer:
    """Return a scorer's layer. If its clusters blur, the words that name them count too."""
    if not (words and blur and words.stems and scorer.votes.shape[1]):
        return Layer(scorer)
    vectors = sample.read.vectors
    centred, memberships = centre(vectors, vectors), scorer.score(vectors)[0]
    table = learn_cues(words.vectors, words.uses, centred, memberships, Rule().threshold, blur)
    rows = zip(words.stems, table, strict=True)
    return Layer(scorer, cues={stem: row for stem, row in rows if row.any()})


def split(
    coder: Coder, columns: tuple[int, ...], rows: Rows, count: int, taken: Sequence[str]
) -> tuple[Coder, dict[int, Theme], Coding]:
    """Cluster the statements that have any of the columns. Return the rows' labels too."""
    coding = coder.code(rows.distinct)
    own = (coding.gather([columns]).texts >= coder.rule.threshold).nonzero()[0]
    texts = [rows.distinct[n] for n in own]
    sample = draw_sample(coder, texts, rows.copies[own], 0)
    vectors, groups, copies = sample.units(0)
    inside = score(coder.layers, vectors)[0][:, columns].max(axis=1) >= coder.rule.threshold
    units = vectors[inside], groups[inside], copies[inside]
    scorer, _ = fit_scorer(*units, count, "normal", 0, coder.space)
    if scorer.votes.shape[1] < 2:
        return coder, {}, coding
    grown = coder.under(Layer(replace(scorer, floor=0), "within", columns))
    coding = coding.replacing(
        own, sample.scored(grown) if sample.texts == texts else grown.code(texts)
    )
    return grown, sample.themes(grown, coder.width, taken), coding


def find_more(
    coder: Coder, sample: Sample, rows: int, seed: int, taken: Sequence[str]
) -> tuple[Coder, dict[int, Theme]]:
    """Look for themes in a sample of the texts that got no label. It stands for `rows` rows."""
    scorer = _cohesive(coder, sample.units(seed), rows, "fine", seed)
    if not scorer.votes.shape[1]:
        return coder, {}
    grown = coder.under(Layer(scorer, "rest", tuple(range(coder.width))))
    return grown, sample.themes(grown, coder.width, taken)


def beyond(coder: Coder, sample: Sample, count: int | None, detail: str, seed: int) -> Coder:
    """Add clusters for the statements that a coder leaves without a theme."""
    vectors, groups, copies = sample.units(seed)
    left = score(coder.layers, vectors)[0].max(axis=1, initial=0) < coder.rule.threshold
    units = vectors[left], groups[left], copies[left]
    if count is None:
        scorer = _cohesive(coder, units, int(copies.sum()), detail, seed)
    elif count:
        scorer = fit_scorer(*units, count, detail, seed, coder.space, line=False)[0]
    if count == 0 or not scorer.votes.shape[1]:
        return coder
    return coder.under(Layer(scorer, "beyond", tuple(range(coder.width))))


def _cohesive(
    coder: Coder, units: tuple[Floats, Ints, Ints], rows: int, detail: str, seed: int
) -> Scorer:
    """Cluster leftovers, and keep the clusters that hold together and are not too small."""
    vectors, _, copies = units
    # Among many odds and ends, a theme stands out only if the clusters are small.
    count = min(len(vectors) // _LEFTOVERS_PER_CLUSTER, 400) if len(vectors) > _MANY else None
    # A line needs examples of what is not a theme, and leftovers are no fair sample of that.
    scorer, _ = fit_scorer(*units, count, detail, seed, coder.space, line=False)
    members, columns = np.nonzero(scorer.score(vectors)[0] >= coder.rule.threshold)
    sizes = np.bincount(columns, copies[members], scorer.votes.shape[1])
    sums = group_sums(vectors[members], columns, copies[members], len(sizes))
    cosines = (np.square(sums).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    kept = (cosines >= coder.space.related) & (sizes >= max(FEWEST_ROWS, rows / _ROWS_PER_THEME))
    return replace(scorer, votes=scorer.votes[:, kept])


def correct(
    coder: Coder, clusters: Sequence[tuple[int, ...]], wanted: Mapping[str, Collection[int]]
) -> Coder:
    """Give each text the themes at these places in `clusters`, and no other."""
    texts = sorted(text for text in wanted if text.strip() and clusters)
    read = coder.read(texts)
    coding = coder.score(texts, read)
    had = (coding.texts >= coder.rule.threshold).toarray()
    shown = code(read, coder.layers, coder.rule).by_statement(read).evidence
    corrections, vectors, votes = dict(coder.corrections), [], []
    for row, text in enumerate(texts):
        # Of a merged theme's clusters, the one that the text has already stays.
        given = [max(clusters[n], key=lambda column: had[row, column]) for n in wanted[text]]
        denied = [c for n, own in enumerate(clusters) if n not in wanted[text] for c in own]
        corrections[text_key(text)] = Correction(tuple(sorted(given)), tuple(denied))
        if len(parts := read.vectors[read.owner == row]):
            own = np.vstack([read.text_vectors[row], parts])
            vectors.append(own)
            added, evidence = [c for c in given if not had[row, c]], shown[read.owner == row]
            votes.append(_lessons(coder, own, evidence.toarray(), added, denied))
    taught = replace(coder, corrections=corrections)
    table = np.vstack([np.zeros((0, coder.width), np.float32), *votes])
    if not table.any():
        return taught
    used, columns = table.any(axis=1), np.flatnonzero(table.any(axis=0))
    lessons = Scorer(np.vstack(vectors)[used], table[used][:, columns], floor=_LESSON_REACH)
    return taught.under(Layer(lessons, "lessons", tuple(columns.tolist())))


def _lessons(
    coder: Coder, vectors: Floats, evidence: Floats, added: Sequence[int], denied: Sequence[int]
) -> Floats:
    """Return votes for a text's own vector and then its statements'."""
    memberships = score(coder.layers, vectors)[0]
    memberships[1:] = np.maximum(memberships[1:], evidence)  # a cue may have given the label
    votes = np.zeros(memberships.shape, np.float32)
    votes[:, denied] -= memberships[:, denied] >= coder.rule.threshold
    # A missed theme most likely lies in a statement that was misread, or else had no theme.
    kept = np.delete(memberships, denied, axis=1).max(axis=1, initial=0)
    for column in added:
        votes[[0, 1 + (memberships[1:, column] - kept[1:]).argmax()], column] = 1
    return votes
