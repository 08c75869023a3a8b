"""The first codeframe: its nets, its steadiness under clutter, and sheets for rating its themes.

python benchmarks/first_draft.py DATA [--sheets FOLDER]
"""

import json
import random
import sys
from pathlib import Path

import numpy as np
from sets import FEEDBACK, encoding_once, heading, labelled, parser, records, row

import polytheme as pt

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))
from corpora import cluttered  # noqa: E402

kappa = pt.metrics.kappa
CLUTTERED = {"multi_nhs_fft_community": 500, "multi_oats_hotels": 500, "single_banking77": 500}


def few_subjects(data: Path, rng: random.Random) -> dict[str, list[tuple[str, list[str]]]]:
    """Return corpora that have a few broad subjects, as texts with their subjects."""

    def some(pairs: list[tuple[str, str]], count: int) -> list[tuple[str, list[str]]]:
        chosen = rng.sample(sorted({subject for _, subject in pairs}), count)
        return [(text, [subject]) for text, subject in pairs if subject in chosen]

    def first_codes(name: str) -> list[tuple[str, str]]:
        return [(text, codes[0]) for text, codes in zip(*labelled(data, name), strict=True)]

    def joined(rows: list[tuple[str, list[str]]], link: str) -> list[tuple[str, list[str]]]:
        draws = (rng.sample(rows, rng.choice([1, 2, 2, 3])) for _ in range(2000))
        return [
            (link.join(t.rstrip(".?!") for t, _ in draw), sorted({s[0] for _, s in draw}))
            for draw in draws
        ]

    texts = [found["text"] for found in records(data, "speed_100k")]
    lines = (line.split(":") for line in (HERE / "headlines.txt").read_text().splitlines())
    arguments = [(found["text"], found["topic"]) for found in records(data, "multi_argkp")]
    scenarios = [(text, code.split()[0]) for text, code in first_codes("single_massive_en")]
    sources = ["single_banking77", "single_stackoverflow", "multi_anes_important_issues"]
    snips, debates = some(first_codes("single_snips"), 7), some(arguments, 5)
    return {
        "news headlines, 4": [(texts[int(n)], [s]) for s, rows in lines for n in rows.split()],
        "snips, 7": snips,
        "snips, 7, joined": joined(snips, " and "),
        "argkp topics, 7": some(arguments, 7),
        "argkp topics, 5, joined": joined(debates, ". "),
        "stackoverflow tags, 5": some(first_codes("single_stackoverflow"), 5),
        "massive scenarios, 6": some(scenarios, 6),
        "whole sets, 4": [
            (text, [name])
            for name in (*sources, "multi_semeval14_rest")
            for text in rng.sample(labelled(data, name)[0], 700)
        ],
    }


def nets(data: Path) -> None:
    heading("subjects", "themes", "kappa", "nets and loose themes", "kappa")
    figures = []
    for name, pairs in few_subjects(data, random.Random(1)).items():
        texts, subjects = zip(*pairs, strict=True)
        result = pt.find_themes(texts)
        net_of = {theme.id: str(theme.id) for theme in result.themes}
        net_of |= {id: net.name for net in result.nets for id in net.themes}
        top = [{net_of[id] for id in labels} for labels in result.labels]
        figures.append((kappa(subjects, result.labels), kappa(subjects, top)))
        row(name, len(net_of), figures[-1][0], len({*net_of.values()}), figures[-1][1])
    flat, netted = np.mean(figures, axis=0).tolist()
    row("**mean**", "", flat, "", netted)


def clutter(data: Path) -> None:
    templates = json.loads((HERE.parent / "tests/fixtures/clutter.json").read_text())
    scores: dict[str, list[float]] = {}
    for name, size in CLUTTERED.items():
        texts = random.Random(0).sample(labelled(data, name)[0], size)
        clean = pt.find_themes(texts).labels
        for template in templates:
            labels = pt.find_themes(cluttered(texts, template["template"])).labels
            scores.setdefault(template["kind"], []).append(kappa(clean, labels))
    heading("kappa against the clean run", "runs", "mean", "lowest", "under 0.8")
    for kind, found in scores.items():
        row(kind, len(found), float(np.mean(found)), min(found), sum(k < 0.8 for k in found))


def write_sheets(data: Path, folder: Path) -> None:
    """Write each theme's name with eight random answers, for someone who has not seen the codes."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = random.Random(0)
    for name in FEEDBACK:
        result, lines = pt.find_themes(labelled(data, name)[0]), []
        for theme in result.themes:
            rows = [n for n, labels in enumerate(result.labels) if theme.id in labels]
            shown = (" ".join(result.texts[n].split()) for n in rng.sample(rows, min(len(rows), 8)))
            lines += ["", f"{theme.name} ({theme.count})", *(f"- {text[:330]}" for text in shown)]
        (folder / f"{name}.txt").write_text("\n".join(lines))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sheets", type=Path)
    args = options.parse_args()
    with encoding_once():
        if args.sheets:
            write_sheets(args.data, args.sheets)
            return
        nets(args.data)
        clutter(args.data)
        result = pt.find_themes(labelled(args.data, "multi_steam")[0])
    heading("long reviews", "themes", "labels a review")
    row("multi_steam", len(result.themes), float(np.mean([*map(len, result.labels)])), digits=1)


if __name__ == "__main__":
    main()
