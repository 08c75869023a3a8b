"""What the benchmarks share: the public sets, their options, and Markdown rows."""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polytheme as pt

FEEDBACK = [
    "multi_app_reviews",
    "multi_mabsa_phone",
    "multi_memd_clothing",
    "multi_nhs_fft_community",
    "multi_oats_coursera",
    "multi_oats_finefood",
    "multi_oats_hotels",
    "multi_sad_stressors",
    "multi_semeval16_laptop",
    "multi_sentihood",
    "single_nhs_phase1",
]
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
GROUPS = {"feedback": FEEDBACK, "several themes a text": SEVERAL, "one theme a text": SINGLE}
FEEDBACK_ROWS = 1500


def parser(description: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("data", type=Path, help="the folder of the sets, as JSON Lines")
    return options


def records(data: Path, name: str) -> list[dict]:
    return [json.loads(line) for line in (data / f"{name}.jsonl").read_bytes().splitlines()]


def labelled(data: Path, name: str, shuffled: bool = False) -> tuple[list[str], list[list[str]]]:
    """Return a set's texts and their codes. A feedback set gives 1,500 rows that have a code."""
    rows = records(data, name)
    if name in FEEDBACK:
        rows = [row for row in rows if row["labels"]]
        rows = random.Random(0).sample(rows, min(len(rows), FEEDBACK_ROWS))
    elif shuffled:
        random.Random(0).shuffle(rows)
    return [row["text"] for row in rows], [row["labels"] for row in rows]


def code_count(codes: list[list[str]]) -> int:
    return len({code for listed in codes for code in listed})


@contextmanager
def encoding_once() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, pt.remembering(folder):
        yield


def heading(*names: str) -> None:
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|")


def row(*cells: object, digits: int = 3) -> None:
    shown = (f"{cell:,.{digits}f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(shown) + " |", flush=True)
