"""Turn the learner's scores into calibrated memberships. Saved models depend on this file."""

from dataclasses import dataclass

import numpy as np

from polytheme.arrays import Floats
from polytheme.learning.features import Inputs
from polytheme.learning.text_bags import Bags

# Agreement is highest if a code is given from a probability of about 0.3. Memberships lie this much
# higher in log odds, so that the threshold of 0.4 falls there.
_SHIFT = 0.45
# A text takes half of a correction at this cosine to it, and the odds grow e-fold with each step.
_REACH, _STEP = 0.68, 0.08


@dataclass(frozen=True, eq=False)
class Calibration:
    """What checked answers add: a regression on whole texts, and the weight of every score."""

    text_slopes: Floats
    usual_cosines: Floats  # each code's mean, for the best segment's cosine and the best word's
    rates: Floats  # each code's share of the checked answers
    weights: Floats  # of a logistic regression: a row for each score, then the intercepts
    checked: Floats  # the checked answers' centred vectors
    # These are checked answers x codes.
    known: Floats  # 1 where the person said yes or no
    labels: Floats  # 1 where they said yes
    corrections: Floats  # 1 where they added the code, and -1 where they removed it

    def memberships(
        self, bags: Bags, texts: Inputs, of_segments: Floats, draft: Floats, gates: Floats
    ) -> Floats:
        """Move each code from its draft towards the learnt probability, as far as its gate says."""
        cosines, of_texts = texts.vectors @ self.checked.T, texts.score(self.text_slopes)
        votes, guided = (
            vote(cosines, self.labels, self.known),
            texts.cosines[1:] - self.usual_cosines,
        )
        learnt = self.weights[-1] + np.float32(_SHIFT)
        tables = scores(bags, draft, of_texts, of_segments, guided, votes, self.rates)
        for weights, table in zip(self.weights[:-1], tables, strict=True):
            learnt = learnt + weights * table
        odds = np.exp((log_odds(draft) * (1 - gates) + learnt * gates).clip(-9, 9))
        memberships = odds / (1 + odds)

        # Too few checks to trust a regression still show what is right for texts very like them.
        tables = [self.known, self.corrections.clip(0), (-self.corrections).clip(0)]
        total, added, removed = _weighted_sums(np.exp((cosines - _REACH) / _STEP), tables)
        moves = (added * (1 - memberships) - removed * memberships) / (1 + total)
        return np.asarray(memberships + (1 - gates) * moves)


def scores(
    bags: Bags,
    draft: Floats,
    of_texts: Floats,
    of_segments: Floats,
    cosines: Floats,
    votes: Floats,
    rates: Floats,
) -> list[Floats]:
    """Return all that speaks for a code in a text, scaled to lie mostly between -2 and 2."""
    best, positive = bags.best(of_segments), np.maximum(of_texts, 0)
    # The lead is how far a code is behind the text's best, or ahead of the next if it is the best.
    second, first = np.partition(np.pad(best, ((0, 0), (0, 1))), -2, axis=1)[:, -2:].T[..., None]
    lead = best - np.where(best == first, second, first)
    tables = [
        log_odds(draft) / 3,
        *(4 * score for score in (of_texts, best, *cosines, lead, votes)),
        # The regressions score a rare code low even where it is right.
        (of_texts - rates) / np.sqrt(rates) / 2,
        best / np.sqrt(rates) / 2,
        np.log(rates) / 2 + 1.5,
        np.minimum(positive.sum(axis=1, keepdims=True) - positive, 4),  # the other codes' scores
        np.log(np.maximum(bags.sizes, 1), dtype=np.float32)[:, None],
    ]
    return [np.broadcast_to(table, draft.shape) for table in tables]


def vote(cosines: Floats, labels: Floats, known: Floats) -> Floats:
    """Return the share of a text's nearest checked answers that have each code."""
    nearness = np.exp(10 * (cosines - cosines.max(axis=1, keepdims=True)))
    given, total = _weighted_sums(nearness, [labels, known])
    return np.asarray(given / (total + 1e-3))


def log_odds(memberships: Floats) -> Floats:
    """Return log odds. A draft is never sure, so they stay between about -4 and 4."""
    return np.asarray(np.log((memberships + 0.02) / (1.02 - memberships)), np.float32)


def _weighted_sums(weights: Floats, tables: list[Floats]) -> list[Floats]:
    # Whole numbers add up exactly in any order, so the batch cannot change the result.
    sums = np.rint(weights * 4096, dtype=np.float64) @ np.hstack(tables) / 4096
    return np.hsplit(sums.astype(np.float32), len(tables))
