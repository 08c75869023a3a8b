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
from polytheme.concepts import counting
from polytheme.encoding.bert import Bert
from polytheme.language import analysis

FIXTURES = Path(__file__).parent / "fixtures"
TEXTS, TOPICS = articles(9)


BOTH = pytest.mark.parametrize("similarity", ["auto", "concepts"])


def built(texts, path=None, similarity="auto"):
    index = pt.ConceptIndex(path, similarity=similarity)
    index.extend(texts.values(), texts)
    return index


def scores(matches):
    return [(match.id, match.score, match.concepts) for match in matches]


@BOTH
def test_add_returns_earlier_documents_with_their_concepts_and_shares(similarity):
    index = pt.ConceptIndex(similarity=similarity)
    assert index.add("Engineers built strong artificial muscles.", "old") == []
    index.add("The bakery sells bread.", 7)
    text = "Artificial muscles lift loads that weigh tons."
    searched, (match,) = index.search(text), index.add(text, "new")
    assert scores(searched) == scores([match])
    assert (match.id, match.score) == ("old", pytest.approx(index.similarity("old", "new")))
    pairs = {(pair.concept, pair.matched): pair for pair in match.concepts}
    assert pairs["muscle", "muscle"].ctf == 1
    assert (("artificial muscle", "strong artificial muscle") in pairs) == (similarity != "auto")
    assert sum(pair.share for pair in match.concepts) == pytest.approx(1)
    assert list(index) == ["old", 7, "new"] and 7 in index and "7" not in index


def test_the_default_ranks_by_meaning_among_documents_that_share_a_word():
    tickets = {"same": "Someone stole my card from my wallet.", "other": "Is a new card free?"}
    index = built({**tickets, "none": "The bakery sells bread."})
    first, second = index.search("A thief took my new card.")
    assert (first.id, second.id) == ("same", "other") and 1 > first.score > second.score > 0
    assert [pair.concept for pair in second.concepts] == ["new", "card"]
    assert index.similarity("same", "same") == pytest.approx(1, abs=0.01)
    assert index.similarity("same", "other") == index.similarity("other", "same")
    assert index.similarity("same", "none") == 0


def test_shared_words_are_whole_lemmas_and_no_parts_of_addresses():
    index = built({1: "They create error 404 every morning. Write to al@example.com."})
    (match,) = index.search("Errors were created this morning: 404, see https://example.com")
    assert {pair.concept for pair in match.concepts} == {"error", "create", "morning", "404"}


@BOTH
def test_top_gives_the_first_matches_and_ties_go_by_id(similarity):
    index = built(dict(zip("dcbaefghi", [TEXTS[0]] * 4 + TEXTS[4:], strict=True)), None, similarity)
    assert scores(index.search(TEXTS[0], top=2)) == scores(index.search(TEXTS[0])[:2])
    (others,) = index.match_each([TEXTS[0]], ["a"], top=2)
    assert [match.id for match in others] == ["b", "c"] and not index.search(TEXTS[0], top=0)


def test_the_default_parses_nothing_and_reads_little_of_a_long_text(monkeypatch):
    lengths, run = [], Bert.run
    monkeypatch.setattr(counting, "parse_texts", None)
    monkeypatch.setattr(
        Bert, "run", lambda self, ids, use: lengths.extend(map(len, ids)) or run(self, ids, use)
    )
    assert built({1: " ".join(TEXTS * 50)}).search(TEXTS[0])[0].concepts
    assert max(lengths) < 100


def test_either_similarity_works_on_an_index_that_the_other_built(tmp_path):
    texts = dict(enumerate(TEXTS))
    for n, text in texts.items():
        with pt.ConceptIndex(tmp_path / "index", similarity=["auto", "concepts"][n % 2]) as index:
            index.extend([text], [n])
    for similarity in ("concepts", "auto"):
        with pt.ConceptIndex(tmp_path / "index", similarity=similarity) as index:
            expected = built(texts, None, similarity).search(TEXTS[0])
            assert scores(index.search(TEXTS[0])) == scores(expected)


