"""Sentiment against the labels of seven sets that the head was never trained on.

python benchmarks/sentiment.py DATA [--peers]

With --peers, it needs vaderSentiment, transformers and PyTorch.
"""

import random
import time
from collections.abc import Callable

import numpy as np
from sets import encoding_once, heading, labelled, parser, records, row
from sklearn.metrics import f1_score

import polytheme as pt
from polytheme.encoding.encoder import open_encoder
from polytheme.language.analysis import analyse
from polytheme.language.sentences import split_sentences
from polytheme.progress import silent

SETS = [
    "multi_oats_coursera",
    "multi_oats_finefood",
    "multi_oats_hotels",
    "multi_semeval16_laptop",
    "multi_mabsa_phone",
    "multi_memd_clothing",
    "single_nhs_phase1",
]
TONES = ["negative", "neutral", "positive"]
EACH, LONGEST = 250, 300
# A judge returns texts x the three tones.
Judge = Callable[[list[str]], np.ndarray]


def ours(texts: list[str], encoder: str | None = None) -> np.ndarray:
    return analyse(texts, open_encoder(encoder), silent, every_sentence=True).text_tones


def peers() -> dict[str, Judge]:
    from transformers import pipeline
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    model = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    classify, vader = pipeline("text-classification", model), SentimentIntensityAnalyzer()

    def by_distilbert(texts: list[str]) -> np.ndarray:
        labels = (found["label"].lower() for found in classify(texts, truncation=True))
        return np.eye(3)[[*map(TONES.index, labels)]]

    def by_vader(texts: list[str]) -> np.ndarray:
        # Its authors call a score within 0.05 of zero neutral.
        scores = np.array([vader.polarity_scores(text)["compound"] for text in texts])
        return np.stack([-scores, np.full(len(texts), 0.05), scores], axis=1)

    return {"DistilBERT": by_distilbert, "VADER": by_vader}


def one_toned(rows: list[dict]) -> tuple[list[str], np.ndarray]:
    """Return up to 250 short texts of each tone."""
    rows = [r for r in random.Random(0).sample(rows, len(rows)) if len(r["text"]) < LONGEST]
    found = [
        [(r["text"], n) for r in rows if {*r.get("sentiment", {}).values()} == {tone}][:EACH]
        for n, tone in enumerate(TONES)
    ]
    texts, gold = zip(*(pair for pairs in found for pair in pairs), strict=True)
    return list(texts), np.array(gold)


def two_classes(gold: np.ndarray, scores: np.ndarray) -> float:
    """Return macro F1 on the texts that are not neutral. A score above 0 means positive."""
    return f1_score(gold[gold != 1] == 2, scores[gold != 1] > 0, average="macro")


def through_themes(texts: list[str], gold: np.ndarray) -> tuple[float, float]:
    """Score the texts that get a theme by their mentions, as a user sees them."""
    result = pt.find_themes(texts)
    coded = [n for n, labels in enumerate(result.labels) if labels]
    scores = [np.mean([s.score for s in result.sentiment(n).values()]) for n in coded]
    return two_classes(gold[coded], np.array(scores)), len(coded) / len(texts)


def both_tones(rows: list[dict], judges: dict[str, Judge]) -> tuple[int, list[float]]:
    """Score each term of the sentences that have a positive and a negative one."""
    rows = [
        r
        for r in rows
        if {t["polarity"] for t in r.get("terms", [])} >= {"positive", "negative"}
        and len(split_sentences(r["text"])) == 1
    ]
    texts = [r["text"] for r in rows]
    terms = [
        (n, term["start"], TONES.index(term["polarity"]))
        for n, r in enumerate(rows)
        for term in r["terms"]
        if term["polarity"] in ("positive", "negative")
    ]
    if not terms:
        return 0, []
    owners, starts, gold = np.array(terms).T
    read = analyse(texts, open_encoder(None), silent, every_sentence=True)
    around = np.searchsorted((read.owner << 32) + read.span[:, 0], (owners << 32) + starts, "right")
    tones = [read.tones[np.maximum(around - 1, np.searchsorted(read.owner, owners))]]
    tones += [judge(texts)[owners] for judge in [*judges.values()][1:]]
    return len(gold), [float((table.argmax(axis=1) == gold).mean()) for table in tones]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--peers", action="store_true")
    args = options.parse_args()
    judges = {"Polytheme": ours} | (peers() if args.peers else {})
    sets = {name: records(args.data, name) for name in SETS}
    two, three, seconds = {}, {}, dict.fromkeys(judges, 0.0)
    for name, rows in sets.items():
        texts, gold = one_toned(rows)
        tables = []
        for peer, judge in judges.items():
            start = time.perf_counter()
            tables.append(judge(texts))
            seconds[peer] += time.perf_counter() - start
        two[name] = [two_classes(gold, table[:, 2] - table[:, 0]) for table in tables]
        two[name] += through_themes(texts, gold)
        if (gold == 1).any():
            three[name] = [f1_score(gold, t.argmax(axis=1), average="macro") for t in tables]
    for title, figures, more in (
        ("macro F1, two classes", two, ["by its mentions", "share with a theme"]),
        ("macro F1, three classes", three, []),
    ):
        heading(title, *judges, *more)
        for name, values in figures.items():
            row(name, *values)
        row("**mean**", *np.mean([*figures.values()], axis=0).tolist())
    row("seconds", *seconds.values(), digits=1)

    heading("sentences with both tones", "mentions", *judges)
    found = {name: both_tones(rows, judges) for name, rows in sets.items()}
    found = {name: figures for name, figures in found.items() if figures[0]}
    for name, (count, shares) in found.items():
        row(name, count, *shares)
    counts, shares = zip(*found.values(), strict=True)
    row("**all**", sum(counts), *np.average(shares, axis=0, weights=counts).tolist())

    with encoding_once():
        result = pt.find_themes(labelled(args.data, "single_clinc150")[0])
    labels = [s.label for n in range(len(result.texts)) for s in result.sentiment(n).values()]
    heading("clinc150", "mentions", "neutral", "shown in the outputs")
    row("requests", len(labels), labels.count("neutral") / len(labels), result.has_sentiment)


if __name__ == "__main__":
    main()
