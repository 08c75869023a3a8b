"""What was learnt, and how it scores texts. Saved models depend on all of this file."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats
from polytheme.clustering.scorer import soft_step
from polytheme.learning.calibration import Calibration
from polytheme.learning.features import Inputs, segment_inputs, text_inputs
from polytheme.learning.guides import Directions
from polytheme.learning.text_bags import Bags

# Computes something for a key, unless it has kept that from an earlier call on the same texts.
type Once = Callable[[object, Callable[[], Floats]], Floats]
_BLOCK = 256


class Reading(NamedTuple):
    """What a learner makes of some texts by themselves."""

    of_segments: Floats
    inside: Floats  # see `Domain.holds`
    texts: Inputs | None  # only a calibrated learner reads whole texts


class Prediction(NamedTuple):
    """A text's membership in each code, and how much each of its segments shows the code."""

    memberships: Floats
    of_segments: Floats


@dataclass(frozen=True, eq=False)
class Domain:
    """What the corpus is about. A regression says nothing sound of a text on something else."""

    landmarks: Floats
    floor: float  # a text with no landmark this near is outside

    def holds(self, bags: Bags, once: Once) -> Floats:
        """Return a column with a number for each text: from 0 outside, to 1 inside."""

        def nearest(landmarks: Floats) -> Floats:
            return bags.best((bags.vectors @ landmarks.T).max(axis=1, keepdims=True, initial=-1))

        # Most landmarks stay the same from one learner to the next, so each block is kept apart.
        cosines = [once(key, partial(nearest, block)) for key, block in self._blocks]
        return soft_step(np.max(cosines, axis=0) - self.floor)

    @cached_property
    def _blocks(self) -> list[tuple[bytes, Floats]]:
        blocks = np.split(self.landmarks, range(_BLOCK, len(self.landmarks), _BLOCK))
        return [(hashlib.blake2b(block.tobytes()).digest(), block) for block in blocks]


@dataclass(frozen=True, eq=False)
class Learner:
    """A ridge regression for each code on a text's segments, of which the best one counts."""

    domain: Domain
    directions: Directions
    words: Floats  # the vectors of common words
    slopes: Floats
    gates: Floats  # for each code, from 0 to keep its draft to 1 to trust what was learnt
    calibration: Calibration | None = None  # until answers are checked

    def read(self, bags: Bags, once: Once = lambda key, compute: compute()) -> Reading:
        """Do the part of `predict` that does not depend on the draft or the gates."""
        segments = segment_inputs(bags, self.directions, self.words)
        texts = text_inputs(bags, self.directions, segments) if self.calibration else None
        return Reading(segments.score(self.slopes), self.domain.holds(bags, once), texts)

    def predict(self, bags: Bags, draft: Floats, reading: Reading | None = None) -> Prediction:
        """Improve a draft of texts x codes memberships."""
        of_segments, inside, texts = reading or self.read(bags)
        if self.calibration is None or texts is None:
            learnt = bags.best(of_segments).clip(0, 1)
        else:
            learnt = self.calibration.memberships(bags, texts, of_segments, draft, self.gates)
        learnt = np.round(draft + inside * (learnt - draft), 3) * (bags.sizes > 0)[:, None]
        return Prediction(np.where(self.gates > 0, learnt, draft), of_segments)
