"""Corpora whose subjects run into each other: cues count, and a rare subject stays apart."""

import random

import numpy as np
import pytest
from corpora import assert_same_coding, assert_valid, complaints, entangled
from scipy.sparse import csr_array

import polytheme as pt
from polytheme.clustering.cues import learn_cues
from polytheme.settings import Settings

TEXTS, SUBJECTS = entangled()
BOTH = "The waiter who poured the wine"


@pytest.fixture(scope="module")
def found():
    return pt.find_themes(TEXTS, 6)


def id_of(result, word):
    return next(
        theme.id for theme in result.themes if word in [*theme.objects[:2], theme.name.lower()]
    )


def test_cues_agree_better_with_the_subjects(found, use_settings):
    assert_valid(found, len(TEXTS))
    use_settings(least_blur=2)
    plain = pt.find_themes(TEXTS, 6)
    with_them, without = (pt.metrics.kappa(SUBJECTS, fit.labels) for fit in (found, plain))
    assert with_them > without + 0.05


def test_a_second_subject_in_a_statement_has_its_word_as_evidence(found):
    result = found.model.assign([f"😀 {BOTH}"])
    assert set(result.labels[0]) == {id_of(found, "waiter"), id_of(found, "wine")}
    shown = {result.texts[0][start:end] for _, start, end, _ in result.evidence(0)}
    assert shown & {"waiter", "wine"}


def test_the_scores_of_one_statement_still_sum_to_at_most_one(found):
    for row in range(len(TEXTS)):
        sums = {}
        for _, start, end, score in found.evidence(row):
            sums[start, end] = sums.get((start, end), 0) + score
        assert max(sums.values(), default=0) <= 1.005


def test_distinct_subjects_get_no_cues():
    assert not pt.find_themes(complaints(400)[0]).codeframe.coder.layers[0].cues


def test_order_batches_and_saving_change_nothing(found, tmp_path):
    order = random.Random(0).sample(range(len(TEXTS)), len(TEXTS))
    assert_same_coding(found, pt.find_themes([TEXTS[n] for n in order], 6), order)
    found.model.save(tmp_path / "model")
    model = pt.load(tmp_path / "model")
    for rows in (slice(0, 1), slice(1, 40), slice(None)):
        assert_same_coding(found, model.assign(TEXTS[rows]), rows)


def test_a_word_of_one_text_is_no_cue():
    cues = pt.find_themes([*TEXTS, "The sommelier and the wine"], 6).codeframe.coder.layers[0].cues
    assert "wine" in cues
    assert "sommelier" not in cues


def test_the_parts_of_a_split_theme_share_out_the_rows_that_cues_gave_it(found):
    whole = id_of(found, "waiter")
    after = found.model.split(whole, TEXTS).assign(TEXTS)
    parts = {theme.id for theme in after.themes} - {theme.id for theme in found.themes}
    assert [bool(parts & {*ids}) for ids in after.labels] == [whole in ids for ids in found.labels]


def test_a_correction_of_a_cue_reaches_texts_like_it(found):
    row, cue = next(
        (row, item)
        for row in range(len(TEXTS))
        for item in found.evidence(row)[1:]
        if " " not in TEXTS[row][item.start : item.end]
    )
    alike, wanted = [f"{TEXTS[row]}!"], set(found.labels[row]) - {cue.theme}
    assert cue.theme in found.model.assign(alike).labels[0]
    assert set(found.model.correct({TEXTS[row]: wanted}).assign(alike).labels[0]) == wanted


def test_a_users_codes_get_cues_too():
    result = pt.find_themes(TEXTS, 3, codebook=["waiters", "wine", "music"])
    assert set(result.model.assign([BOTH]).labels[0]) == {1, 2}


def test_a_few_texts_on_another_subject_are_not_swept_into_a_theme():
    wasps = [f"Wasps built a nest in {place}" for place in ("the loft", "our shed", "a wall")]
    result = pt.find_themes([*entangled(1100)[0], *wasps], 4)
    assert result.labels[-3:] == ((), (), ())
    assert result.status.count("uncoded") < 110


def test_a_small_tight_subject_becomes_a_theme():
    places = ["the wine cellar", "the music room", "the dessert cart", "the menu board", "a wall"]
    wasps = [f"{who} built a nest in {place}" for who in ("Wasps", "Hornets") for place in places]
    result = pt.find_themes([*entangled(1100)[0], *wasps])
    shared = set.intersection(*map(set, result.labels[-10:]))
    assert [theme.count for theme in result.themes if theme.id in shared] == [10]


def test_a_common_word_is_no_cue_for_a_rare_subject_that_happens_to_use_it():
    """Two clusters along two axes. The second's only common word points along a third."""
    axes, uses = np.eye(3, dtype=np.float32), csr_array(np.eye(2, dtype=np.float32)[[0, 0, 1, 1]])
    table = learn_cues(axes[[0, 2]], uses, axes[[0, 0, 1, 1]], uses.toarray(), 1, Settings())
    assert table[0, 0] > 0.5
    assert not table[1].any()
