"""What a new wave of texts holds that a model does not know."""

from collections import Counter
from dataclasses import replace

import numpy as np

from polytheme.fitting.describe import describe_clusters
from polytheme.fitting.leftovers import FEWEST_ROWS, cluster_uncoded
from polytheme.fitting.sample import draw_sample
from polytheme.model.theme import Theme
from polytheme.result.coded_rows import CodedRows
from polytheme.settings import Settings


def new_themes(result: CodedRows) -> list[Theme]:
    """Propose themes among the answers that got none. They have no ids, and label no row."""
    rows = zip(result.texts, result.status, strict=True)
    uncoded = Counter(text for text, status in rows if status == "uncoded")
    texts, settings = sorted(uncoded), Settings()
    copies = np.array([uncoded[text] for text in texts], np.int64)
    # Without the model's layers, only the new clusters are scored.
    coder = replace(
        result.codeframe.coder, layers=(), corrections={}, steps=(), word_rules=(), tone_limits=()
    )
    sample = draw_sample(coder, texts, copies, settings)
    coder = cluster_uncoded(coder, sample, result.answers, settings)
    scored = sample.scored(coder)
    if not (found := describe_clusters(scored, 0, result.codeframe.names).themes):
        return []
    coding = scored.coding if sample.segments.sources == texts else coder.code(texts)
    counts = ((coding.texts >= coder.rule.threshold).T @ copies).tolist()
    themes = [replace(theme, count=counts[column]) for column, theme in found.items()]
    return sorted(
        (theme for theme in themes if theme.count >= FEWEST_ROWS), key=lambda theme: -theme.count
    )
