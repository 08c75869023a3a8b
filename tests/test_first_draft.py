"""The first codeframe: one neutral name for each subject, general remarks apart, and nets."""

import itertools
import random

import numpy as np
import pytest
from corpora import TOPICS, UNRELATED, assert_same_coding, assert_valid, names_of

import polytheme as pt
from polytheme.clustering.same_subject import link
from polytheme.findings import study
from polytheme.output.terminal import listing, model_listing
from polytheme.subjects.catalogue import Subject, Usage, name_for, root

GENERAL = [
    *("Great hotel", "Loved it", "Awful place", "A wonderful hotel, would recommend"),
    *("Never again", "Best hotel ever", "Very disappointed", "Five stars", "Everything was fine"),
]
MORE = {
    "pool": ["The pool was freezing", "Lovely swimming pool", "The pool was shut all week"],
    "price": ["Far too expensive", "Good value for money", "The price was fair", "Overpriced"],
    "lift": ["The lift was broken", "The lift is very slow", "We got stuck in the lift"],
    "view": ["Stunning sea view", "The view was of a brick wall", "Great views from the window"],
    "smell": ["It smelled of smoke", "A horrible smell of drains", "The smell was awful"],
    "coffee": ["The coffee was weak", "Excellent coffee", "The coffee tasted burnt"],
}


@pytest.fixture(scope="module")
def wide(answers):
    more = [f"{text}{end}" for texts in MORE.values() for text in texts for end in (".", " too!")]
    return pt.find_themes([*answers, *more, *GENERAL])


def test_general_remarks_have_one_theme_which_comes_last(wide):
    assert_valid(wide, len(wide.texts))
    *subjects, general = wide.themes
    assert general.general and not any(theme.general for theme in subjects)
    assert set(wide.labels[-len(GENERAL) :]) == {(general.id,)}
    assert all(general.id not in net.themes for net in wide.nets)
    assert "\n\n" in listing(study(wide, question="q"), 100).split(subjects[-1].name, 1)[1]


def test_praise_beside_a_subject_is_no_general_remark(wide):
    result = wide.model.assign(["Great. The breakfast had fresh fruit and very good pastries."])
    assert names_of(result, 0) == "breakfast"


def test_general_remarks_stand_apart_beside_a_users_codes(answers):
    result = pt.find_themes([*answers, *GENERAL], codebook=["Breakfast", "Parking"])
    assert result.themes[-1].general
    assert result.labels[-len(GENERAL) :].count((result.themes[-1].id,)) >= len(GENERAL) - 1


def test_names_are_neutral(wide):
    loaded = {"great", "comfortable", "friendly", "dirty", "slow", "noisy", "expensive", "good"}
    assert all(loaded.isdisjoint(theme.name.lower().split()) for theme in wide.themes)


def test_synonyms_and_peoples_names_make_no_themes_of_their_own(answers):
    words, people = ["friendly", "polite", "caring", "kind"], ["Sarah", "Dave", "Priya"]
    forms = ["Very {}", "{} staff", "Everyone was so {}", "Always {}", "They are {}"]
    texts = [form.format(word) for word in words for form in forms]
    texts += [f"{who} was {word}" for who in people for word in words]
    result = pt.find_themes([*texts, *answers])
    assert {names_of(result, row) for row in range(len(texts))} == {"staff attitude"}


def test_a_long_list_gets_nets_which_stand_above_their_themes(wide, hotel, tmp_path):
    assert len(wide.themes) > 13 and len(wide.nets) >= 2 and not hotel.nets
    names = [item.name.casefold() for item in (*wide.nets, *wide.themes)]
    assert len(names) == len({*names})
    wide.model.save(tmp_path / "model")
    assert pt.load(tmp_path / "model").nets == wide.nets
    by_id = {theme.id: theme.name for theme in wide.themes}
    for text in (
        listing(study(wide, question="q", nets=wide.nets), 99),
        model_listing(wide.codeframe, 99),
    ):
        for net in wide.nets:
            assert all(
                text.index(f"  {net.name}\n") < text.index(f"    {by_id[id]}\n")
                for id in net.themes
            )


