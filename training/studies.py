"""Read the training data, whose format training/README.md describes."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
TAG = re.compile(r"\[([\d,]+|[gnxbo])([-+0])\] ")
NO_SUBJECT = {
    "Nothing to add": "n",
    "No opinion": "n",
    "Greetings and sign-offs": "b",
    "Disclaimers and footers": "b",
    "Background narrative": "x",
}


class Stretch(NamedTuple):
    start: int
    end: int
    label: str  # "g", "n", "x", "b", "o", or "" where only the tone is known
    codes: tuple[str, ...]  # names, if the label is "o"
    tone: str


class Answer(NamedTuple):
    text: str
    stretches: list[Stretch]


class Study(NamedTuple):
    title: str
    field: str
    nets: dict[str, str]  # by code
    answers: list[Answer]
    real: bool = False  # whether people wrote its answers


def read_studies(data: Path) -> list[Study]:
    """Return the written and the labelled studies. `data` is the folder of the public sets."""
    files = sorted([*HERE.glob("studies/*.txt"), *HERE.glob("labels/*.txt")])
    parts = (part for file in files for part in re.split(r"(?m)^# ", file.read_text())[1:])
    return [_study(part, data) for part in parts]


def _study(part: str, data: Path) -> Study:
    head, body = part.split("\n---\n")
    title, *lines = head.splitlines()
    about = dict(line.split(": ") for line in lines if " > " not in line)
    rows = [re.fullmatch(r"(\d+) (.+) > (.+)", line).groups() for line in lines if " > " in line]
    names = {number: name.strip() for number, _, name in rows}
    answers = []
    for line in filter(None, body.splitlines()):
        row, *fields = TAG.split(line)
        text = source_texts(data, about["source"])[int(row)] if "source" in about else ""
        stretches = []
        for label, tone, words in zip(*[iter(fields)] * 3, strict=True):
            if "source" in about:
                span = map(int, words.split(":"))
            else:
                span, text = (len(text), len(text) + len(words.rstrip())), text + words
            codes = tuple(names[n] for n in label.split(",") if n in names)
            stretches.append(Stretch(*span, "o" if codes else label, codes, tone))
        answers.append(Answer(text, stretches))
    nets = {name.strip(): net for _, net, name in rows}
    return Study(title, about["field"], nets, answers, "source" in about)


def records(data: Path, name: str) -> list[dict]:
    return [json.loads(line) for line in (data / f"{name}.jsonl").read_bytes().splitlines()]


@cache
def source_texts(data: Path, name: str) -> list[str]:
    if name.startswith("ewt"):
        return re.findall(r"(?m)^# text = (.*)$", (data / f"{name}.conllu").read_text())
    return [row["text"] for row in records(data, name)]


def read_subjects() -> Iterator[Study]:
    """Yield each file of the common subjects as a study."""
    for file in sorted(HERE.glob("subjects/*.txt")):
        lines, nets, answers = [*filter(None, file.read_text().splitlines())], {}, []
        for heading, examples in zip(lines[::2], lines[1::2], strict=True):
            net, name = heading.split(" > ")
            label, codes = "o", (name,)
            if net == "No subject":
                label, codes = NO_SUBJECT.get(name, "g"), ()
            else:
                nets[name] = net
            for example in examples.split(" | "):
                stretch = Stretch(0, len(example) - 1, label, codes, example[0])
                answers.append(Answer(example[1:], [stretch]))
        yield Study(file.stem, "subjects", nets, answers)
