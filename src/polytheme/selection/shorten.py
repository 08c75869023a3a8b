"""What to say when no whole sentence fits the budget."""

import numpy as np

from polytheme.selection.cover import Budget, Pool, count_words


def best_statement(pool: Pool, budget: Budget) -> tuple[int, int, int]:
    """Return a sentence's row, and the offsets in it of the most central statement that fits.

    If none fits, the most central one is cut after the last word that does.
    """
    analysis = pool.analysis
    places = [
        (row, *span)
        for row, span in zip(analysis.owner.tolist(), analysis.span.tolist(), strict=True)
    ]
    lengths = np.array([count_words(analysis.texts[row][start:end]) for row, start, end in places])
    merit = (1 + analysis.vectors @ pool.centre) * pool.favour[analysis.owner]
    fitting = lengths <= budget.words
    row, start, end = places[int((merit * fitting if fitting.any() else merit).argmax())]
    text = analysis.texts[row]
    while count_words(text[start:end]) > budget.words:
        end = space if (space := text.rfind(" ", start, end)) > start else end - 1
    return row, start, end
