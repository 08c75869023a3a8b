import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from commands import run, run_json, write_csv
from corpora import GERMAN, articles
from hypothesis import given, settings
from hypothesis import strategies as st

import polytheme as pt

FIXTURES = Path(__file__).parent / "fixtures"
TEXTS, TOPICS = articles(9)


def built(texts, path=None):
    index = pt.ConceptIndex(path)
    index.extend(texts.values(), texts)
    return index


def scores(matches):
    return [(match.id, match.score, match.concepts) for match in matches]


def test_add_returns_earlier_documents_with_their_concepts_and_shares():
    index = pt.ConceptIndex()
    assert index.add("Engineers built strong artificial muscles.", "old") == []
    index.add("The bakery sells bread.", 7)
    text = "Artificial muscles lift loads that weigh tons."
    searched, (match,) = index.search(text), index.add(text, "new")
    assert scores(searched) == scores([match])
    assert (match.id, match.score) == ("old", pytest.approx(index.similarity("old", "new")))
    pairs = {(pair.concept, pair.matched): pair for pair in match.concepts}
    assert pairs["muscle", "muscle"].ctf == 1
    assert ("artificial muscle", "strong artificial muscle") in pairs
    assert sum(pair.share for pair in match.concepts) == pytest.approx(1)
    assert list(index) == ["old", 7, "new"] and 7 in index and "7" not in index


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 3), st.none() | st.sampled_from(TEXTS)), max_size=8))
def test_any_adds_replacements_and_removals_equal_building_at_once(steps):
    index, held = pt.ConceptIndex(), {}
    for id, text in steps:
        if text is not None:
            assert id not in [match.id for match in index.add(text, id)]
            held[id] = text
        elif held.pop(id, None):
            index.remove(id)
    assert len(index) == len(held)
    assert scores(index.search(TEXTS[0])) == scores(built(held).search(TEXTS[0]))


def test_close_words_match_only_on_request():
    for near, found in ((None, []), (0.5, [("physician", "doctor")])):
        index = pt.ConceptIndex(near=near)
        index.add("A doctor arrived.", 1)
        assert [pair[:2] for m in index.search("The physician") for pair in m.concepts] == found


def test_empty_verbless_and_long_documents():
    index = built({"empty": "", "none": None, "verbless": "Fresh yeast, soft buns"})
    assert index.search("") == []
    long = " ".join(f"{text} It was day {n}." for n, text in enumerate(TEXTS * 100))
    assert [match.id for match in index.add(long, "long")] == ["verbless"]


def test_another_language_is_matched_by_its_words_and_says_so():
    with pytest.warns(pt.LanguageWarning, match="English parser"):
        index = built(dict(enumerate(GERMAN[:8])))
        best = index.search("Wir haben beim Frühstück leider keinen Kaffee bekommen")[0]
    assert best.id == 2 and all(" " not in pair.concept for pair in best.concepts)


def test_a_removed_document_leaves_no_word_in_the_file(tmp_path):
    with built({1: TEXTS[0], 2: "The zeppelin hangar collapsed."}, tmp_path / "index") as index:
        assert b"zeppelin" in (tmp_path / "index").read_bytes()
        index.remove(2)
    assert b"zeppelin" not in (tmp_path / "index").read_bytes()


KILLED = """
import os, signal, sys, polytheme as pt
index = pt.ConceptIndex(sys.argv[1])
insert = index._store.insert
def die(*arguments):
    index._store._db.execute("PRAGMA cache_size = 1")  # so that pages reach the file early
    insert(*arguments)
    os.kill(os.getpid(), signal.SIGKILL)
index._store.insert = die
index.add(" ".join(f"The crew{n} painted wall{n}." for n in range(300)), 0)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_process_killed_during_an_add_leaves_every_document_whole(tmp_path):
    with built(dict(enumerate(TEXTS)), tmp_path / "index") as index:
        before, data = scores(index.search(TEXTS[0])), (tmp_path / "index").read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "index"]).returncode == -9
    assert (tmp_path / "index").read_bytes() != data
    assert scores(pt.ConceptIndex(tmp_path / "index").search(TEXTS[0])) == before


def test_a_released_index_opens_whole(tmp_path):
    """The fixture stands for the files that users keep. Never write it again."""
    expected = json.loads((FIXTURES / "index-1.json").read_text())
    index = pt.ConceptIndex(shutil.copy(FIXTURES / "index-1.sqlite", tmp_path))
    assert list(index) == expected["ids"]
    for first, second, similarity in expected["similarities"]:
        assert index.similarity(first, second) == pytest.approx(similarity)
    assert [match.id for match in index.add(expected["text"], "new")] == expected["matches"]


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 9", "Upgrade"), ("PRAGMA application_id = 1", "another program")],
)
def test_a_newer_or_foreign_database_is_refused_and_left_alone(change, message, tmp_path):
    pt.ConceptIndex(path := tmp_path / "index").close()
    with closing(sqlite3.connect(path)) as database:
        database.execute(change)
    before = path.read_bytes()
    with pytest.raises(pt.IndexFileError, match=message):
        pt.ConceptIndex(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.remove("nobody"), "no document with the id"),
        (lambda index: index.add("Some text", None), "not text or a whole number"),
        (lambda index: index.extend(["a", "b"], [1, 1]), "an id of its own"),
    ],
)
def test_a_mistake_names_its_cause(call, message):
    with pytest.raises(pt.InputError, match=message):
        call(pt.ConceptIndex())


@pytest.mark.usefixtures("scratch")
def test_similar_looks_up_and_adds():
    write_csv("old.csv", [["ref", "text"], *([f"00{n}", text] for n, text in enumerate(TEXTS))])
    Path("new.txt").write_text("The rocket put a satellite into orbit.\nAstronauts cheered.")
    assert "Make it with --add" in run("similar", "index", "new.txt", status=2).stderr
    run("similar", "index", "old.csv", "--id", "ref", "--add")
    found = run_json("similar", "index", "new.txt", "--top", 2)
    assert [TOPICS[int(match["id"])] for match in found["matches"]] == ["space"] * 2
    assert len(pt.ConceptIndex("index")) == 9
    for _ in range(2):
        assert "orbit" in run("similar", "index", "new.txt", "--add").stdout
    assert len(pt.ConceptIndex("index")) == 10
    run("similar", "rows", "old.csv", "--add", "--top", 0)
    assert "--id" in run("similar", "rows", "old.csv", "--add", status=2).stderr
    assert "not a database" in run("similar", "old.csv", "new.txt", "--add", status=2).stderr
