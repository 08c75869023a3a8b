"""Find the themes in a set of texts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Ints
from polytheme.encoding.encoder import EncoderChoice, open_encoder
from polytheme.errors import InputError
from polytheme.language.analysis import analyse
from polytheme.options import Options
from polytheme.progress import Progress, silent
from polytheme.reading.values import read_rows
from polytheme.themes.by_aspect import focus
from polytheme.themes.coding import Coding, Rule, code, code_texts, stack
from polytheme.themes.describe import describe
from polytheme.themes.methods import RIVAL_SAMPLE, fit
from polytheme.themes.model import Model
from polytheme.themes.result import Result
from polytheme.themes.units import choose_sample


def find_themes(
    texts: Iterable[object],
    n_themes: int | None = None,
    seed: int = 0,
    *,
    detail: str = "normal",
    by: str | None = None,
    method: str = "auto",
    encoder: EncoderChoice = None,
    progress: Progress = silent,
) -> Result:
    """Find the themes in texts, and code each text with all those that it mentions.

    Args:
        texts: Any iterable of text, or a pandas or Polars column. Missing values are blank.
        n_themes: How many themes to look for. By default the texts decide.
        seed: The same texts and seed give the same result, in any order.
        detail: "coarse", "normal" or "fine", for fewer or more themes without `n_themes`.
        by: "objects", "properties" or "behaviours", for themes of that aspect alone.
        method: "auto", or FRECCA or one of its rivals; see the manual.
        encoder: A BERT-layout model's name or folder, or an object with `encode`.
        progress: Called with a stage's name, the steps done and the steps in all.
    """
    options = Options(n_themes, seed, detail, by, method)
    rows = read_rows(texts)
    chosen = open_encoder(encoder)
    copies = np.bincount(rows.places, minlength=len(rows.distinct))
    sampled = choose_sample(rows.distinct, copies, seed, None if method == "auto" else RIVAL_SAMPLE)
    # The sample comes first, and the other texts after it.
    order = np.argsort(~sampled, kind="stable")
    ordered, copies, size = [rows.distinct[n] for n in order], copies[order], int(sampled.sum())
    sample = focus(analyse(ordered[:size], chosen, progress), by, chosen)
    answers = len(np.unique(sample.owner))
    if n_themes is not None and n_themes > answers:
        raise InputError(
            f"You asked for {n_themes} themes, but there are only {answers} distinct answers. "
            "Ask for fewer themes, or leave the number out."
        )
    progress("Finding themes", 0, 2)
    scorer, rule, partition = fit(sample, copies[:size], options, chosen)
    progress("Finding themes", 1, 2)
    fitted = code(sample, scorer, rule)
    seen = _largest_first(fitted, copies[:size], rule, fewest=1)
    themes = describe(sample, fitted.gather([[c] for c in seen]), rule, copies[:size], chosen)
    progress("Finding themes", 2, 2)
    del sample
    coding = stack([fitted, code_texts(ordered[size:], chosen, scorer, rule, progress)])
    # Left to choose, we do not call it a theme when only one row mentions it.
    counts = _largest_first(coding, copies, rule, fewest=1 if n_themes else 2)
    described = dict(zip(seen, themes, strict=True))
    kept = [cluster for cluster in counts if cluster in described]
    model = Model(
        themes=tuple(replace(described[c], id=n, count=counts[c]) for n, c in enumerate(kept, 1)),
        clusters=tuple((cluster,) for cluster in kept),
        scorer=scorer,
        rule=rule,
        encoder=chosen,
        overlaps=_overlaps(coding.texts >= rule.threshold, copies),
        last_id=len(kept),
    )
    places = np.argsort(order)[rows.places]
    return Result(model, rows.texts, places, coding.gather(model.clusters), partition)


def _largest_first(coding: Coding, copies: Ints, rule: Rule, fewest: int) -> dict[int, int]:
    """Count each cluster's rows, leaving out the clusters that have too few."""
    counts = ((coding.texts >= rule.threshold).T @ copies).tolist()
    return dict(sorted(((c, n) for c, n in enumerate(counts) if n >= fewest), key=lambda p: -p[1]))


def _overlaps(labelled: csr_array, copies: Ints) -> tuple[tuple[tuple[int, ...], int], ...]:
    rows: Counter[tuple[int, ...]] = Counter()
    for own, count in zip(labelled.tolil().rows, copies.tolist(), strict=True):
        rows[tuple(own)] += count
    return tuple(sorted(rows.items()))
