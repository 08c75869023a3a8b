"""What the benchmarks share: the public sets, their options, and Markdown rows."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polytheme as pt

SEVERAL = [
    "multi_anes_candidate_likes",
    "multi_anes_important_issues",
    "multi_mams_acsa",
    "multi_nlupp_banking",
    "multi_semeval14_rest",
]
SINGLE = [
    "single_banking77",
    "single_clinc150",
    "single_massive_en",
    "single_snips",
    "single_stackoverflow",
    "single_tweet",
]


def parser(description: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("data", type=Path, help="the folder of the sets, as JSON Lines")
    return options


def records(data: Path, name: str) -> list[dict]:
    return [json.loads(line) for line in (data / f"{name}.jsonl").read_bytes().splitlines()]


def labelled(data: Path, name: str) -> tuple[list[str], list[list[str]]]:
    rows = records(data, name)
    return [row["text"] for row in rows], [row["labels"] for row in rows]


def code_count(codes: list[list[str]]) -> int:
    return len({code for own in codes for code in own})


@contextmanager
def encoding_once() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, pt.remembering(folder):
        yield


def heading(*names: str) -> None:
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|")


def row(*cells: object, digits: int = 3) -> None:
    shown = (f"{cell:,.{digits}f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(shown) + " |", flush=True)
