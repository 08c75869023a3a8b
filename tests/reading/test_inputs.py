import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from samples import ANSWERS, ROWS, as_csv, chosen, saved

from polytheme import InputError
from polytheme.reading.inputs import read_input

LINES = [
    "Good, but slow",
    "Cheap, cheerful",
    '"Fresh", they said',
    "Cold, 1,000 times",
    "No, never",
]


@pytest.fixture(autouse=True)
def inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def folder(files):
    for name, content in files.items():
        saved(Path("in", name), content)
    return [Path("in")]


def test_a_folder():
    paths = folder(
        {
            "b.txt": "One\r\nline\r\n\r\n\r\nTwo",
            "a/z.md": "**Bold**",
            "c.csv": as_csv(ROWS[:2]),
            "scores.csv": "id,score\n1,5\n",
            "broken.docx": "x",
            "photo.png": "x",
            ".git/x.txt": "x",
            "~$lock.docx": "x",
            "results/themes.polytheme": "x",
            "results/coded.csv": as_csv(ROWS),
            "summary/report.html": '<meta name="generator" content="Polytheme 1"><p>Ours',
            "web/report.html": "<p>A report on Polytheme",
        }
    )
    given = read_input(paths)
    assert chosen(given) == {
        "text": ["Bold", "One\nline\n\nTwo", ANSWERS[0], "A report on Polytheme"]
    }
    assert given.table.columns == ["file", "text", "id", "score"]
    names = ["a/z.md", "b.txt", "c.csv:2", "web/report.html"]
    assert given.sources == [str(Path("in", name)) for name in names]
    skipped = " ".join(line for line in given.notices if line.startswith("Skipped"))
    assert all(n in skipped for n in ["scores.csv", "broken", "photo.png", "results", "summary"])
    assert "lock" not in skipped and ".git" not in skipped
    assert read_input([Path("in/results")]).table.size == 4


def test_a_folder_with_nothing_readable():
    with pytest.raises(InputError, match=r"(?s)nothing to read.*photo\.png"):
        read_input(folder({"photo.png": "x"}))


def test_questions_are_matched_across_files():
    files = {
        "a.csv": "id,likes,dislikes\n1,the big bed,the cold soup\n",
        "b.csv": "Dislikes,likes,wave\nthe slow lift,,2\n",
        "c.csv": "likes,dislikes\nthe sea view,\n",
    }
    given = read_input(folder(files))
    assert given.table.columns == ["id", "likes", "dislikes", "wave"]
    expected = {
        "likes": ["the big bed", "", "the sea view"],
        "dislikes": ["the cold soup", "the slow lift", ""],
    }
    assert chosen(given) == expected
    given = read_input([Path("in/c.csv"), Path("in/b.csv")])
    assert chosen(given) == {"likes": ["the sea view", ""], "dislikes": ["", "the slow lift"]}


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("\n".join(LINES), LINES),
        ("Cold\n[laughs] fine\n", ["Cold", "[laughs] fine"]),
        ("[laughs] fine\n", ["[laughs] fine"]),
        (as_csv(ROWS), ANSWERS),
        (as_csv(ROWS, delimiter="\t"), ANSWERS),
        (as_csv([["comment"], *([answer] for answer in ANSWERS)]), ANSWERS),
        (json.dumps(ANSWERS, indent=1), ANSWERS),
        ("\n".join(map(json.dumps, ANSWERS)), ANSWERS),
        ("\n".join(json.dumps({"text": answer}) for answer in ANSWERS), ANSWERS),
    ],
)
def test_standard_input(monkeypatch, content, texts):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    given = read_input([Path("-")])
    assert list(chosen(given).values()) == [texts] and given.record_ids[0] == "stdin:1"


def test_a_reader_is_imported_only_for_its_format():
    saved(Path("a.csv"), as_csv(ROWS))
    code = (
        "import pathlib, sys; from polytheme.reading.inputs import read_input;"
        "read_input([pathlib.Path('a.csv')]); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    heavy = "docx lxml markdown_it openpyxl pyarrow pypdfium2 pyreadstat python_calamine webvtt"
    assert not set(heavy.split()) & set(done.stdout.split())


def test_text_with_control_characters_is_still_text(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"It was _\x08b_\x08a_\x08d, to be frank")
    assert [*map(list, read_input([tmp_path / "a.txt"]).table.rows())] == [
        ["It was _\x08b_\x08a_\x08d, to be frank"]
    ]
