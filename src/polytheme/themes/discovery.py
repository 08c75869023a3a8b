"""From rows to a result: fit on a sample, code everything, and look again at what is left."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Bools, Ints
from polytheme.clustering.partition import Partition
from polytheme.errors import InputError
from polytheme.options import Options
from polytheme.progress import Progress
from polytheme.reading.values import Rows
from polytheme.themes.coder import Coder
from polytheme.themes.coding import Coding, stack
from polytheme.themes.model import Model
from polytheme.themes.result import Result
from polytheme.themes.sample import Sample, draw_sample
from polytheme.themes.teaching import find_more


class Fit(NamedTuple):
    """A model with any themes that were given, a coder that goes beyond it, and the clustering."""

    given: Model
    coder: Coder
    partition: Partition | None = None


def fresh(coder: Coder, partition: Partition) -> Fit:
    """Return a fit in which every theme is new."""
    return Fit(Model((), (), replace(coder, layers=()), (), 0), coder, partition)


def discover(
    rows: Rows,
    sampled: Bools,
    blank: Coder,
    fit: Callable[[Sample], Fit],
    options: Options,
    progress: Progress,
) -> Result:
    """Read the sampled texts with a coder that has no layers yet, fit them, and code all rows."""
    # The sample comes first, and the other texts after it.
    order = np.argsort(~sampled, kind="stable")
    texts, copies, size = [rows.distinct[n] for n in order], rows.copies[order], int(sampled.sum())
    sample = Sample(texts[:size], copies[:size], blank.read(texts[:size], progress))
    progress("Finding themes", 0, 2)
    given, coder, partition = fit(sample)
    progress("Finding themes", 1, 2)
    fitted = coder.score(sample.texts, sample.read)
    names = [theme.name for theme in given.themes]
    found = sample.themes(coder, fitted, given.coder.width, names)
    progress("Finding themes", 2, 2)
    del sample
    coding = stack([fitted, coder.code(texts[size:], progress)])
    if size < len(texts) and options.n_themes is None and options.method == "auto" and found:
        progress("Looking at what is left", 0, 1)
        left = _uncoded(coding, coder)
        rest = [texts[row] for row in left.tolist()]
        names += [theme.name for theme in found.values()]
        sample = draw_sample(coder, rest, copies[left], options.seed)
        coder, more = find_more(coder, sample, len(rows.texts), options.seed, names)
        if more:
            again = coder.score(rest, sample.read) if sample.texts == rest else coder.code(rest)
            coding, found = coding.replacing(left, again), found | more
    counts = ((coding.texts >= coder.rule.threshold).T @ copies).tolist()
    # Left to choose, we do not call it a theme when only one row mentions it.
    kept = [column for column in found if counts[column] >= (1 if options.n_themes else 2)]
    model = given.adding(coder, {c: found[c] for c in sorted(kept, key=lambda c: -counts[c])})
    rows = rows._replace(distinct=texts, places=np.argsort(order)[rows.places])
    return Result(model, rows, coding.gather(model.clusters), partition).refitted()


def _uncoded(coding: Coding, coder: Coder) -> Ints:
    labelled = (coding.texts >= coder.rule.threshold).sum(axis=1) > 0
    return np.unique(coding.owners[~labelled[coding.owners]])


def check_enough(sample: Sample, wanted: int | None, what: str, items: str) -> None:
    """Refuse to look for more clusters than there are texts."""
    if wanted is not None and wanted > sample.answers:
        raise InputError(
            f"You asked for {wanted} {what}, but there are only {sample.answers} distinct {items}. "
            f"Ask for fewer {what}, or leave the number out."
        )
