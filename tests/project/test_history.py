"""The Python interface of a project, and undoing."""

from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import pytest
from commands import read_csv
from hypothesis import given
from hypothesis import strategies as st

import polytheme as pt
from polytheme.project.stored_input import restore_input, store_input
from polytheme.reading.inputs import Input, Origin
from polytheme.reading.packed import Packed
from polytheme.reading.table import Table

pytestmark = pytest.mark.usefixtures("scratch")
TEXT = "Parking is far too expensive."


@pytest.fixture(params=[False, True], ids=["from disk", "in memory"])
def question(scratch, request):
    return pt.Project("out", in_memory=request.param).find_themes("examples/hotel.csv")[0]


def seen(question):
    result = question.result
    themes = [(theme.id, theme.name, theme.count) for theme in result.themes]
    return themes, result.nets, result.labels, [*map(result.sentiment, range(len(result.texts)))]


def test_every_edit_is_kept_undone_and_redone(question):
    edits = [
        lambda: question.rename("Wifi", "Internet"),
        lambda: question.check({TEXT: ["Parking", "Internet"]}),
        lambda: question.correct_sentiment({TEXT: {"Internet": "positive"}}),
        lambda: question.merge(["Beds", "Bathrooms"], "Room"),
        lambda: question.group(["Room", "Internet"], "Stay"),
        lambda: question.split("Room"),
        lambda: question.add("Cost", always=["expensive", "overpriced"]),
        lambda: question.define("Cost", never=["breakfast"]),
        lambda: question.split("Internet", "tone"),
        lambda: question.drop("Location"),
    ]
    states = [seen(question)]
    for edit in edits:
        edit()
        states.append(seen(question))
        assert states[-1] != states[-2]
    names = {theme.id: theme.name for theme in question.result.themes}
    assert {names[id] for id in question.result.labels[2]} == {
        "Parking",
        "Internet: praise",
        "Cost",
    }
    for state in states[-2::-1]:
        question.undo()
        assert seen(pt.Project("out").questions[0]) == seen(question) == state
    with pytest.raises(pt.InputError, match="nothing to undo"):
        question.undo()
    for state in states[1:]:
        question.redo()
        assert seen(question) == state


def test_a_preview_changes_nothing_and_is_what_the_split_gives(question):
    before, preview = seen(question), question.preview_split("Breakfast")
    assert seen(question) == before and len(question.history) == 1
    question.split("Breakfast")
    assert question.result.labels == preview.labels


def test_an_id_is_not_given_again_after_an_undo_and_a_new_edit_ends_redoing(question):
    question.add("Pool")
    question.undo()
    question.add("Lifts")
    assert question.result.themes[-1].id == 11
    with pytest.raises(pt.InputError, match="nothing to redo"):
        question.redo()
    assert [(step.summary[0], step.undone) for step in question.history[1:]] == [
        ('Added "Pool"', True),
        ('Added "Lifts"', False),
    ]


def test_an_edit_that_fails_leaves_no_step(question):
    question.add("Herons")
    for edit in (
        lambda: question.rename("Wifi", " parking "),
        lambda: question.add("wifi"),
        lambda: question.merge(["Wifi"]),
        lambda: question.split("Herons"),
        lambda: question.define("Wifi", colour="red"),
        lambda: question.check({TEXT: ["Nonesuch"]}),
        lambda: question.check({}),
    ):
        with pytest.raises(pt.InputError):
            edit()
    assert len(question.history) == 2


def test_two_programs_see_each_others_edits_and_export_needs_no_input(question):
    Path("examples/hotel.csv").unlink()
    other = pt.Project("out")
    other.questions[0].rename("Wifi", "Internet")
    question.merge(["Internet", "Parking"])
    other.export()
    header, *rows = read_csv("out/coded.csv")
    assert rows[2][:4] == ["003", TEXT, "coded", "Internet"] and "Parking" not in header
    assert pt.load("out/themes.polytheme").themes == question.model.themes


def test_opening_a_folder_that_is_no_project_makes_nothing():
    assert pt.Project("nowhere").questions == [] and not Path("nowhere").exists()


CELLS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False),
    st.text(st.characters()),
    st.sampled_from([date(2026, 1, 3), datetime(2026, 1, 3, 4, tzinfo=UTC), time(4, 5, 6, 7)]),
    st.timedeltas(timedelta(days=-9), timedelta(days=9)),
    st.lists(st.text(), max_size=2),
)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1))
def test_the_stored_input_has_every_cell_with_its_type(rows):
    table = Table("in", ["a", "b"], Packed(rows))
    again = restore_input(store_input(Input(table, [0], [Origin("in", "", None)], [])).parts)
    assert [[(type(c), c) for c in row] for row in again.table.rows()] == [
        [(type(c), c) for c in row] for row in rows
    ]
