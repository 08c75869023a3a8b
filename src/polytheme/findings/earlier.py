"""Record a wave in its model, and read it back when a later wave is compared with it."""

from polytheme.findings.variables import Column, Earlier, answer_weights
from polytheme.model.codeframe import Codeframe
from polytheme.model.theme import count_rows
from polytheme.model.wave import Wave
from polytheme.result.coded_rows import CodedRows


def describe_wave(result: CodedRows, name: str, weight: Column[float] | None) -> Wave:
    """Return what a model must keep of the rows that it was fitted on."""
    if weight is None:
        return Wave(name)
    clusters = {ids: result.codeframe.clusters_of(ids) for ids in {*result.labels}}
    weights = answer_weights(weight, result.answered).tolist()
    return Wave.weighted(name, zip(map(clusters.__getitem__, result.labels), weights, strict=True))


def earlier_wave(given: Codeframe, edited: Codeframe, weighted: bool) -> Earlier:
    """Count the wave that the model was fitted on, using the themes as they are after editing.

    A theme that was added since then has no count.
    """
    pairs = zip(edited.themes, edited.clusters, strict=True)
    known = {theme.id: columns for theme, columns in pairs if max(columns) < given.coder.width}
    counts = {id: count_rows(given.overlaps, columns) for id, columns in known.items()}
    if given.answers is None:
        return Earlier(counts, sum(rows for _, rows in given.overlaps), rows=True)
    wave = given.wave or Wave("")
    tallies = {id: wave.tally(c) for id, c in known.items()} if weighted and wave.sums else None
    return Earlier(counts, given.answers, name=wave.name, tallies=tallies)
