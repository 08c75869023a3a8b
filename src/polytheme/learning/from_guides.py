"""Learn codes that no one has checked yet: guess them from their guides, and learn the guesses."""

import numpy as np

from polytheme.arrays import Floats, group_sums, unit
from polytheme.clustering.kmeans import kmeans
from polytheme.cores import one_thread
from polytheme.learning.features import common_words, segment_inputs, text_inputs
from polytheme.learning.guides import Directions, Guides
from polytheme.learning.learner import Domain, Learner
from polytheme.learning.regression import Regression
from polytheme.learning.text_bags import Bags

_BLEND = np.array([0.6, 0.25, 0.15])  # of the cosines of a segment, its best word and its text
_FIRST, _WIDENED = 0.7, 0.24  # the weights of that blend, and of the cosine to a code's centre
_PENALTY = 2.5
_NEARLY_BEST = 0.86  # a segment is guessed to have each code with this share of its best score
_PRIOR = np.array([0.55, 0.2])  # so that a code that these texts lack is found in the next wave
_CONFIDENCE = 1.25  # a guess is learnt as this, since a regression falls short of its targets


def learn_from_guides(sample: Bags, guides: Guides, count: int, floor: float) -> Learner:
    """Carry each code from its guides to the words that this corpus uses for it.

    Only the first `count` codes are learnt. The others are the themes that they compete with.
    """
    directions = Directions.of(guides, sample.text_vectors.sum(axis=0) / (len(sample) + 20))
    words = common_words(sample)
    segments = segment_inputs(sample, directions, words)
    of_texts = text_inputs(sample, directions, segments).cosines[0][sample.owner]
    likeness = np.einsum("k,kij->ij", _BLEND, [*segments.cosines, of_texts])
    least = _least_likeness(likeness, guides, directions, count)

    # The segments that clearly have a code show its breadth better than a few guides do.
    clear = (likeness > least) & (likeness == np.max(likeness, axis=1, keepdims=True))
    # A code's direction counts as three segments, so that one chance match cannot lead it astray.
    centres = unit(clear.T @ segments.vectors.astype(np.float64) + 3 * directions.of_texts)
    likeness = _FIRST * likeness + _WIDENED * (segments.vectors @ centres.T)
    needed = np.maximum(least, _NEARLY_BEST * np.max(likeness, axis=1, keepdims=True))
    guesses = np.clip(0.5 + 10 * (likeness - needed), 0, 1)[:, :count]
    directions = Directions(
        directions.mean, directions.of_texts[:count], directions.of_words[:count]
    )
    segments = segments._replace(cosines=[table[:, :count] for table in segments.cosines])

    with one_thread():
        regression = Regression(segments, None, np.ones(guesses.shape, bool), _PENALTY)
        slopes, _ = regression.fit(_CONFIDENCE * guesses, _PRIOR)
    domain = Domain(np.vstack([_centres(sample.vectors), guides.vectors], dtype=np.float32), floor)
    return Learner(domain, directions, words, slopes, (guides.sizes[:count] > 0).astype(np.float32))


def _centres(vectors: Floats) -> Floats:
    """Cover vectors with up to 300 means, each of about ten if there are enough."""
    count, ones = min(max(len(vectors) // 10, min(len(vectors), 20)), 300), np.ones(len(vectors))
    cells = kmeans(vectors, ones, count, np.random.default_rng(0), rounds=2)
    return unit(group_sums(vectors, cells, ones, int(cells.max(initial=-1)) + 1))


def _least_likeness(likeness: Floats, guides: Guides, directions: Directions, count: int) -> Floats:
    """Return the likeness below which a segment cannot have each code.

    With few codes, more of the corpus is about none of them. A code whose guides are much alike is
    a narrow one. A code that hardly any segment is much like is probably absent, and must not take
    whatever is nearest. All three raise the limit.
    """
    sums = guides.codes.T @ unit(guides.vectors - directions.mean)
    pairs = np.maximum(guides.sizes * (guides.sizes - 1), 1)
    mean_cosines = ((np.square(sums).sum(axis=1) - guides.sizes) / pairs).clip(0, 1)
    # Other themes cover some of the corpus too, but less surely than codes do.
    codes = np.sqrt(count * len(pairs))
    best = np.sort(np.pad(likeness, ((1, 0), (0, 0))), axis=0)[-1 - len(likeness) // 1000]
    absence = np.maximum(0.42 - best, 0) / np.sqrt(np.maximum(guides.sizes, 1))
    return np.asarray(0.09 + 0.13 / np.sqrt(codes) + 0.2 * mean_cosines + 0.7 * absence)
