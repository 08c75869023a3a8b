"""Each theme's short summary."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import analyse
from polytheme.language.masking import mask
from polytheme.language.sentences import clean
from polytheme.language.whole_sentences import whole_sentences
from polytheme.model.coding import Coding
from polytheme.progress import silent
from polytheme.reading.values import Rows
from polytheme.selection.cover import Pool, cover, join, make_budget
from polytheme.selection.shorten import best_statement

SUMMARY_WORDS = 40
_SENTENCES = 3
# About 1,200 sentences are read in all, shared equally among the themes, with a limit of 12 to 40
# for each theme.
_READ_IN_ALL, _READ_EACH = 1200, (12, 40)
_AROUND = 1200


def summarise_themes(
    rows: Rows, coding: Coding, columns: Sequence[int], words: int, encoder: Encoder
) -> list[str]:
    """Summarise the themes in `columns`, each from the sentences that show it most surely."""
    budget, evidence, copies = make_budget(words, _SENTENCES), coding.evidence.tocsc(), rows.copies
    size = int(np.clip(_READ_IN_ALL / max(evidence.shape[1], 1), *_READ_EACH))
    labels = np.diff(coding.evidence.indptr)
    crowded = np.bincount(coding.owners, labels, len(copies))[coding.owners] > 1
    summaries = []
    for column in columns:
        cells = slice(*evidence.indptr[column : column + 2])
        # A statement ranks last if its answer has more than one piece of evidence, because its
        # sentence could bring other themes into this summary.
        scores = evidence.data[cells] - crowded[evidence.indices[cells]]
        best = np.argsort(-scores, kind="stable")[: max(len(scores) // 2, size)]
        surest = np.sort(evidence.indices[cells][best])
        said = Counter[str]()
        for statement in surest[:: max(-(-len(surest) // size), 1)].tolist():
            owner, (start, _) = int(coding.owners[statement]), coding.spans[statement].tolist()
            said[_sentence_at(rows.distinct[owner], start)] += int(copies[owner])
        analysis = analyse(sorted(said), encoder, silent, every_sentence=True)
        favour = np.sqrt([said[text] for text in analysis.texts])
        pool = Pool(analysis, csr_array(np.eye(len(said))), csr_array((len(said), 0)), favour)
        chosen = [analysis.texts[row] for row in cover(pool, budget)]
        if not chosen and analysis.sentences:
            row, start, end = best_statement(pool, budget)
            chosen = [analysis.texts[row][start:end]]
        summaries.append(join(chosen))
    return summaries


def _sentence_at(text: str, place: int) -> str:
    """Return the sentence around a place, masked and on one line."""
    offset = max(place - _AROUND, 0)
    near = mask(clean(text[offset : place + _AROUND]))
    first, last = next(span for span in whole_sentences(near) if span[1] > place - offset)
    return " ".join(near[first:last].split()).strip("/\\| ")
