"""Learn a user's codes from their names, a few examples, and the uncoded texts around them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import diags_array, eye_array
from threadpoolctl import threadpool_limits

from polytheme.arrays import Floats, Ints, group_sums, unit
from polytheme.clustering.fit import fit_scorer
from polytheme.clustering.graph import build_graph, centre
from polytheme.clustering.scorer import Scorer, add_line, freeze
from polytheme.language.masking import mask
from polytheme.reading.codebook import Entry
from polytheme.themes.coder import Coder, Correction, text_key
from polytheme.themes.model import Model
from polytheme.themes.sample import Sample
from polytheme.themes.teaching import with_cues
from polytheme.themes.theme import Theme

_NAME_WEIGHT = 2
# A statement has a code whose score is this share of its best, give or take the second number.
_NEARLY_BEST, _FADE = 0.78, 0.1
# A region of the corpus belongs to the codebook if it comes this near a code or an example.
_CLAIM = 0.3


def add_codes(model: Model, entries: Sequence[Entry], sample: Sample, seed: int) -> Model:
    """Give a model a theme for each entry. Their names are distinct, and their ids free."""
    before = model.coder
    scorer, blur = _learn(before, entries, sample.units(seed), seed)
    layer = with_cues(scorer, sample, sample.vocabulary(before.encoder), blur)
    corrections = dict(before.corrections)
    for column, entry in enumerate(entries, before.width):
        for key in map(text_key, entry.examples):
            given, denied = corrections.get(key, ((), ()))
            corrections[key] = Correction((*given, column), denied)
    coder = replace(before.under(layer), corrections=corrections)
    found = sample.themes(coder, before.width)
    last = max(model.last_id, *(entry.id or 0 for entry in entries))
    themes = []
    for column, entry in enumerate(entries, before.width):
        last += entry.id is None
        theme = found.get(column, Theme(0, "", 0, (), (), (), ()))
        examples = tuple(" ".join(mask(text).split()) for text in entry.examples) or theme.examples
        id = last if entry.id is None else entry.id
        themes.append(replace(theme, id=id, name=entry.name, examples=examples))
    clusters = (*model.clusters, *((column,) for column in range(before.width, coder.width)))
    return replace(
        model, themes=(*model.themes, *themes), clusters=clusters, coder=coder, last_id=last
    )


def _learn(
    coder: Coder, entries: Sequence[Entry], units: tuple[Floats, Ints, Ints], seed: int
) -> tuple[Scorer, float]:
    """Score the corpus by ridge regression, smooth that over its graph, and freeze the labels.

    Also return how far the corpus's subjects blur.
    """
    guides, targets, weights = _guides(coder, entries)
    vectors, groups, copies = units
    floor = coder.space.floor
    if not len(vectors) or not len(guides):
        return Scorer(guides, targets, floor=floor), 0
    centred, examples = centre(vectors, vectors), centre(guides, vectors)
    with threadpool_limits(1):
        moments = examples.T @ (examples * weights[:, None]) + np.eye(examples.shape[1])
        slopes = np.linalg.solve(moments, examples.T @ (targets * weights[:, None]))
        # Halfway to unit length, so that a code whose examples disagree is not drowned.
        scores = centred @ (slopes / np.maximum(np.linalg.norm(slopes, axis=0), 1e-9) ** 0.5)
        claims = np.vstack([examples, unit((targets.T * weights) @ examples)])
    graph, _ = build_graph(vectors, centred, groups, copies, coder.space)
    graph += 1e-3 * eye_array(len(vectors))
    step = diags_array(1 / graph.sum(axis=1)) @ graph
    scores += step @ (scores + step @ scores)
    relative = scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-6)
    memberships = np.clip(0.5 + (relative - _NEARLY_BEST) / (2 * _FADE), 0, 1)
    fine, partition = fit_scorer(*units, None, "fine", seed, coder.space)
    regions = _regions(fine.score(vectors)[0], centred)
    claimed = (regions @ claims.T).max(axis=1) > _CLAIM
    # What a code has claimed shows its breadth better than a name or five examples do.
    own = group_sums(centred, scores.argmax(axis=1), claimed * 1.0, len(entries))
    claimed |= (regions @ unit(own).T).max(axis=1) > _CLAIM
    memberships = (memberships * claimed[:, None]).astype(np.float32)
    rng = np.random.default_rng(seed)
    scorer = freeze(vectors, memberships, np.sqrt(copies).astype(np.float32), floor, rng)
    scorer = add_line(scorer, vectors, memberships)
    # The examples vote too, so that a code that is missing from these texts is found in the next.
    prototypes, votes = np.vstack([scorer.prototypes, guides]), np.vstack([scorer.votes, targets])
    return replace(scorer, prototypes=prototypes, votes=votes), partition.blur


def _guides(coder: Coder, entries: Sequence[Entry]) -> tuple[Floats, Floats, Floats]:
    """Return the vectors of names and examples, the codes of each, and its weight."""
    titles = [(entry.name.replace("_", " "), entry.description) for entry in entries]
    names = {text for own in titles for text in own}
    texts = sorted(names.union(*(entry.examples for entry in entries)))
    row = {text: n for n, text in enumerate(texts)}
    targets = np.zeros((len(texts), len(entries)), np.float32)
    for column, (own, entry) in enumerate(zip(titles, entries, strict=True)):
        targets[[row[text] for text in (*own, *entry.examples)], column] = 1
    vectors = coder.read(texts).text_vectors
    weights = np.array([_NAME_WEIGHT if text in names else 1 for text in texts], np.float32)
    # A name such as "17" says nothing.
    usable = vectors.any(axis=1)
    return vectors[usable], targets[usable], weights[usable]


def _regions(memberships: Floats, centred: Floats) -> Floats:
    """Return the centre of each unit's fine cluster or, where it has none, the unit itself."""
    labels = np.hstack([np.full((len(centred), 1), 0.2), memberships]).argmax(axis=1)
    centres = unit(group_sums(centred, labels, np.ones(len(labels)), int(labels.max()) + 1))
    return np.where(labels[:, None] > 0, centres[labels], centred)
