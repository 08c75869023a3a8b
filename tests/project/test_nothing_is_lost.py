"""A seeded state machine of edits, reruns, stale files and kills. No decision is ever lost."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import killed_run
import pytest
from click.testing import CliRunner
from commands import read_csv, run, run_json
from spreadsheets import edit_codebook, read_table, set_cells

import polytheme as pt
from polytheme.cli import main

FIT = ["themes", "examples/hotel.csv", "--out", "out"]
FILES = ["coded.csv", "coded.xlsx", "codebook.csv"]
SEEDS = int(os.environ.get("POLYTHEME_SEEDS", 4))


class Analyst:
    """Does things at random, and keeps a list of all that they have decided."""

    def __init__(self, seed, answers):
        self.random, self.answers = random.Random(seed), answers
        output = run_json(*FIT)
        self.names = {theme["id"]: theme["name"] for theme in output["themes"]}
        self.ids = {name: id for id, name in self.names.items()}  # of every name there has been
        self.renamed, self.flags, self.added, self.copies = set(), {}, set(), []
        self.unread = set()  # the files with edits that no run has taken yet

    def edit(self, name=None):
        name = name or self.random.choice(FILES)
        self.unread.add(name)
        if name == "codebook.csv":
            return self.edit_codebook()
        header, *rows = read_table(f"out/{name}")
        # Few answers are edited, so that edits from different times meet in one row.
        cells = [(n, h) for n in range(7) for h in header if h in self.ids]
        record, heading = self.random.choice([c for c in cells if self.is_open(*c)])
        value = rows[record][header.index(heading)] == "0"
        set_cells(f"out/{name}", {(record, heading): int(value)})
        self.flags[record, self.ids[heading]] = value
        return None

    def is_open(self, record, heading):
        return (record, self.ids[heading]) not in self.flags

    def edit_codebook(self):
        name = f"Theme {len(self.ids)}{len(self.added)}"
        if self.random.random() < 0.6 and (free := sorted(self.names.keys() - self.renamed)):
            self.note_rename(id := self.random.choice(free), name)
            edit_codebook("out", {id: {"name": name}})
        else:
            self.added.add(name)
            edit_codebook("out", more=[{"name": name}])

    def note_rename(self, id, name):
        self.renamed.add(id)
        self.names[id], self.ids[name] = name, id

    def leave_open(self):
        name = self.random.choice(FILES)
        self.copies.append((name, Path("out", name).read_bytes()))

    def save_a_stale_copy(self):
        # Saving over one's own unread edits would lose them with any program.
        if usable := [copy for copy in self.copies if copy[0] not in self.unread]:
            name, content = self.random.choice(usable)
            Path("out", name).write_bytes(content)
            self.edit(name)

    def check_in_python(self):
        (question,) = pt.Project("out").questions
        record, id = self.random.randrange(7), self.random.choice([*self.names])
        if not any(record == its for its, _ in self.flags) or not self.unread:
            ids = {*question.result.labels[record]} ^ {id}
            question.check({self.answers[record]: ids})
            self.flags[record, id] = id in ids

    def undo_and_redo(self):
        (question,) = pt.Project("out").questions
        question.rename(1, "Undone at once")
        question.undo()
        if sum(not step.undone for step in question.history) > 1:
            question.undo()
            question.redo()

    def delete_the_cache(self):
        shutil.rmtree("out/.polytheme", ignore_errors=True)

    def press_ctrl_c(self):
        def interrupt():
            raise KeyboardInterrupt

        with killed_run.stopping(self.random.randint(1, 26), interrupt):
            assert CliRunner().invoke(main, FIT, catch_exceptions=False).exit_code in (0, 1)

    def kill(self):
        command = [sys.executable, killed_run.__file__, str(self.random.randint(1, 22)), *FIT]
        assert subprocess.run(command, capture_output=True).returncode in (0, -9)

    def rerun(self):
        output = run_json(*FIT, *self.random.choice([[], ["--language", "english"]]))
        self.unread.clear()
        themes = {theme["id"]: theme["name"] for theme in output["themes"]}
        assert sorted(themes.values()) == sorted([*self.names.values(), *self.added])
        assert self.names.items() <= themes.items()
        assert {(n, id): id in output["rows"][n]["themes"] for n, id in self.flags} == self.flags
        assert [row[1] for row in read_csv("out/codebook.csv")[1:]] == [*themes.values()]
        assert [*Path("out").rglob("*.part")] == []


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("seed", {*range(SEEDS), 25})  # 25 saves a file from before a refit
def test_no_decision_is_ever_lost(seed, answers):
    analyst = Analyst(seed, answers)
    weights = {
        analyst.edit: 8,
        analyst.leave_open: 4,
        analyst.save_a_stale_copy: 5,
        analyst.check_in_python: 2,
        analyst.undo_and_redo: 1,
        analyst.delete_the_cache: 1,
        analyst.press_ctrl_c: 3,
        analyst.kill: 1,
        analyst.rerun: 5,
    }
    for action in analyst.random.choices([*weights], [*weights.values()], k=40):
        action()
    analyst.kill()
    analyst.rerun()


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("writes", range(2, 26, 3))
def test_a_first_run_that_is_interrupted_anywhere_can_be_run_again(writes):
    def interrupt():
        raise KeyboardInterrupt

    with killed_run.stopping(writes, interrupt):
        CliRunner().invoke(main, FIT)
    if edited := Path("out/codebook.csv").exists():
        edit_codebook("out", {1: {"name": "People"}})
    assert ("People" in run(*FIT).stdout) == edited
