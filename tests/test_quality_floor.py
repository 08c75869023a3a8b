"""Agreement with human coders on real feedback. It runs only where the public sets are at hand."""

import json
import os
import random
from pathlib import Path

import pytest

import polytheme as pt

DATA = Path(os.environ.get("POLYTHEME_DATA", Path(__file__).parents[2] / "shared" / "data"))
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the public sets are not here")


def labelled(name, size=1000):
    rows = map(json.loads, (DATA / f"{name}.jsonl").read_bytes().splitlines())
    rows = random.Random(0).sample([row for row in rows if row["labels"]], size)
    return [row["text"] for row in rows], [row["labels"] for row in rows]


# Each floor is about 0.06 under the measured figure, to allow for other processors.
@pytest.mark.parametrize(
    ("name", "floor"),
    [
        ("multi_sad_stressors", 0.35),
        ("multi_oats_hotels", 0.44),
        ("multi_anes_important_issues", 0.57),
        ("single_stackoverflow", 0.7),
    ],
)
def test_default_themes_agree_with_human_coders(name, floor):
    texts, codes = labelled(name)
    assert pt.metrics.kappa(codes, pt.find_themes(texts).labels) > floor


def test_a_hundred_checks_teach_a_codebook_and_measure_it():
    texts, codes = labelled("multi_oats_hotels")
    names = sorted({code for listed in codes for code in listed})
    draft = pt.find_themes(texts, codebook=names, only_codes=True)
    result = draft.model.correct({texts[n]: codes[n] for n in draft.to_check(100)}).assign(texts)
    true = result.reliability(codes).kappa
    assert true > 0.48 and result.reliability().kappa == pytest.approx(true, abs=0.12)


def test_the_larger_part_of_a_close_theme_does_not_swallow_the_other():
    rows = (DATA / "multi_semeval14_rest.jsonl").read_bytes().splitlines()[:3000]
    texts = [json.loads(row)["text"] for row in rows]
    model = pt.find_themes(texts, seed=1).model
    whole, before = model.themes[0], {theme.id for theme in model.themes}
    parts = [theme for theme in model.split(whole.id, texts).themes if theme.id not in before]
    assert len(parts) == 2 and min(part.count for part in parts) > whole.count / 10