def test_an_open_index_sees_what_another_has_changed(tmp_path):
    first, second = built({0: TEXTS[0]}, tmp_path / "index"), pt.ConceptIndex(tmp_path / "index")
    assert [match.id for match in first.search(TEXTS[0])] == [0]
    second.extend([TEXTS[0]] * 2, [1, 2])
    second.remove(0)
    first.remove(1)
    assert [match.id for match in first.search(TEXTS[0])] == [2]


def test_an_interrupted_extend_leaves_no_trace_in_lookups(monkeypatch):
    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(analysis, "_BATCH_TEXTS", 2)
    index = built({0: TEXTS[0]})
    before = scores(index.search(TEXTS[0]))
    with pytest.raises(KeyboardInterrupt):
        index.extend(TEXTS, range(len(TEXTS)), progress=interrupt)
    assert scores(index.search(TEXTS[0])) == before


@BOTH
@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 3), st.none() | st.sampled_from(TEXTS)), max_size=8))
def test_any_adds_replacements_and_removals_equal_building_at_once(similarity, steps):
    index, held = pt.ConceptIndex(similarity=similarity), {}
    for id, text in steps:
        if text is not None:
            assert id not in [match.id for match in index.add(text, id)]
            held[id] = text
        elif held.pop(id, None):
            index.remove(id)
    assert len(index) == len(held)
    assert scores(index.search(TEXTS[0])) == scores(built(held, None, similarity).search(TEXTS[0]))


def test_close_words_match_only_on_request():
    for near, found in ((None, []), (0.5, [("physician", "doctor")])):
        index = pt.ConceptIndex(near=near)
        index.add("A doctor arrived.", 1)
        assert [pair[:2] for m in index.search("The physician") for pair in m.concepts] == found


@BOTH
def test_empty_verbless_and_long_documents(similarity):
    assert built({}, None, similarity).search("Fresh yeast") == []
    texts = {"empty": "", "none": None, "broken": "\ud83d\0", "verbless": "Fresh yeast, soft buns"}
    index = built(texts, None, similarity)
    assert index.similarity("empty", "none") == 0
    assert index.search("") == []
    long = " ".join(f"{text} It was day {n}." for n, text in enumerate(TEXTS * 100))
    assert [match.id for match in index.add(long, "long")] == ["verbless"]


@BOTH
def test_another_language_is_matched_by_its_words_and_says_so(similarity):
    with pytest.warns(pt.LanguageWarning, match="English parser"):
        index = built(dict(enumerate(GERMAN[:8])), None, similarity)
        best = index.search("Wir haben beim Frühstück leider keinen Kaffee bekommen")[0]
    assert best.id == 2 and all(" " not in pair.concept for pair in best.concepts)


@BOTH
def test_a_removed_document_leaves_no_word_in_the_file(similarity, tmp_path):
    with built(
        {1: TEXTS[0], 2: "The zeppelin hangar collapsed."}, tmp_path / "index", similarity
    ) as index:
        assert b"zeppelin" in (tmp_path / "index").read_bytes()
        index.remove(2)
    assert b"zeppelin" not in (tmp_path / "index").read_bytes()


