"""Take a user's corrections of single texts, and teach them to the texts that are like them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from polytheme.arrays import Floats
from polytheme.clustering.scorer import Scorer
from polytheme.model.codeframe import Codeframe
from polytheme.model.coder import Coder
from polytheme.model.corrected import Correction, text_key
from polytheme.model.layers import Lessons, score

# A lesson reaches the statements whose cosine to it is above this.
_LESSON_REACH = 0.72


def correct(codeframe: Codeframe, themes: Mapping[str, Iterable[int]]) -> Codeframe:
    """Give each text the themes with these ids, and no other."""
    coder, clusters = codeframe.coder, codeframe.clusters
    wanted = {text: {codeframe.place(id) for id in ids} for text, ids in themes.items()}
    texts = sorted(text for text in wanted if text.strip() and clusters)
    segments = coder.segment(texts)
    coding = coder.score(segments)
    had = (coder.corrected(texts, coding).texts >= coder.rule.threshold).toarray()
    shown = coding.segment_evidence(segments)
    corrections, vectors, votes = dict(coder.corrections), [], []
    for row, text in enumerate(texts):
        # Of a merged theme's clusters, the one that the text has already stays.
        given = [max(clusters[n], key=lambda column: had[row, column]) for n in wanted[text]]
        denied = [c for n, others in enumerate(clusters) if n not in wanted[text] for c in others]
        corrections[text_key(text)] = Correction(tuple(sorted(given)), tuple(denied))
        if len(rows := np.flatnonzero(segments.owner == row)):
            vectors.append(np.vstack([segments.text_vectors[row], segments.vectors[rows]]))
            added = [c for c in given if not had[row, c]]
            votes.append(_lessons(coder, vectors[-1], shown[rows].toarray(), added, denied))
    taught = replace(coder, corrections=corrections)
    table = np.vstack([np.zeros((0, coder.width), np.float32), *votes])
    if not table.any():
        return replace(codeframe, coder=taught)
    used, columns = table.any(axis=1), np.flatnonzero(table.any(axis=0))
    lessons = Scorer(np.vstack(vectors)[used], table[used][:, columns], floor=_LESSON_REACH)
    return replace(codeframe, coder=taught.with_layer(Lessons(lessons, tuple(columns.tolist()))))


def _lessons(
    coder: Coder, vectors: Floats, evidence: Floats, added: Sequence[int], denied: Sequence[int]
) -> Floats:
    """Return votes for a whole text's vector, and then for those of its statements."""
    memberships = score(coder.layers, vectors)[0]
    memberships[1:] = np.maximum(memberships[1:], evidence)  # a cue may have given the label
    votes = np.zeros(memberships.shape, np.float32)
    votes[:, denied] -= memberships[:, denied] >= coder.rule.threshold
    # A missed theme most likely lies in a statement that was misread, or else had no theme.
    kept = np.delete(memberships, denied, axis=1).max(axis=1, initial=0)
    for column in added:
        votes[[0, 1 + (memberships[1:, column] - kept[1:]).argmax()], column] = 1
    return votes
