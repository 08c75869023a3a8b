"""Give each subject one cluster, and leave none to the whole thing or to no subject at all."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csc_array

from polytheme.clustering.points import Partition
from polytheme.clustering.scorer import Scorer
from polytheme.fitting.profiles import Profile, draw_statements, profile_clusters, whole_nouns
from polytheme.fitting.sample import Sample
from polytheme.language.phrases import VAGUE_WORDS
from polytheme.model.scoring import Rule
from polytheme.subjects.catalogue import root

_READ = 100  # statements of each cluster
_DOMINANT, _SHARED = 0.4, 0.2  # shares of a cluster's statements that have its commonest noun
_FEWEST = 12  # statements, in a large corpus, for a subject that the catalogue lacks
_VAGUE = {*map(root, VAGUE_WORDS)}
_GENERAL = "general"


def one_theme_each(
    scorer: Scorer, partition: Partition, sample: Sample
) -> tuple[Scorer, Partition]:
    """Add up the clusters that are one subject of the catalogue. General remarks stay last."""
    if not scorer.width:
        return scorer, partition
    memberships = scorer.score(sample.segments.vectors)[0]
    evidence = csc_array(memberships * (memberships >= Rule().threshold))
    excerpts = sample.segments.excerpts(evidence, sample.copies, np.ones_like(sample.copies))
    drawn = [draw_statements(excerpts, cluster, _READ) for cluster in range(scorer.width)]
    general = scorer.width - 1 if partition.general else None
    profiles = profile_clusters(excerpts, drawn, general)
    wholes = whole_nouns(profiles[-1].usage) if partition.general else set()
    sure = sorted(profile.likely[0].name for profile in profiles if profile.fit)
    named = {root(part): name for name in sure for part in name.split(" and ")}
    sizes, themes = np.diff(evidence.indptr), list[str | None]([None] * scorer.width)
    for cluster in np.argsort(-sizes, kind="stable").tolist():
        is_general = cluster == general
        tiny = sizes[cluster] < min(_FEWEST, evidence.shape[0] / 250)
        keys = [_GENERAL] if is_general else _keys(profiles[cluster], wholes, named, cluster)
        # A tiny cluster can join a theme, but it takes strong evidence for it to be one.
        alone = keys[:1] * bool(is_general or profiles[cluster].fit or not tiny)
        themes[cluster] = next(iter([key for key in keys if key in themes] + alone), None)
    kept = sorted(dict.fromkeys(filter(None, themes)), key=lambda theme: theme == _GENERAL)
    sums = np.array([[theme == other for other in kept] for theme in themes], np.float32)
    slopes = None if scorer.slopes is None else scorer.slopes @ sums
    scorer = replace(scorer, votes=scorer.votes @ sums, slopes=slopes)
    return scorer, partition._replace(memberships=partition.memberships @ sums)


def _keys(profile: Profile, wholes: set[str], named: dict[str, str], cluster: int) -> list[str]:
    """Return what a cluster could be a theme of. It has no key if nothing holds it together."""
    nouns = {noun: share for noun, share in profile.usage.nouns.items() if noun not in _VAGUE}
    dominant = [noun for noun in sorted(nouns, key=lambda n: -nouns[n]) if nouns[noun] >= _DOMINANT]
    commonest = max(nouns, key=nouns.__getitem__, default="")
    if commonest in wholes and nouns[commonest] >= _SHARED and not profile.likely:
        return [_GENERAL]
    # What people call "work" is no second theme beside the subject "Work and jobs".
    if commonest in named and nouns[commonest] >= _SHARED and not profile.fit:
        return [named[commonest]]
    shared = any(share >= _SHARED for noun, share in nouns.items() if noun not in wholes)
    by_noun = [f"noun {noun}" for noun in dominant if noun not in wholes]
    return [s.name for s in profile.likely] or by_noun[:1] or [f"cluster {cluster}"] * shared
