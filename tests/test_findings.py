from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse import csr_array
from synthetic import from_marks, make_result, stay

from polytheme import InputError
from polytheme.findings import Column, Earlier, study, wording
from polytheme.findings.estimates import mean_gaps, plain_shares, share_gaps, shares, tally
from polytheme.model.theme import Net

START = date(2025, 1, 1)


def days(offsets):
    return Column("day", [START + timedelta(int(n)) for n in offsets])


def plain(count, base):
    return plain_shares(np.array([float(count)]), base)


@pytest.mark.parametrize(("count", "base"), [(0, 20), (1, 29), (81, 263), (12, 12)])
def test_an_unweighted_interval_is_wilsons(count, base):
    share = plain(count, base)
    expected = stats.binomtest(count, base).proportion_ci(method="wilson")
    assert (share.low.item(), share.high.item()) == pytest.approx(expected)


def test_two_shares_are_compared_by_a_corrected_g_test():
    gap = share_gaps(plain(56, 70), plain(48, 80))
    expected = stats.chi2_contingency([[56, 14], [48, 32]], lambda_="log-likelihood")
    assert gap.p.item() == pytest.approx(expected.pvalue)
    assert (gap.low.item(), gap.high.item()) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_means_are_compared_as_by_welch_but_no_more_boldly():
    rng = np.random.default_rng(0)
    has = np.arange(400) < 150
    scores = rng.normal(has * 0.3)
    gap = mean_gaps(csr_array(has[:, None] * 1.0), np.ones(400), scores)
    welch = stats.ttest_ind(scores[has], scores[~has], equal_var=False)
    assert (gap.low.item(), gap.high.item()) == pytest.approx(welch.confidence_interval(), abs=0.01)
    assert welch.pvalue <= gap.p.item() < 2 * welch.pvalue


def test_shares_are_of_answers_and_a_net_counts_a_row_once():
    studied = study(stay(), question="q", nets=[Net("either", (4, 7, 99), 0)])
    assert [(s.name, s.rows, s.share.value) for s in studied.subjects] == [
        ("breakfast", 2, 0.5),
        ("wifi", 2, 0.5),
        ("parking", 0, 0),
        ("either", 3, 0.75),
    ]
    assert (studied.base, dict(studied.together), studied.tests) == (4, {(4, 7): 1}, 0)


def test_weights_change_shares_and_a_row_without_one_is_in_no_base():
    studied = study(stay(), question="q", weight=Column("w", [3, 1, 0, None, 50, 50]))
    assert [(s.rows, s.share.base) for s in studied.themes] == [(2, 2), (2, 2), (0, 2)]
    assert [s.share.value for s in studied.themes] == pytest.approx([0.75, 1, 0])
    assert studied.weighting == ("w", pytest.approx(16 / 10), 2)
    assert "leaves out 2 whose weight is 0 or missing" in wording.weights_note(studied)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -2, 1, 1, 1, 1], "row 2 of 'w' is -2"),
        ([1, 1, float("inf"), 1, 1, 1], "row 3 of 'w' is inf"),
        ([0, None, 0, 0, 1, 1], "No answer has a weight above 0"),
        ([1, 1], "2 values for 6 rows"),
    ],
)
def test_unusable_weights_name_the_cause(weights, message):
    with pytest.raises(InputError, match=message):
        study(stay(), question="q", weight=Column("w", weights))


def test_missing_values_are_counted_and_left_out():
    studied = study(
        stay(),
        question="q",
        groups=[Column("g", ["a", " a ", None, "b", "c", "c"])],
        date=Column("d", [None] * 6),
        score=Column("s", [5, 1, float("nan"), 3, 9, 9]),
    )
    group, dated = studied.breakdowns
    assert [(s.name, s.base, s.shares[0].value) for s in group.segments] == [
        ("a", 2, 0.5),
        ("b", 1, 0),
    ]
    assert (group.missing, dated.missing, dated.segments) == (1, 4, ())
    assert studied.rating[:4] == ("s", 3, 3, 1)
    assert [c.gap[:4] for c in studied.rating.comparisons] == [(5, 1, 2, 2), (3, 2, 3, 1)]
    assert wording.tests_note(studied).startswith("Nothing could be compared")


