"""Learn a user's codes from their names, a few examples, and the uncoded texts around them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import diags_array, eye_array
from threadpoolctl import threadpool_limits

from polytheme.arrays import Floats, group_sums, unit
from polytheme.clustering.graph import build_graph, centre
from polytheme.clustering.points import Partition, Points
from polytheme.clustering.prototypes import fit_scorer
from polytheme.clustering.relational import cluster_relational
from polytheme.clustering.ridge import ridge
from polytheme.clustering.scorer import Scorer
from polytheme.fitting.cluster import with_cues
from polytheme.fitting.describe import describe_clusters
from polytheme.fitting.sample import Sample
from polytheme.language.masking import mask
from polytheme.model.codeframe import Codeframe
from polytheme.model.coder import Coder
from polytheme.model.corrected import Correction, text_key
from polytheme.model.theme import Theme
from polytheme.reading.codebook import Entry
from polytheme.reading.table import fold
from polytheme.settings import Settings

_NAME_WEIGHT = 2
# A statement has a code whose score is this share of its best, give or take the second number.
_NEARLY_BEST, _FADE = 0.78, 0.1
# A region of the corpus belongs to the codebook if it comes this near a code or an example.
_CLAIM = 0.3


def add_codes(
    codeframe: Codeframe, entries: Sequence[Entry], sample: Sample, settings: Settings
) -> Codeframe:
    """Add a theme for each entry. The entries' names must be distinct, and their ids free."""
    if not entries:
        return codeframe
    before = codeframe.coder
    scorer, blur = _learn(before, entries, sample.points(settings), settings)
    layer = with_cues(scorer, sample, blur, settings)
    corrections = dict(before.corrections)
    for column, entry in enumerate(entries, before.width):
        for key in map(text_key, entry.examples):
            given, denied = corrections.get(key, ((), ()))
            corrections[key] = Correction((*given, column), denied)
    coder = replace(before.with_layer(layer), corrections=corrections)
    found = describe_clusters(sample.scored(coder), before.width, ())
    last = max(codeframe.last_id, *(entry.id or 0 for entry in entries))
    themes = []
    for column, entry in enumerate(entries, before.width):
        last += entry.id is None
        theme = found.get(column, Theme(0, "", 0, (), (), (), ()))
        examples = tuple(" ".join(mask(text).split()) for text in entry.examples) or theme.examples
        id = last if entry.id is None else entry.id
        themes.append(replace(theme, id=id, name=entry.name, examples=examples))
    clusters = (*codeframe.clusters, *((column,) for column in range(before.width, coder.width)))
    themes = [*codeframe.themes, *themes]
    grown = replace(codeframe, themes=tuple(themes), clusters=clusters, coder=coder, last_id=last)
    return with_parents(grown, entries)


def with_parents(codeframe: Codeframe, entries: Sequence[Entry]) -> Codeframe:
    """Put each theme that an entry names under that entry's parent."""
    ids = {fold(theme.name): theme.id for theme in codeframe.themes}
    for entry in entries:
        if entry.parent is not None:
            codeframe = codeframe.grouping([ids[fold(entry.name)]], entry.parent or None)
    return codeframe


def _learn(
    coder: Coder, entries: Sequence[Entry], points: Points, settings: Settings
) -> tuple[Scorer, float]:
    """Score the corpus by ridge regression, smooth that over its graph, and fit a scorer to that.

    Also return how far the corpus's subjects blur.
    """
    guides, targets, weights = _guides(coder, entries)
    vectors = points.vectors
    if not len(vectors) or not len(guides):
        return Scorer(guides, targets, floor=points.space.floor), 0
    centred, examples = centre(vectors, vectors), centre(guides, vectors)
    slopes = ridge(examples, targets, weights)
    with threadpool_limits(1):
        # Halfway to unit length, so that a code whose examples disagree is not drowned.
        scores = centred @ (slopes / np.maximum(np.linalg.norm(slopes, axis=0), 1e-9) ** 0.5)
        claims = np.vstack([examples, unit((targets.T * weights) @ examples)])
    graph = build_graph(points, centred, settings)
    graph += 1e-3 * eye_array(len(vectors))
    step = diags_array(1 / graph.sum(axis=1)) @ graph
    scores += step @ (scores + step @ scores)
    relative = scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-6)
    memberships = np.clip(0.5 + (relative - _NEARLY_BEST) / (2 * _FADE), 0, 1)
    fine = cluster_relational(points, None, replace(settings, detail="fine"))
    regions = _regions(fit_scorer(fine, settings).score(vectors)[0], centred)
    claimed = (regions @ claims.T).max(axis=1) > _CLAIM
    # What a code has claimed shows its breadth better than a name or five examples do.
    claimed_sums = group_sums(centred, scores.argmax(axis=1), claimed * 1.0, len(entries))
    claimed |= (regions @ unit(claimed_sums).T).max(axis=1) > _CLAIM
    memberships = (memberships * claimed[:, None]).astype(np.float32)
    scorer = fit_scorer(Partition(points, memberships, 0), settings)
    # The examples vote too, so that a code that is missing from these texts is found in the next.
    prototypes, votes = np.vstack([scorer.prototypes, guides]), np.vstack([scorer.votes, targets])
    return replace(scorer, prototypes=prototypes, votes=votes), fine.blur


def _guides(coder: Coder, entries: Sequence[Entry]) -> tuple[Floats, Floats, Floats]:
    """Return the vectors of names and examples, the codes of each, and its weight."""
    titles = [(entry.name.replace("_", " "), entry.description) for entry in entries]
    names = {text for title in titles for text in title}
    texts = sorted(names.union(*(entry.examples for entry in entries)))
    row = {text: n for n, text in enumerate(texts)}
    targets = np.zeros((len(texts), len(entries)), np.float32)
    for column, (title, entry) in enumerate(zip(titles, entries, strict=True)):
        targets[[row[text] for text in (*title, *entry.examples)], column] = 1
    vectors = coder.segment(texts).text_vectors
    weights = np.array([_NAME_WEIGHT if text in names else 1 for text in texts], np.float32)
    # A name such as "17" says nothing.
    usable = vectors.any(axis=1)
    return vectors[usable], targets[usable], weights[usable]


def _regions(memberships: Floats, centred: Floats) -> Floats:
    """Return the centre of each point's fine cluster or, where it has none, the point itself."""
    labels = np.hstack([np.full((len(centred), 1), 0.2), memberships]).argmax(axis=1)
    centres = unit(group_sums(centred, labels, np.ones(len(labels)), int(labels.max()) + 1))
    return np.where(labels[:, None] > 0, centres[labels], centred)