@pytest.mark.parametrize("most", [1, 2])
def test_nets_find_a_few_broad_subjects_even_if_texts_join_them(most):
    rng, texts, topics = random.Random(0), [], []
    starts = ["", "Yesterday: ", "Note that ", "I read that ", "Apparently ", "In short, "]
    for _ in range(500):
        topics.append(rng.sample([*TOPICS], rng.randint(1, most)))
        texts.append(" ".join(rng.choice(starts) + rng.choice(TOPICS[t]) for t in topics[-1]))
    result = pt.find_themes(texts)
    net_of = {id: net.name for net in result.nets for id in net.themes}
    nets = [{net_of.get(id, str(id)) for id in labels} for labels in result.labels]
    assert len(result.themes) > 12 and pt.metrics.kappa(topics, nets) > 0.6


def test_one_word_answers_keep_their_own_themes():
    counts = {"speed": 100, "design": 70, "support": 40, "delivery": 20}
    result = pt.find_themes([word for word, count in counts.items() for _ in range(count)])
    assert {theme.name.lower(): theme.count for theme in result.themes} == counts


def test_one_very_long_answer_leaves_the_others_themes_alone(hotel, answers):
    sentences = [*UNRELATED, *itertools.chain(*TOPICS.values())]
    essay = " ".join(
        f"{a[:-1]} and {b.lower()}" for a, b in itertools.permutations(sentences[::2], 2)
    )
    result = pt.find_themes([*answers, essay])
    assert pt.metrics.kappa(hotel.labels, result.labels[:-1]) == pytest.approx(1)


def test_thousands_of_copies_pull_in_nothing_unrelated(answers):
    result = pt.find_themes([*answers, *["The app keeps crashing"] * 2000])
    assert result.themes[0].count == 2000 and len(result.themes) >= 9


def test_a_long_text_needs_surer_statements(wide, use_settings):
    rambling = " ".join(itertools.chain(UNRELATED, *TOPICS.values()))
    text = f"{rambling} The breakfast was cold."
    assert "breakfast" in names_of(wide.model.assign([text]), 0)
    use_settings(crowding=0)
    loose = pt.find_themes(wide.texts).model.assign([text])
    assert wide.model.assign([text]).memberships.sum() < loose.memberships.sum()


def test_summaries_and_mining_name_the_same_subjects(hotel, answers):
    names, summary = {theme.name for theme in hotel.themes}, pt.summarize(answers)
    assert (
        len(names & {theme.name for theme in summary.covered + summary.omitted}) >= len(names) - 1
    )
    mined = pt.mine("breakfast and parking", answers)
    assert {"Breakfast", "Parking"} <= {lead.name for lead in mined.related + mined.novel}


def test_feedback_is_coded_alike_in_any_batch_and_after_saving(wide, tmp_path):
    wide.model.save(tmp_path / "model")
    for rows in (slice(0, 1), slice(1, 8), slice(None)):
        again = pt.load(tmp_path / "model").assign(wide.texts[rows])
        assert_same_coding(wide, again, rows)
        assert again.sentiment(0) == wide.sentiment(rows.start or 0)


@pytest.mark.parametrize(
    ("said", "name"),
    [
        (["size fit", "size"], "Size and fit"),
        (["size", "small"], "Size"),
        (["sleeves", "sleeves", "small"], "Sleeves"),
        (["small", "tight"], "Size and fit"),
    ],
)
def test_a_common_name_keeps_only_what_the_answers_bear_out(said, name):
    subject = Subject("Design", "Size and fit", frozenset(), ("Van size", "Sleeves"))
    roots = [{*map(root, words.split())} for words in said]
    assert name_for(subject, Usage(roots, np.full(len(said), 1 / len(said)), {})) == name


def test_groups_are_linked_by_their_mean_cosine():
    means = np.array([[1, 0], [0.9, 0.44], [0.44, 0.9], [-1, 0]], np.float32)
    assert [groups.max() + 1 for groups in link(means, np.ones(4), (0.95, 0.85, 0.5))] == [4, 3, 2]
