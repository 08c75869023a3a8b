"""Learn from all of a codeframe's checks afresh, so that their order cannot matter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from polytheme.arrays import Bools, Floats
from polytheme.learning.from_checks import learn_from_checks
from polytheme.learning.guides import Directions
from polytheme.learning.learner import Domain
from polytheme.model.codeframe import Codeframe
from polytheme.model.coder import Coder
from polytheme.model.corrected import Correction
from polytheme.model.steps import Learnt, Parts, gathered, guided, splits_in
from polytheme.model.taught import Checks
from polytheme.teaching.guide_vectors import encode_guides


def relearn(codeframe: Codeframe) -> Codeframe:
    """Replace the steps that earlier checks gave."""
    coder, checks = codeframe.coder, codeframe.checks
    splits = splits_in(coder.steps)
    codes = guided(coder.steps)
    if checks is None or not checks.bags.sizes.any() or not codeframe.themes:
        return replace(codeframe, coder=replace(coder, steps=(*codes, *splits)))

    # A theme that was split is still learnt as a whole, before its parts share it out.
    checks = checks.only(np.flatnonzero(checks.bags.sizes))
    groups = (*(split.whole for split in splits), *codeframe.clusters)
    given, denied = said(coder, checks.keys, groups)
    draft = gathered(_drafts(checks, codes, coder.width), groups)
    directions = _directions(codeframe, splits, codes)
    landmarks = [layer.scorer.prototypes for layer in coder.layers[:1]] + [
        code.learner.domain.landmarks for code in codes
    ]
    domain = Domain(np.vstack(landmarks), coder.segmenter.space.floor)
    learner = learn_from_checks(checks.bags, given, given | denied, draft, directions, domain)

    def step(places: range) -> list[Learnt]:
        gates = learner.gates * np.isin(np.arange(len(groups)), places)
        return [Learnt(replace(learner, gates=gates), groups)] if gates.any() else []

    steps: list[Learnt | Parts] = [*codes]
    for place, split in enumerate(splits):
        steps += [*step(range(place, place + 1)), split]
    steps += step(range(len(splits), len(groups)))
    return replace(codeframe, coder=replace(coder, steps=tuple(steps)))


def said(coder: Coder, keys: Sequence[str], groups: Sequence[Sequence[int]]) -> tuple[Bools, Bools]:
    """Return texts x groups of clusters: where the user said yes, and where they said no.

    A text that was checked before a cluster existed says neither.
    """
    given, denied = np.zeros((2, len(keys), coder.width), bool)
    for row, key in enumerate(keys):
        correction = coder.corrections.get(key, Correction())
        given[row, list(correction.given)] = denied[row, list(correction.denied)] = True
    splits = splits_in(coder.steps)
    for split in reversed(splits):
        given[:, split.whole] |= given[:, split.columns].any(axis=1, keepdims=True)
        denied[:, split.whole] |= denied[:, split.columns].all(axis=1, keepdims=True)
    yes = np.array([given[:, group].any(axis=1) for group in groups]).T
    return yes, ~yes & np.array([denied[:, group].all(axis=1) for group in groups]).T


def _drafts(checks: Checks, codes: Sequence[Learnt], width: int) -> Floats:
    """Return the checks' drafts, brought up to date for codes whose guides have changed since."""
    drafts = np.pad(checks.drafts, ((0, 0), (0, width - checks.drafts.shape[1])))
    for step in codes:
        nothing, (code, columns) = np.zeros((len(drafts), len(step.groups))), step.changed()
        drafts[:, columns] = step.learner.predict(checks.bags, nothing).memberships[:, code]
    return drafts


def _directions(
    codeframe: Codeframe, splits: Sequence[Parts], codes: Sequence[Learnt]
) -> Directions:
    briefs = [codeframe.brief(theme.id) for theme in codeframe.themes]
    titles = [(name, b.description) for name, b in zip(codeframe.names, briefs, strict=True)]
    guides = encode_guides(
        codeframe.coder,
        [*((split.name, "") for split in splits), *titles],
        [*([] for _ in splits), *([*(brief.examples or ())] for brief in briefs)],
    )
    if codes:
        return Directions.of(guides, codes[-1].learner.directions.mean)
    # Prototypes cover the corpus evenly. They are means, and so a little purer than its texts.
    prototypes = codeframe.coder.layers[0].scorer.prototypes
    return Directions.of(guides, 0.8 * prototypes.sum(axis=0) / (len(prototypes) + 2))