KILLED = """
import os, signal, sys, polytheme as pt
index = pt.ConceptIndex(sys.argv[1])
insert = index._store.put_text
def die(*arguments):
    index._store._db.execute("PRAGMA cache_size = 1")  # so that pages reach the file early
    insert(*arguments)
    os.kill(os.getpid(), signal.SIGKILL)
index._store.put_text = die
index.add(" ".join(f"The crew{n} painted wall{n}." for n in range(300)), 0)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_process_killed_during_an_add_leaves_every_document_whole(tmp_path):
    with built(dict(enumerate(TEXTS)), tmp_path / "index") as index:
        before, data = scores(index.search(TEXTS[0])), (tmp_path / "index").read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "index"]).returncode == -9
    assert (tmp_path / "index").read_bytes() != data
    assert scores(pt.ConceptIndex(tmp_path / "index").search(TEXTS[0])) == before


def released(format, folder, name="index"):
    """The fixtures stand for the files that users keep. Never write them again."""
    path = Path(shutil.copy(FIXTURES / f"index-{format}.sqlite", folder / name))
    return path, json.loads((FIXTURES / f"index-{format}.json").read_text())


@pytest.mark.parametrize("format", [1, 2])
def test_a_released_index_opens_whole(format, tmp_path):
    path, expected = released(format, tmp_path)
    index = pt.ConceptIndex(path, similarity="concepts")
    assert list(index) == expected["ids"]
    for first, second, similarity in expected["similarities"]:
        assert index.similarity(first, second) == pytest.approx(similarity)
    assert [match.id for match in index.add(expected["text"], "new")] == expected["matches"]


def test_a_released_index_gives_the_default_scores_that_it_gave(tmp_path):
    path, expected = released(2, tmp_path)
    found = {match.id: match.score for match in pt.ConceptIndex(path).search(expected["text"])}
    assert found == pytest.approx(dict(expected["default"]), abs=0.01)


def test_an_index_of_format_1_gets_the_default_ranking(tmp_path, encoded):
    path, expected = released(1, tmp_path)
    with pt.ConceptIndex(path) as index:
        best = index.add(expected["text"], "new")[0]
    # Shared words alone give at most 0.35.
    assert best.id == "007" and 0.4 < best.score < 1 and best.concepts
    encoded.clear()
    with pt.ConceptIndex(path) as index:
        assert not encoded and index.similarity("007", "new") == pytest.approx(best.score)
        index.remove("007")
        assert "007" not in [match.id for match in index.search(expected["text"])]


@BOTH
@pytest.mark.parametrize("format", [1, 2])
def test_a_read_only_index_gives_the_same_matches_and_refuses_changes(
    format, similarity, tmp_path, monkeypatch
):
    def connect(name, connect=sqlite3.connect, **options):
        # Permissions do not stop root, so the file is opened as SQLite opens it for other users.
        return connect(f"{path.as_uri()}?mode=ro" if name == path else name, uri=True, **options)

    (path, expected), (writable, _) = released(format, tmp_path), released(format, tmp_path, "rw")
    monkeypatch.setattr(sqlite3, "connect", connect)
    before, text = path.read_bytes(), expected["text"]
    with pt.ConceptIndex(path, similarity=similarity) as index:
        wanted = pt.ConceptIndex(writable, similarity=similarity).search(text)
        assert wanted and scores(index.search(text)) == scores(wanted)
        with pytest.raises(pt.IndexFileError, match="lets you write"):
            index.add(text, "new")
        assert list(index) == expected["ids"]
    assert path.read_bytes() == before


KILLED_MIGRATING = """
import os, signal, sys, polytheme as pt
from polytheme.concepts.database import Store
put = Store.put_profile
def die(store, number, profile):
    store._db.execute("PRAGMA cache_size = 1")
    put(store, number, profile._replace(packed_vector=bytes(200_000)))  # so that pages are written
    os.kill(os.getpid(), signal.SIGKILL)
Store.put_profile = die
pt.ConceptIndex(sys.argv[1])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_migration_that_is_killed_is_made_again(tmp_path):
    path, expected = released(1, tmp_path)
    original, untouched = path.read_bytes(), shutil.copy(path, tmp_path / "other")
    assert subprocess.run([sys.executable, "-c", KILLED_MIGRATING, path]).returncode == -9
    assert path.read_bytes() != original
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
    assert path.read_bytes() == original
    found = (scores(pt.ConceptIndex(p).search(expected["text"])) for p in (path, untouched))
    assert next(found) == next(found) != []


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
        (lambda index: index.search("Some text", top=-1), "whole number"),
        (lambda index: pt.ConceptIndex(similarity="tf"), "concepts"),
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
    papers = run_json("similar", "index", "new.txt", "--similarity", "concepts")["matches"][0]
    wanted = pt.ConceptIndex("index", similarity="concepts").search(Path("new.txt").read_text())[0]
    assert (papers["id"], papers["score"]) == (wanted.id, wanted.score)
    assert len(pt.ConceptIndex("index")) == 9
    for _ in range(2):
        assert "orbit" in run("similar", "index", "new.txt", "--add").stdout
    assert len(pt.ConceptIndex("index")) == 10
    run("similar", "rows", "old.csv", "--add", "--top", 0)
    assert "--id" in run("similar", "rows", "old.csv", "--add", status=2).stderr
    assert "not a database" in run("similar", "old.csv", "new.txt", "--add", status=2).stderr
