"""From rows to a result: fit on a sample, code everything, and look again at what is left."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from polytheme.arrays import Bools
from polytheme.clustering.partition import Partition
from polytheme.errors import InputError
from polytheme.options import Options
from polytheme.progress import Progress
from polytheme.themes.coder import Coder
from polytheme.themes.corpus import Corpus, LocalCorpus, Tally
from polytheme.themes.model import Model
from polytheme.themes.result import Result
from polytheme.themes.sample import Sample, choose_sample, read_sample, sample_size
from polytheme.themes.teaching import find_more

C = TypeVar("C", bound=Corpus)


class Fit(NamedTuple):
    """A model with any themes that were given, a coder that goes beyond it, and the clustering."""

    given: Model
    coder: Coder
    partition: Partition | None = None


def fresh(coder: Coder, partition: Partition) -> Fit:
    """Return a fit in which every theme is new."""
    return Fit(Model((), (), replace(coder, layers=()), (), 0), coder, partition)


def discover(
    corpus: C,
    tally: Tally,
    sampled: Bools,
    blank: Coder,
    fit: Callable[[Sample], Fit],
    options: Options,
    progress: Progress,
) -> tuple[Model, C, Partition | None]:
    """Read the sampled texts with a coder that has no layers yet, fit them, and code all rows."""
    sample = read_sample(blank, tally.texts, tally.copies, sampled, progress)
    progress("Finding themes", 0, 2)
    given, coder, partition = fit(sample)
    progress("Finding themes", 1, 2)
    names = [theme.name for theme in given.themes]
    found = sample.themes(coder, given.coder.width, names)
    progress("Finding themes", 2, 2)
    corpus = corpus.coded(coder, sample, progress)
    free = options.n_themes is None and options.method == "auto"
    # A sample of half the texts misses no theme that a second look would find.
    if free and found and 2 * len(sample.texts) < tally.distinct:
        del sample
        left = corpus.tally(options.seed)
        size = sample_size(left.distinct)
        sampled = choose_sample(left.texts, left.copies, options.seed, size)
        sample = read_sample(coder, left.texts, left.copies, sampled, progress)
        rows = tally.rows * int(sample.copies.sum()) // max(left.rows, 1)
        names += [theme.name for theme in found.values()]
        coder, more = find_more(coder, sample, rows, options.seed, names)
        if more:
            corpus, found = corpus.coded(coder, sample, progress), found | more
    counts = corpus.counts().tolist()
    # Left to choose, we do not call it a theme when only one row mentions it.
    kept = [column for column in found if counts[column] >= (1 if options.n_themes else 2)]
    model = given.adding(coder, {c: found[c] for c in sorted(kept, key=lambda c: -counts[c])})
    return model, corpus, partition


def as_result(model: Model, corpus: LocalCorpus, partition: Partition | None) -> Result:
    """Return what `discover` found in this process."""
    assert corpus.coding is not None
    return Result(model, corpus.rows, corpus.coding.gather(model.clusters), partition).refitted()


def check_enough(sample: Sample, wanted: int | None, what: str, items: str) -> None:
    """Refuse to look for more clusters than there are texts."""
    if wanted is not None and wanted > sample.answers:
        raise InputError(
            f"You asked for {wanted} {what}, but there are only {sample.answers} distinct {items}. "
            f"Ask for fewer {what}, or leave the number out."
        )
