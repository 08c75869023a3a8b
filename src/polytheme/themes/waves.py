"""What a new wave of texts holds that a model does not know."""

from collections import Counter
from dataclasses import replace

import numpy as np

from polytheme.themes.result import Result
from polytheme.themes.sample import draw_sample
from polytheme.themes.teaching import FEWEST_ROWS, find_more
from polytheme.themes.theme import Theme


def new_themes(result: Result) -> list[Theme]:
    """Propose themes among the answers that got none. They have no ids, and label no row."""
    rows = zip(result.texts, result.status, strict=True)
    left = Counter(text for text, status in rows if status == "uncoded")
    texts, before = sorted(left), result.model.coder
    copies = np.array([left[text] for text in texts], np.int64)
    sample = draw_sample(before, texts, copies, 0)
    taken = [theme.name for theme in result.themes]
    # Alone, so that only the new clusters are scored.
    blank = replace(before, layers=(), corrections={})
    coder, found = find_more(blank, sample, result.answers, 0, taken)
    if not found:
        return []
    coding = sample.scored(coder) if sample.texts == texts else coder.code(texts)
    counts = ((coding.texts >= coder.rule.threshold).T @ copies).tolist()
    themes = [replace(theme, id=0, count=counts[column]) for column, theme in found.items()]
    return sorted(
        (theme for theme in themes if theme.count >= FEWEST_ROWS), key=lambda theme: -theme.count
    )
