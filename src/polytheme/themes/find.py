"""Find the themes in a set of texts."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Ints
from polytheme.clustering.fit import DETAIL, fit_scorer
from polytheme.encoding.encoder import EncoderChoice, open_encoder
from polytheme.errors import InputError
from polytheme.language.analysis import analyse
from polytheme.progress import Progress, silent
from polytheme.reading.values import read_rows
from polytheme.themes.coding import Rule, code
from polytheme.themes.describe import describe
from polytheme.themes.model import Model
from polytheme.themes.result import Result
from polytheme.themes.units import choose_units

MOST_THEMES = 1000


def find_themes(
    texts: Iterable[object],
    n_themes: int | None = None,
    seed: int = 0,
    *,
    detail: str = "normal",
    encoder: EncoderChoice = None,
    progress: Progress = silent,
) -> Result:
    """Find the themes in texts, and code each text with all those that it mentions.

    Args:
        texts: Any iterable of text, or a pandas or Polars column. Missing values are blank.
        n_themes: How many themes to look for. By default the texts decide.
        seed: The same texts and seed give the same result, in any order.
        detail: "coarse", "normal" or "fine", for fewer or more themes without `n_themes`.
        encoder: A BERT-layout model's name or folder, or an object with `encode`.
        progress: Called with a stage's name, the steps done and the steps in all.
    """
    _check(n_themes, seed, detail)
    rows = read_rows(texts)
    chosen = open_encoder(encoder)
    analysis = analyse(rows.distinct, chosen, progress)
    answers = len(np.unique(analysis.owner))
    if n_themes is not None and n_themes > answers:
        raise InputError(
            f"You asked for {n_themes} themes, but there are only {answers} distinct answers. "
            "Ask for fewer themes, or leave the number out."
        )
    copies = np.bincount(rows.places, minlength=len(rows.distinct))
    progress("Finding themes", 0, 3)
    scorer = fit_scorer(*choose_units(analysis, copies, seed), n_themes, detail, seed)
    progress("Finding themes", 1, 3)
    rule = Rule()
    coding = code(analysis, scorer, rule)
    labelled = coding.texts >= rule.threshold
    counts = labelled.T @ copies
    # Left to choose, we do not call it a theme when only one row mentions it.
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > (n_themes is None))]
    clusters = tuple((cluster,) for cluster in order.tolist())
    coding = coding.gather(clusters)
    progress("Finding themes", 2, 3)
    themes = describe(analysis, coding, copies, counts[order], chosen)
    progress("Finding themes", 3, 3)
    model = Model(themes, clusters, scorer, rule, chosen, _overlaps(labelled, copies), len(themes))
    return Result(model, rows.texts, rows.places, coding, analysis.owner, analysis.span)


def _check(n_themes: object, seed: object, detail: str) -> None:
    whole = isinstance(n_themes, int | np.integer) and not isinstance(n_themes, bool)
    if n_themes is not None and not (whole and n_themes in range(1, MOST_THEMES + 1)):
        raise InputError(
            f"The number of themes is {n_themes!r}. "
            f"Give a whole number from 1 to {MOST_THEMES}, or leave it out."
        )
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed is {seed!r}. Give a whole number, 0 or more.")
    if detail not in DETAIL:
        raise InputError(f"detail is {detail!r}. Choose from {', '.join(DETAIL)}.")


def _overlaps(labelled: csr_array, copies: Ints) -> tuple[tuple[tuple[int, ...], int], ...]:
    rows: Counter[tuple[int, ...]] = Counter()
    for own, count in zip(labelled.tolil().rows, copies.tolist(), strict=True):
        rows[tuple(own)] += count
    return tuple(sorted(rows.items()))
