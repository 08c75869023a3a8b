"""What was learnt, and how it scores texts. Saved models depend on all of this file."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats
from polytheme.clustering.scorer import soft_step
from polytheme.learning.calibration import Calibration
from polytheme.learning.features import segment_inputs, text_inputs
from polytheme.learning.guides import Directions
from polytheme.learning.text_bags import Bags


class Prediction(NamedTuple):
    """A text's membership in each code, and how much each of its segments shows the code."""

    memberships: Floats
    of_segments: Floats


@dataclass(frozen=True, eq=False)
class Domain:
    """What the corpus is about. A regression says nothing sound of a text on something else."""

    landmarks: Floats
    floor: float  # a text with no landmark this near is outside

    def holds(self, bags: Bags) -> Floats:
        """Return a column with a number for each text: from 0 outside, to 1 inside."""
        nearest = (bags.vectors @ self.landmarks.T).max(axis=1, keepdims=True, initial=-1)
        return soft_step(bags.best(nearest) - self.floor)


@dataclass(frozen=True, eq=False)
class Learner:
    """A ridge regression for each code on a text's segments, of which the best one counts."""

    domain: Domain
    directions: Directions
    words: Floats  # the vectors of common words
    slopes: Floats
    gates: Floats  # for each code, from 0 to keep its draft to 1 to trust what was learnt
    calibration: Calibration | None = None  # until answers are checked

    def predict(self, bags: Bags, draft: Floats) -> Prediction:
        """Improve a draft of texts x codes memberships."""
        segments = segment_inputs(bags, self.directions, self.words)
        of_segments = segments.score(self.slopes)
        if self.calibration is None:
            learnt = bags.best(of_segments).clip(0, 1)
        else:
            texts = text_inputs(bags, self.directions, segments)
            learnt = self.calibration.memberships(bags, texts, of_segments, draft, self.gates)
        learnt = (
            np.round(draft + self.domain.holds(bags) * (learnt - draft), 3)
            * (bags.sizes > 0)[:, None]
        )
        return Prediction(np.where(self.gates > 0, learnt, draft), of_segments)
