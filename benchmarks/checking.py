"""What checked answers teach, and whether the stated accuracy is the true one.

python benchmarks/checking.py DATA

The answers that `to_check` draws get their true codes, and kappa is measured on all the others.
"""

import time
from pathlib import Path

import numpy as np
from codebooks import kappa, marks, table_of
from scipy.optimize import linear_sum_assignment
from sets import FEEDBACK, encoding_once, heading, labelled, parser, records, row

import polytheme as pt
from polytheme.editing.revise import revise
from polytheme.findings import study
from polytheme.findings.audits import audit_checks
from polytheme.findings.reliability import gain_from_doubling
from polytheme.fitting.held_rows import HeldRows
from polytheme.reading.codebook import Entry
from polytheme.review.overview import WORTHWHILE

SIZES = [0, 10, 30, 100, 300, 1000]
AUDITED = 200
# Nothing was chosen on these.
OTHERS = ["single_stackoverflow", "single_tweet", "single_xsid_de", "single_xsid_zh", "docs_20ng"]


def from_themes(found: pt.Result, names: list[str], gold: np.ndarray) -> pt.Model:
    """Edit discovered themes as an analyst would: rename those that fit a code, and add more."""
    surplus = gold.T @ (marks(found) - marks(found).mean(axis=0))
    f_scores = 2 * surplus / np.add.outer(gold.sum(axis=0), marks(found).sum(axis=0))
    pairs = zip(*linear_sum_assignment(surplus, maximize=True), strict=True)
    ids = {code: found.themes[theme].id for code, theme in pairs if f_scores[code, theme] > 0.2}
    entries = [Entry(name, id=ids.get(code)) for code, name in enumerate(names)]
    return pt.Model(revise(found.codeframe, entries, HeldRows(found.rows), 0))


def checked(draft: pt.Result, codes: list, size: int) -> tuple[pt.Result, np.ndarray]:
    """Return the result after some checks, and which rows were not checked."""
    checks = {draft.texts[n]: codes[n] for n in draft.to_check(size)}
    result = draft.model.correct(checks).assign(draft.texts) if size else draft
    return result, np.array([text not in checks for text in draft.texts])


def curve(draft: pt.Result, codes: list, names: list[str], gold: np.ndarray) -> list[float]:
    # With under 200 rows left, a set is too small for the size.
    results = (checked(draft, codes, min(size, len(codes) - 200)) for size in SIZES)
    return [kappa(marks(result, names)[rest], gold[rest]) for result, rest in results]


def audit(draft: pt.Result, codes: list, names: list[str], gold: np.ndarray) -> list[float]:
    """Compare the stated kappa and shares with the true ones."""
    (result, rest), answers = checked(draft, codes, AUDITED), draft.answered
    report, true = result.reliability(), kappa(marks(result, names)[rest], gold[rest])
    shares = dict(zip(names, gold[answers].mean(axis=0), strict=True))
    holding = [
        np.mean([t.share_interval[0] <= shares[t.name] <= t.share_interval[1] for t in themes])
        for themes in (draft.reliability().themes.values(), report.themes.values())
    ]
    return [report.kappa, true, abs(report.kappa - true), *holding]


def calibration(result: pt.Result, rest: np.ndarray, gold: np.ndarray) -> np.ndarray:
    given, bands = result.memberships.toarray()[rest].ravel(), [0.2, 0.4, 0.6, 0.8, 1.001]
    return np.array([np.histogram(given, bands, weights=w)[0] for w in (None, gold[rest].ravel())])


def advice(data: Path) -> None:
    """Compare the review page's word on whether more checks help with what twice as many add."""
    added: dict[bool, list[float]] = {True: [], False: []}
    for name in FEEDBACK:
        texts, codes = labelled(data, name, shuffled=True)
        names, gold = table_of(codes)
        with encoding_once():
            draft = pt.find_themes(texts, codebook=names, only_codes=True)
            for size in (100, 200, 400):
                now, (later, rest) = checked(draft, codes, size)[0], checked(draft, codes, 2 * size)
                found = audit_checks(now)
                gain = gain_from_doubling(now, found, study(now, question="", audit=found).themes)
                before, after = (kappa(marks(r, names)[rest], gold[rest]) for r in (now, later))
                added[gain >= WORTHWHILE].append(after - before)
    heading("the page says", "cases", "kappa that twice the checks add", "cases with 0.02 or more")
    for helps, gains in added.items():
        words = "more checking still helps" if helps else "more checking now helps less"
        row(words, len(gains), float(np.mean(gains)), sum(gain >= WORTHWHILE for gain in gains))


def speed(data: Path) -> None:
    rows = [r for name in ("hotels", "coursera") for r in records(data, f"multi_oats_{name}")]
    texts = [r["text"] for r in rows[:10_000]]
    codes = {r["text"]: r["labels"] for r in records(data, "multi_oats_hotels")}
    heading("checked", "seconds to learn", "seconds to code")
    with encoding_once():
        draft = pt.find_themes(texts, codebook=table_of([*codes.values()])[0], only_codes=True)
        order = [texts[n] for n in draft.to_check(len(texts)) if texts[n] in codes]
        for size in (300, 5000):
            start = time.perf_counter()
            model = draft.model.correct({text: codes[text] for text in order[:size]})
            middle = time.perf_counter()
            model.assign(texts)
            row(f"{size:,}", middle - start, time.perf_counter() - middle, digits=2)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--others", action="store_true", help="use other sets and languages")
    options.add_argument("--speed", action="store_true", help="time the learner instead")
    options.add_argument("--advice", action="store_true", help="test the page's advice instead")
    args = options.parse_args()
    if args.speed or args.advice:
        (speed if args.speed else advice)(args.data)
        return
    curves, discovered, audits, bands = [], [], {}, 0
    heading("checked, from the names", *map(str, SIZES))
    for name in OTHERS if args.others else FEEDBACK:
        texts, codes = (column[:1500] for column in labelled(args.data, name, shuffled=True))
        names, gold = table_of(codes)
        with encoding_once():
            if name.startswith("docs"):
                draft = from_themes(pt.cluster_documents(texts), names, gold).assign(texts)
            else:
                draft = pt.find_themes(texts, codebook=names, only_codes=True)
            curves.append(curve(draft, codes, names, gold))
            row(name, *curves[-1])
            audits[name] = audit(draft, codes, names, gold)
            if not args.others:
                edited = from_themes(pt.find_themes(texts), names, gold).assign(texts)
                discovered.append(curve(edited, codes, names, gold))
                bands += calibration(*checked(draft, codes, 300), gold * 1.0)
    row("**mean**", *np.mean(curves, axis=0).tolist())
    if not args.others:
        row("**mean, from discovered themes**", *np.mean(discovered, axis=0).tolist())
        heading("membership, with 300 checked", "0.2 up", "0.4 up", "0.6 up", "0.8 up")
        row("share that holds", *(bands[1] / bands[0]).tolist(), digits=2)
    intervals = "intervals that hold, unchecked", "intervals that hold, checked"
    heading(f"{AUDITED} checked", "stated kappa", "true kappa", "error", *intervals)
    for name, figures in {**audits, "**mean**": np.mean([*audits.values()], axis=0)}.items():
        row(name, *map(float, figures))


if __name__ == "__main__":
    main()
