"""Learn from texts whose codes a person has confirmed or corrected, for all codes or for some."""

import numpy as np

from polytheme.arrays import Bools, Floats
from polytheme.clustering.ridge import ridge
from polytheme.cores import one_thread
from polytheme.learning.calibration import Calibration, scores, vote
from polytheme.learning.features import common_words, segment_inputs, text_inputs
from polytheme.learning.guides import Directions
from polytheme.learning.learner import Domain, Learner
from polytheme.learning.regression import Regression, logistic
from polytheme.learning.text_bags import Bags

_TEXT_PENALTY, _SEGMENT_PENALTY = 1.8, 3.0
_SHARPNESS = 8  # how strongly a text's code goes to its best segment alone
# The weights of `scores` and the intercept, before any check. They are the medians of those fitted
# on eleven public sets, none of them a feedback set.
_USUAL_WEIGHTS = np.array([0.4, 0.6, 0.8, 0, -0.2, 0.4, 0.4, 0.75, 0.5, 0, 0, 0, -4.4])


def learn_from_checks(
    checked: Bags,
    given: Bools,
    known: Bools,
    draft: Floats,
    directions: Directions,
    domain: Domain,
) -> Learner:
    """Learn to improve a draft. The three tables are texts x codes, and each text has a segment."""
    words, owner, labels = common_words(checked), checked.owner, given * known * 1.0
    segments = segment_inputs(checked, directions, words)
    texts = text_inputs(checked, directions, segments)
    usual = (np.sum(texts.cosines, axis=1, keepdims=True) / (len(checked) + 2)).astype(np.float32)
    rates = (labels.sum(axis=0) + 0.5) / (known.sum(axis=0) + 1)

    with one_thread():
        # The guides give a first score, with slopes that all codes share. Each regression learns
        # what that leaves unexplained.
        prior = _guide_slopes(texts.cosines - usual, labels - rates, known)
        on_texts = Regression(texts, np.ones(len(checked), np.int64), known, _TEXT_PENALTY)
        text_slopes, of_texts = on_texts.fit(labels, prior)

        # No one says which segment shows a code. The best one is taken to, and then chosen again.
        on_segments = Regression(segments, checked.sizes, known[owner], _SEGMENT_PENALTY)
        merit = segments.cosines[0] / 2
        for _ in range(3):
            targets = labels[owner] * np.exp(_SHARPNESS * (merit - checked.best(merit)[owner]))
            slopes, of_segments = on_segments.fit(targets, prior[1:])
            merit = of_segments + 0.3 * segments.cosines[0]

        # These scores come from regressions that left the text out, so they are like a new text's.
        others = (labels.sum(axis=0) - labels + 0.5) / np.maximum(known.sum(axis=0), 1)
        cosines = texts.vectors @ texts.vectors.T
        np.fill_diagonal(cosines, -1)
        votes, guided = (
            vote(cosines, labels, known * 1.0) * (len(checked) > 1),
            texts.cosines - usual,
        )
        tables = scores(checked, draft, of_texts, of_segments, guided[1:], votes, others)
        weights = _weigh(np.stack([*tables, np.ones(draft.shape)], axis=2), labels, known)

    corrections = (labels - (draft >= 0.4)) * known
    arrays = text_slopes, usual[1:], rates, weights, texts.vectors, known, labels, corrections
    calibration = Calibration(*(array.astype(np.float32) for array in arrays))
    domain = Domain(np.vstack([domain.landmarks, checked.text_vectors]), domain.floor)
    return Learner(domain, directions, words, slopes, _gates(corrections, known), calibration)


def _weigh(inputs: Floats, labels: Floats, known: Bools) -> Floats:
    """Fit one logistic regression for all codes, and then let each code depart from it a little."""
    shared = logistic(inputs[known], labels[known], _USUAL_WEIGHTS, np.full(inputs.shape[2], 2.0))
    penalties = np.full(len(shared), 5.0)
    fits = (
        logistic(inputs[rows, code], labels[rows, code], shared, penalties)
        for code, rows in enumerate(known.T)
    )
    return np.array([*fits]).T


def _guide_slopes(cosines: Floats, surplus: Floats, known: Bools) -> Floats:
    """Return the worth of each kind of cosine. With few labels it stays near a usual value."""
    inputs, usual = cosines[:, known].T.astype(np.float64), np.full(len(cosines), 0.2)
    return np.asarray(usual + ridge(inputs, surplus[known] - inputs @ usual))


def _gates(corrections: Floats, known: Bools) -> Floats:
    """Let a code's draft change only as far as checks speak against it."""
    errors = abs(corrections).sum(axis=0)
    # Errors all over the codeframe cast doubt on every code. Those of a few codes do not.
    widespread = max(np.sort(errors)[:-3].sum() - 10, 0) / 10
    doubt, checks = errors + widespread * known.mean(axis=0), known.sum(axis=0)
    # If no check confirms the draft, they were picked for its errors and do not show its merits.
    picked = max(1 - 50 * (~corrections.any(axis=1)).mean(), 0)
    distrust = picked * (0.4 + 0.5 * errors / (checks + 1))
    return np.asarray(doubt / (doubt + 2) * checks / (checks + 8) * (1 - distrust), np.float32)
