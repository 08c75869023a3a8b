"""An audit: some rows' themes by a person, beside those by a model that did not learn from them."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from polytheme.arrays import Bools, Ints
from polytheme.errors import InputError
from polytheme.model.codeframe import ThemeKeys
from polytheme.model.corrected import text_key
from polytheme.model.taught import BLIND, FEWEST_CHECKED, UNPICKED
from polytheme.progress import Progress, silent
from polytheme.reading.values import is_missing
from polytheme.result.checking import checked_keys, random_sample
from polytheme.result.coded_rows import CodedRows
from polytheme.teaching.relearn import relearn, said


class Audit(NamedTuple):
    """The two codings. `truth`, `known` and `predicted` have a column for each theme."""

    checked: int  # the answers that the person read; copies of one count once
    assumed: bool  # whether the rows are only taken to be a random sample
    rows: Ints
    truth: Bools  # the person's themes, for `rows`
    known: Bools  # false where a theme did not exist yet when the row was checked
    predicted: csr_array  # the model's themes, for all rows
    blind: bool = False  # whether the person did not see the model's suggestions
    llm: Audit | None = None  # the same for a language model's labels


def audit_checks(result: CodedRows, progress: Progress = silent) -> Audit:
    """Audit a person's checks and, apart from those, a language model's labels."""
    audit, coder = _audit_person(result, progress), result.codeframe.coder
    if not (coder.by_llm and result.codeframe.themes):
        return audit
    keys = _keys(result)
    if not len(rows := _drawn_here(result, keys, coder.by_llm)):
        return audit
    given, denied = said(coder, keys[rows].tolist(), result.codeframe.clusters)
    predicted = audit.predicted if len(audit.rows) else held_out(result, progress)
    return audit._replace(llm=Audit(len(rows), False, rows, given, given | denied, predicted))


def _keys(result: CodedRows) -> NDArray[Any]:
    return np.asarray(np.array([*map(text_key, result.rows.distinct)], object)[result.rows.places])


def _audit_person(result: CodedRows, progress: Progress) -> Audit:
    """Audit the checked answers, as far as they are a random sample of these rows.

    If enough of them were checked blind, only those count.
    """
    codeframe, nothing = result.codeframe, np.zeros((0, len(result.codeframe.themes)), bool)
    if not (checked := checked_keys(codeframe.checks)) or not codeframe.themes:
        return Audit(0, False, np.zeros(0, np.int64), nothing, nothing, result.labelled)
    keys, order = _keys(result), result.random_order
    rows = random_sample(order, np.array([key in checked for key in keys], bool))
    assumed, guides = False, _examples(result)
    if len({*keys[rows]}) < FEWEST_CHECKED:
        unpicked = _drawn_here(result, keys, checked_keys(codeframe.checks, [UNPICKED]))
        if _is_typical(result, unpicked, order):
            rows, assumed = unpicked, True
    rows = rows[np.array([key not in guides for key in keys[rows]], bool)]
    if (count := len({*keys[rows]})) < FEWEST_CHECKED:
        return Audit(count, False, rows[:0], nothing, nothing, result.labelled)
    unseen = checked_keys(codeframe.checks, [BLIND]).intersection(keys[rows])
    if blind := len(unseen) >= FEWEST_CHECKED:
        rows, count = rows[np.array([key in unseen for key in keys[rows]], bool)], len(unseen)
    given, denied = said(codeframe.coder, keys[rows].tolist(), codeframe.clusters)
    return Audit(count, assumed, rows, given, given | denied, held_out(result, progress), blind)


def audit_labels(result: CodedRows, labels: Iterable[ThemeKeys | None]) -> Audit:
    """Audit a person's themes for each row, which are None where they did not code it."""
    codeframe, listed = result.codeframe, list(labels)
    if len(listed) != len(result.texts):
        raise InputError(
            f"There are labels for {len(listed):,} rows, and the result has {len(result.texts):,}. "
            "Give one entry for each row, with None where no one coded it."
        )
    guides, coded = _examples(result), dict[int, list[int]]()
    for row, (text, themes) in enumerate(zip(result.texts, listed, strict=True)):
        if themes is not None and not is_missing(themes):
            places = codeframe.places(themes)
            coded |= {row: places} if text.strip() and text_key(text) not in guides else {}
    truth = np.zeros((len(coded), len(codeframe.themes)), bool)
    for n, places in enumerate(coded.values()):
        truth[n, places] = True
    rows = np.array([*coded], np.int64)
    return Audit(len(rows), False, rows, truth, np.ones_like(truth), held_out(result))