def test_segments_past_the_limit_are_pooled():
    result = from_marks(np.ones((700, 1), bool))
    studied = study(result, question="q", groups=[Column("id", list(map(str, range(700))))])
    segments = studied.breakdowns[0].segments
    assert (len(segments), *segments[-1][:2]) == (500, "(201 smaller segments)", 201)


@pytest.mark.parametrize(
    ("span", "rows", "period", "first"),
    [
        (1, 100, "day", "1 Jan 2025"),
        (10, 1000, "day", "1 Jan 2025"),
        (90, 1000, "week", "week of 30 Dec 2024"),
        (365, 1000, "month", "Jan 2025"),
        (365, 130, "quarter", "Q1 2025"),
        (365, 40, "quarter", "Q1 2025"),
        (3650, 1000, "year", "2025"),
    ],
)
def test_the_period_suits_the_dates(span, rows, period, first):
    result = from_marks(np.ones((rows, 1), bool))
    (breakdown,) = study(result, question="q", date=days(np.arange(rows) * span // rows)).breakdowns
    assert (breakdown.period, breakdown.segments[0].name) == (period, first)
    assert sum(segment.base for segment in breakdown.segments) == rows


def test_times_of_day_fall_in_their_day():
    stamps = [datetime(2025, 1, 1 + n % 2, n) for n in range(6)]
    (breakdown,) = study(stay(), question="q", date=Column("d", stamps)).breakdowns
    assert [segment[:2] for segment in breakdown.segments] == [("1 Jan 2025", 2), ("2 Jan 2025", 2)]


@pytest.mark.parametrize(("rows", "spread"), [(80, 0), (1000, 0), (1000, 1.2)])
def test_shuffled_columns_give_almost_no_findings(rows, spread):
    rng = np.random.default_rng(rows)
    result = from_marks(rng.random((rows, 16)) < np.geomspace(0.5, 0.005, 16))
    regions = rng.zipf(1.6, rows).clip(max=12).astype(str)
    stars = rng.choice([1, 2, 3, 4, 5], rows, p=[0.05, 0.02, 0.03, 0.1, 0.8])
    runs = [
        study(
            result,
            question="q",
            groups=[Column("region", rng.permutation(regions).tolist())],
            date=days(rng.integers(365, size=rows)),
            score=Column("stars", rng.permutation(stars).tolist()),
            weight=Column("w", rng.lognormal(0, spread, rows).tolist()),
        )
        for _ in range(60)
    ]
    assert min(run.tests for run in runs) > 50
    assert sum(bool(run.findings) for run in runs) <= 2


def test_planted_effects_are_found_and_nothing_else():
    rng = np.random.default_rng(0)
    region, day = rng.choice(list("NESW"), 3000), rng.integers(365, size=3000)
    chances = np.full((3000, 8), 0.15)
    chances[:, 0] += 0.15 * (region == "N")
    chances[:, 1] += 0.2 * day / 365
    chances[:, 2] += 0.25 * ((day >= 59) & (day < 90))
    marks = rng.random(chances.shape) < chances
    studied = study(
        from_marks(marks),
        question="q",
        groups=[Column("region", region.tolist())],
        date=days(day),
        score=Column("stars", rng.normal(4 - 0.4 * marks[:, 3]).tolist()),
        weight=Column("w", rng.lognormal(0, 0.4, 3000).tolist()),
        earlier=Earlier(dict(enumerate(marks.sum(axis=0).tolist(), 1)) | {5: 800}, 3000),
    )
    assert sorted(map(wording.claim, studied.headlines)) == [
        '"theme 1" comes up more where region is N',
        '"theme 2" has risen over time',
        '"theme 3" came up more in Mar 2025',
        '"theme 4" goes with lower stars',
        '"theme 5" has fallen since the earlier wave',
    ]


def test_two_segments_are_one_test():
    marks = np.arange(200)[:, None] < 60
    studied = study(from_marks(marks), question="q", groups=[Column("g", ["b"] * 80 + ["a"] * 120)])
    assert (studied.tests, [finding.part for finding in studied.findings]) == (1, ["b"])
    assert wording.support(studied, studied.findings[0]).startswith(
        "75.0% of 80 answers, against 0.0% of 120 others"
    )


def test_one_heavy_answer_is_no_finding():
    studied = study(
        from_marks(np.arange(2000)[:, None] == 0),
        question="q",
        groups=[Column("g", ["a"] * 100 + ["b"] * 1900)],
        weight=Column("w", [10] + [1] * 1999),
    )
    assert (studied.tests, studied.findings) == (1, ())


def test_a_wave_counted_on_rows_is_compared_on_rows():
    studied = study(stay(), question="q", earlier=Earlier({4: 5, 99: 1}, 10, rows=True))
    assert [move.gap[:4] for move in studied.moves] == [(pytest.approx(2 / 6), 6, 0.5, 10)]
    assert wording.wave_noun(studied) == "row"


@pytest.mark.parametrize("spread", [0, 0.8])
def test_intervals_cover_the_truth(spread):
    rng = np.random.default_rng(1)
    truth, covered = np.array([0.04, 0.2, 0.5]), []
    for _ in range(400):
        marks = csr_array((rng.random((300, 3)) < truth) * 1.0)
        weights, halves = rng.lognormal(0, spread, 300), np.arange(300) % 2
        sums = tally(marks, weights, halves, 2)
        a, b = shares(sums[:, :, 0]), shares(sums[:, :, 1])
        gap, mean = share_gaps(a, b), mean_gaps(marks, weights, rng.normal(marks @ [0, 0.5, 0]))
        cases = (a, truth), (gap, 0), (mean, np.array([0, 0.5, 0]))
        covered.append(
            [(estimate.low <= true) & (true <= estimate.high) for estimate, true in cases]
        )
    assert 0.93 <= np.mean(covered, axis=0).min() <= np.mean(covered) <= 0.98


ROW = st.tuples(
    st.lists(st.booleans(), min_size=2, max_size=2),
    st.sampled_from(["a", "b", "c", None]),
    st.none() | st.dates(),
    st.none() | st.floats(-1e9, 1e9),
    st.floats(1e-6, 1e6),
)


@given(st.lists(ROW, min_size=1, max_size=30))
def test_figures_are_in_range_and_ignore_the_scale_of_weights(rows):
    marks, groups, dates, scores, weights = zip(*rows, strict=True)
    columns = {"groups": [Column("g", groups)], "date": Column("d", dates)}
    studied, scaled = (
        study(
            from_marks(np.array(marks)),
            question="q",
            score=Column("s", scores),
            weight=Column("w", [weight * scale for weight in weights]),
            **columns,
        )
        for scale in (1, 1024)
    )
    assert studied.breakdowns == scaled.breakdowns
    for breakdown in studied.breakdowns:
        assert sum(segment.base for segment in breakdown.segments) + breakdown.missing == len(rows)
        for segment in breakdown.segments:
            assert all(0 <= s.low <= s.value <= s.high <= 1 for s in segment.shares)
    assert all(c.gap.low <= c.gap.high and 0 <= c.gap.p <= 1 for c in studied.rating.comparisons)


def test_no_rows_is_a_study_too():
    empty = Column("x", [])
    studied = study(
        make_result({}, []), question="q", groups=[empty], date=empty, score=empty, weight=empty
    )
    assert (studied.base, studied.subjects, studied.findings) == (0, (), ())


def test_overlapping_segments_are_each_compared_with_those_outside_them():
    groups = [("App", "Web")] * 40 + ["Web"] * 60 + ["App"] * 100 + [None] * 5
    marks = np.array([[n < 80] for n in range(205)])
    studied = study(from_marks(marks), question="q", groups=[Column("channel", groups)])
    (breakdown,) = studied.breakdowns
    assert [(s.name, s.base, s.shares[0].mentions) for s in breakdown.segments] == [
        ("App", 140, 40),
        ("Web", 100, 80),
    ]
    assert (breakdown.missing, breakdown.overlaps, studied.tests) == (5, True, 2)
    assert {finding.part: finding.gap[:4] for finding in studied.findings} == {
        "Web": (0.8, 100, 0, 100),
        "App": (40 / 140, 140, 40 / 60, 60),
    }
