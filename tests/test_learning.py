"""Learning from checked answers, examples, counter-examples and words."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from corpora import (
    GERMAN,
    UNRELATED,
    articles,
    assert_same_coding,
    assert_valid,
    complaints,
    entangled,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import polytheme as pt
from polytheme.arrays import group_max
from polytheme.editing.revise import revise
from polytheme.fitting.held_rows import HeldRows
from polytheme.learning.features import Inputs
from polytheme.learning.regression import Regression, logistic
from polytheme.reading.codebook import Entry

TEXTS, SUBJECTS = entangled(500)
NAMES = sorted({subject for subjects in SUBJECTS for subject in subjects})
SHORT, SHORT_SUBJECTS = complaints(160)


@pytest.fixture(scope="module")
def draft():
    return pt.find_themes(TEXTS, codebook=NAMES, only_codes=True)


@pytest.fixture(scope="module")
def checks(draft):
    return {TEXTS[row]: SUBJECTS[row] for row in draft.to_check(100)}


@pytest.fixture(scope="module")
def taught(draft, checks):
    return draft.model.correct(checks, texts=TEXTS).assign(TEXTS)


def kappa_on_the_rest(result, checks):
    rest = [row for row, text in enumerate(TEXTS) if text not in checks]
    return pt.metrics.kappa([SUBJECTS[row] for row in rest], [result.labels[row] for row in rest])


def edited(result, *new, **changes):
    """Apply a codebook with more rows, and with changes to the rows of the themes so named."""
    rows = [Entry(t.name, id=t.id)._replace(**changes.get(t.name, {})) for t in result.themes]
    return pt.Model(revise(result.codeframe, [*rows, *new], HeldRows(result.rows), 0)).assign(
        result.texts
    )


def test_checks_hold_exactly_and_improve_the_other_answers(draft, checks, taught):
    assert_valid(taught, len(TEXTS))
    assert kappa_on_the_rest(taught, checks) > max(0.85, kappa_on_the_rest(draft, checks) + 0.05)
    for text, names in checks.items():
        assert {NAMES[id - 1] for id in taught.labels[TEXTS.index(text)]} == {*names}
    assert taught.model.themes == taught.themes


def test_texts_on_other_subjects_stay_uncoded(draft, taught):
    for result in (draft, taught):
        assert result.model.assign(UNRELATED).status.count("uncoded") >= len(UNRELATED) - 1


def test_ten_checks_do_no_harm(draft, checks):
    ten = dict([*checks.items()][:10])
    after = draft.model.correct(ten).assign(TEXTS)
    assert kappa_on_the_rest(after, ten) >= kappa_on_the_rest(draft, ten) - 0.01


@settings(max_examples=3)
@given(st.randoms(use_true_random=False))
def test_order_batches_and_saving_change_nothing(draft, checks, taught, tmp_path_factory, rng):
    items, path = rng.sample([*checks.items()], len(checks)), tmp_path_factory.mktemp("m") / "m"
    cut = rng.randrange(1, len(items))
    draft.model.correct({items[-1][0]: [], **dict(items[:cut])}).save(path)
    pt.load(path).correct(dict(items[cut:])).save(path)
    for rows in (slice(0, 1), slice(1, 8), slice(None)):
        assert_same_coding(taught, pt.load(path).assign(TEXTS[rows]), rows)
    assert not any(
        text.encode() in path.read_bytes() for text in [*checks][:50] if not quoted(draft, text)
    )


def quoted(result, text):
    return any(text in quote for theme in result.themes for quote in theme.examples)


def test_fixing_one_theme_leaves_the_others_exactly_alone(hotel, answers):
    wifi = hotel.codeframe.place("wifi")
    id = hotel.themes[wifi].id
    fixes = {t: {*ids} - {id} for t, ids in zip(answers, hotel.labels, strict=True) if id in ids}
    after = hotel.model.correct(dict([*fixes.items()][:5])).assign(answers)
    rest = [row for row, text in enumerate(answers) if text not in fixes]
    tables = (np.delete(r.memberships.toarray()[rest], wifi, axis=1) for r in (hotel, after))
    assert np.array_equal(*tables)
    assert after.themes[wifi].count <= hotel.themes[wifi].count - 5


def test_checks_from_before_a_code_existed_say_nothing_on_it():
    few = pt.find_themes(TEXTS, codebook=NAMES[1:], only_codes=True)
    checks = {TEXTS[row]: {*SUBJECTS[row]} - {NAMES[0]} for row in few.to_check(100)}
    unchecked = edited(few, Entry(NAMES[0]))
    later = edited(few.model.correct(checks).assign(TEXTS), Entry(NAMES[0]))
    again = later.model.correct(
        {"The wine was corked": later.model.assign(["The wine was corked"]).labels[0]}
    )
    for result in (later, again.assign(TEXTS)):
        assert result.themes[-1].count == pytest.approx(unchecked.themes[-1].count, rel=0.1)
    assert later.reliability().themes[later.themes[-1].id].kappa is None


def test_checks_survive_a_rename_a_merge_and_a_split(checks, taught):
    merged = taught.model.rename(1, "Both").merge(["both", NAMES[1]])
    had = [bool({1, 2} & {*ids}) for ids in taught.labels]
    assert [1 in ids for ids in merged.assign(TEXTS).labels] == had
    split = merged.split("Both", TEXTS)
    parts = {theme.id for theme in split.themes} - {theme.id for theme in taught.themes}
    assert [bool(parts & {*ids}) for ids in split.assign(TEXTS).labels] == had

    result = split.correct({"We saw a heron": [min(parts)]}).assign([*TEXTS, "We saw a heron"])
    assert_valid(result, len(TEXTS) + 1)
    now = [bool(parts & {*ids}) for ids in result.labels[:-1]]
    assert np.mean(np.equal(now, had)) > 0.95 and result.labels[-1] == (min(parts),)
    assert all(now[row] == had[row] for row, text in enumerate(TEXTS) if text in checks)


def test_discovered_themes_learn_a_border_that_they_did_not_have():
    found = pt.find_themes(SHORT, 4)
    staff, refund = (found.labels[SHORT_SUBJECTS.index(s)][0] for s in ("staff", "refund"))
    wanted = [
        [refund] if "ignored" in t else ids for t, ids in zip(SHORT, found.labels, strict=True)
    ]
    checks = {SHORT[row]: wanted[row] for row in found.to_check(100)}
    result = found.model.correct(checks).assign(["A new cashier ignored me", "The staff shouted"])
    assert result.labels == ((refund,), (staff,))


@pytest.mark.parametrize("documents", [False, True])
def test_it_learns_in_another_language_and_on_documents(documents):
    texts = articles(40)[0] if documents else GERMAN
    found = (pt.cluster_documents if documents else pt.find_themes)(texts, 2)
    swapped = [[3 - id for id in ids] for ids in found.labels]
    checks = {texts[row]: swapped[row] for row in range(len(texts)) if row % 5}
    result = found.model.correct(checks).assign(texts)
    assert_valid(result, len(texts))
    moved = (result.memberships - found.memberships).toarray()[::5]
    towards = [moved[n, ids[0] - 1] for n, ids in enumerate(swapped[::5]) if len(ids) == 1]
    assert np.mean(towards) > 0.1


def test_words_always_or_never_give_a_code_and_a_check_overrules_them():
    book = {"Battery": {"always": ["power bank", "recharg*", "电池"], "never": "car, C++"}}
    model = pt.find_themes(SHORT, codebook=book, only_codes=True).model
    texts = [
        "A POWER\nbank",
        "Recharging!",
        "这个电池",
        "My car battery died",
        "c++ battery",
        "Cart battery died",
        "We saw herons",
    ]
    result = model.assign(texts)
    assert_valid(result, len(texts))
    assert [bool(ids) for ids in result.labels] == [True, True, True, False, False, True, False]
    assert "这个电池"[slice(*result.evidence(2)[0][1:3])] in ("电池", "这个电池")
    assert model.correct({texts[3]: ["battery"], texts[0]: []}).assign(texts).labels[:4:3] == (
        (),
        (1,),
    )


def test_counter_examples_narrow_a_code_and_deleting_them_undoes_that():
    broad = pt.find_themes(SHORT, codebook=["Rude staff", "Battery"], only_codes=True)
    ignored = sorted({text for text in SHORT if "ignored" in text})
    narrow = edited(broad, **{"Rude staff": {"counter_examples": tuple(ignored[::2])}})
    lost = {t for t, a, b in zip(SHORT, broad.labels, narrow.labels, strict=True) if a != b}
    assert {*ignored[::2]} < lost <= {*ignored}
    assert_same_coding(broad, edited(narrow, **{"Rude staff": {"counter_examples": ()}}))


def test_deleting_a_codes_examples_undoes_them():
    named = pt.find_themes(SHORT, codebook=["Rude staff"], only_codes=True)
    refunds = tuple(t for t, s in zip(SHORT, SHORT_SUBJECTS, strict=True) if s == "refund")[:4]
    wide = edited(named, **{"Rude staff": {"examples": refunds}})
    assert wide.themes[0].count > named.themes[0].count + 15
    assert_same_coding(named, edited(wide, **{"Rude staff": {"examples": ()}}))


def test_an_added_code_takes_its_subject_and_leaves_the_themes_alone(hotel, answers):
    result = edited(hotel, Entry("Swimming pool", ("The pool was cold",)))
    assert result.themes[-1].count <= 1  # no answer has a pool, and one has a river
    assert (result.memberships[:, :-1] != hotel.memberships).nnz == 0
    assert result.themes[-1].id in result.model.assign(["A lovely pool for swimming"]).labels[0]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_data_frame_is_a_codebook(frame):
    columns = {"Code": ["1", "Staff"], "Examples": [["My battery died", "No charge"], None]}
    book = {"1": ["My battery died", "No charge"], "Staff": []}
    assert_same_coding(*(pt.find_themes(SHORT, codebook=b) for b in (frame(columns), book)))


def test_bad_teaching_names_the_cause(draft):
    with pytest.raises(pt.InputError, match="No theme is called 'herons'"):
        draft.model.correct({"a text": ["herons"]})
    with pytest.raises(pt.InputError, match="twice with different themes"):
        draft.model.correct({"a text": [1], "a  text": [2]})
    with pytest.raises(pt.InputError, match="up to 20,000"):
        draft.model.correct({f"text {n}": [] for n in range(20_001)})
    with pytest.raises(pt.InputError, match="give them with codebook"):
        pt.find_themes(SHORT, only_codes=True)
    with pytest.raises(pt.InputError, match="the key 'allways'"):
        pt.find_themes(SHORT, codebook={"Staff": {"allways": "staff"}})


@given(st.integers(0, 1000), st.sampled_from([3, 30]))
def test_held_out_scores_are_those_of_a_regression_without_the_text(seed, width):
    rng, sizes = np.random.default_rng(seed), np.array([1, 3, 2, 1, 2, 3])
    vectors, targets = rng.normal(size=(12, width)), rng.random((12, 2))
    inputs = Inputs(vectors, np.zeros((12, 0)), [np.zeros((12, 2))])
    _, held_out = Regression(inputs, sizes, np.ones((12, 2), bool), 2).fit(targets, np.zeros(1))
    # The means are those of all rows, taken as if there were five more of zeros.
    table, left = vectors - vectors.sum(axis=0) / 17, targets - targets.sum(axis=0) / 17
    for text in range(len(sizes)):
        out = np.repeat(np.arange(6), sizes) == text
        slopes = np.linalg.solve(
            table[~out].T @ table[~out] + 2 * np.eye(width), table[~out].T @ left[~out]
        )
        assert np.allclose(held_out[out], table[out] @ slopes + (targets - left)[out])


@given(st.integers(0, 1000))
def test_logistic_regression_is_scikit_learns(seed):
    inputs, labels = np.random.default_rng(seed).normal(size=(40, 3)), np.arange(40) % 3 == 0
    wanted = LogisticRegression(alpha=2, fit_intercept=False).fit(inputs, labels).coef_[0]
    assert np.allclose(
        logistic(inputs, labels * 1.0, np.zeros(3), np.full(3, 2.0)), wanted, atol=0.01
    )


@given(st.lists(st.lists(st.integers(0, 9), max_size=5), max_size=8))
def test_group_max_takes_each_runs_highest_values(groups):
    table = np.random.default_rng(0).normal(size=(10, 3))
    rows, sizes = (np.array(values, int) for values in (sum(groups, []), [*map(len, groups)]))  # noqa: RUF017
    wanted = [table[group].max(axis=0) if group else np.zeros(3) for group in groups]
    assert np.array_equal(group_max(table, rows, sizes), np.reshape(wanted, (-1, 3)))