def _examples(result: CodedRows) -> set[str]:
    """Return the keys of the texts that the model learnt from in a way that cannot be held out."""
    codeframe = result.codeframe
    examples = {
        key for brief in codeframe.briefs.values() for key in (brief.examples or {}).values()
    }
    checked = checked_keys(codeframe.checks) | codeframe.coder.by_llm
    return examples | (codeframe.coder.corrections.keys() - checked)


def _drawn_here(result: CodedRows, keys: NDArray[Any], wanted: Collection[str]) -> Ints:
    """Return a row for each of some answers, if there are enough and they come from these rows."""
    rows = {
        keys[row]: row for row in np.flatnonzero(result.answered).tolist() if keys[row] in wanted
    }
    # Another wave can repeat some of the checked answers, but those are no sample of it.
    enough = len(rows) >= max(0.9 * len(wanted), FEWEST_CHECKED)
    return np.array([*rows.values()] if enough else [], np.int64)


def _is_typical(result: CodedRows, rows: Ints, order: Ints) -> bool:
    """Whether some rows' draft memberships, and doubts, are like those of a true random sample."""
    if not len(rows):
        return False
    from scipy.stats import mannwhitneyu  # slow to import, and seldom needed

    coder, tables = result.codeframe.coder.drafter(), []
    for sample in (rows, order[:500]):
        coding = coder.code(sorted({result.texts[row] for row in sample})).gather(
            result.codeframe.clusters
        )
        memberships = coding.texts.toarray()
        tables.append(np.hstack([memberships, abs(memberships - coder.rule.threshold)]))
    chances = np.nan_to_num(mannwhitneyu(*tables, method="asymptotic").pvalue, nan=1)
    return bool(chances.min() * len(chances) > 0.002)


def held_out(result: CodedRows, progress: Progress = silent, count: int = 0) -> csr_array:
    """Return all rows' labels, with each checked answer coded by a model that never saw it.

    The checks are parted into a `count` of folds, or by default into as many as are quick.
    """
    codeframe, checks = result.codeframe, result.codeframe.checks
    labelled, distinct = result.coding.texts >= codeframe.coder.rule.threshold, result.rows.distinct
    if checks is None:
        return result.labelled
    count = count or (10 if len(checks.keys) <= 1000 else 5)
    folds = np.arange(len(checks.keys)) % count
    fold_of = dict(zip(checks.keys, folds.tolist(), strict=True))
    text_folds = np.array([fold_of.get(text_key(text), -1) for text in distinct], np.int64)
    tables, places = [labelled], np.arange(len(distinct))
    for fold in np.unique(text_folds[text_folds >= 0]).tolist():
        progress("Measuring accuracy", fold, count)
        others = checks.only(np.flatnonzero(folds != fold))
        coder = replace(relearn(replace(codeframe, checks=others)).coder, corrections={})
        texts = np.flatnonzero(text_folds == fold)
        coding = coder.code([distinct[n] for n in texts]).gather(codeframe.clusters)
        places[texts] = sum(table.shape[0] for table in tables) + np.arange(len(texts))
        tables.append(coding.texts >= coder.rule.threshold)
    return vstack(tables, format="csr")[places[result.rows.places]]
