"""Each theme's short summary."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from polytheme.cleaning.cuts import OwnWords
from polytheme.language.analysis import analyse
from polytheme.language.sentences import clean
from polytheme.language.whole_sentences import whole_sentences
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding
from polytheme.model.tones import tone_of
from polytheme.privacy.mask import mask
from polytheme.progress import silent
from polytheme.reading.values import Rows
from polytheme.selection.cover import Pool, cover, join, make_budget
from polytheme.selection.repeats import said_once
from polytheme.selection.shorten import best_statement

SUMMARY_WORDS = 40
_SENTENCES = 3
# About 1,200 sentences are read in all, shared equally among the themes, with a limit of 12 to 40
# for each theme.
_READ_IN_ALL, _READ_EACH = 1200, (12, 40)
_AROUND = 1200  # characters on each side of a statement, in which its sentence is looked for


def summarise_themes(
    rows: Rows, coding: Coding, columns: Sequence[int], words: int, coder: Coder
) -> list[str]:
    """Summarise the themes in `columns`, each from the sentences that show it most surely."""
    budget, evidence, copies = make_budget(words, _SENTENCES), coding.evidence.tocsc(), rows.copies
    size = int(np.clip(_READ_IN_ALL / max(evidence.shape[1], 1), *_READ_EACH))
    labels, tones = np.diff(coding.evidence.indptr), tone_of(coding.tones)
    crowded = np.bincount(coding.owners, labels, len(copies))[coding.owners] > 1
    summaries, own_words = [], cache(coder.cleaner.own_words)
    for column in columns:
        cells = slice(*evidence.indptr[column : column + 2])
        # A statement ranks last if its answer has more than one piece of evidence, because its
        # sentence could bring other themes into this summary.
        scores = evidence.data[cells] - crowded[evidence.indices[cells]]
        spans = evidence.indices[cells][np.argsort(-scores, kind="stable")]
        # Each tone keeps its share of the statements that are read.
        by_tone = [spans[tones[spans] == tone] for tone in range(3)]
        kept = max(0.5, size / max(len(spans), 1))
        surest = np.concatenate([np.sort(some[: math.ceil(kept * len(some))]) for some in by_tone])
        said, sides = Counter[str](), {}
        for statement in surest[:: max(-(-len(surest) // size), 1)].tolist():
            owner, (start, _) = int(coding.owners[statement]), coding.spans[statement].tolist()
            sentence = _sentence_at(own_words(rows.distinct[owner]), start)
            said[sentence] += int(copies[owner])
            sides[sentence] = tones[statement]
        analysis = analyse(sorted(said), coder.encoder, silent, every_sentence=True)
        favour = np.sqrt([said[text] for text in analysis.texts])
        voices, themes = csr_array(np.eye(len(said))), csr_array((len(said), 0))
        pool = Pool(analysis, voices, themes, favour, np.eye(3)[[sides[t] for t in analysis.texts]])
        chosen = [analysis.texts[row] for row in cover(pool, budget)]
        if not chosen and analysis.sentences:
            row, start, end = best_statement(pool, budget)
            chosen = [analysis.texts[row][start:end]]
        summaries.append(join(chosen))
    return summaries


def _sentence_at(words: OwnWords, start: int) -> str:
    """Return the sentence around a place in the source, masked and on one line."""
    text, place = words.text, words.in_text(start)
    offset = max(place - _AROUND, 0)
    near = mask(clean(text))[offset : place + _AROUND]
    whole = next((s for s in whole_sentences(near) if s[1] > place - offset), (0, 0))
    parts = said_once(near, *whole)
    first, last = next((s for s in parts if s[1] > place - offset), parts[-1])
    return " ".join(near[first:last].split()).strip("/\\| ")
