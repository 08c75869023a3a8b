import csv
from pathlib import Path

import pytest
from hypothesis import settings

import polytheme as pt

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

EXAMPLE = Path(__file__).parent.parent / "examples" / "hotel.csv"


@pytest.fixture(scope="session")
def answers():
    with EXAMPLE.open(encoding="utf-8", newline="") as file:
        return [row[1] for row in csv.reader(file)][1:]


@pytest.fixture(scope="session")
def hotel(answers):
    return pt.find_themes(answers)
