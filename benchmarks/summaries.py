"""Summaries beside sumy's, and query mining beside plain search.

pip install rouge-score sumy
python benchmarks/summaries.py DATA
"""

import random
import re
import time
import tracemalloc
import warnings
from importlib import import_module
from statistics import mean
from unittest.mock import patch

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sets import encoding_once, heading, parser, records, row
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.utils import get_stop_words

import polytheme as pt
from polytheme.encoding.encoder import open_encoder
from polytheme.summaries.collection import collect

SUMY = {"LexRank": "lex_rank", "SumBasic": "sum_basic", "Lsa": "lsa"}
SHOWN = 10
QUERIES = ["oil prices", "interest rates", "takeover bids", "bad weather for crops", "layoffs"]
QUERIES += ["trade war with Japan", "gold mines", "lawsuits", "third world debt", "shipping"]


class Words:
    """sumy's own tokenizer needs a download, so it gets our sentences and these words."""

    language = "english"
    to_words = staticmethod(re.compile(r"[A-Za-z][A-Za-z'-]*").findall)


def sumy(name: str, documents: list[str], words: int) -> str:
    """Take sumy's sentences, best first, and cut them at the budget."""
    module = import_module(f"sumy.summarizers.{SUMY[name]}")
    summarizer = getattr(module, f"{name}Summarizer")(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    found, _ = collect(documents, None, "english")
    sentences = [Sentence(found.texts[n], Words) for n in found.places[:, 0].tolist()]
    ranked = []
    summarizer(
        ObjectDocumentModel([Paragraph(sentences)]), lambda rated: ranked.extend(rated) or rated
    )
    return " ".join(" ".join(str(item.sentence) for item in ranked).split()[:words])


def news(data) -> list[dict]:
    """Reuters stories, with their headlines standing in for summaries."""
    parted = (record["text"].partition("\n") for record in records(data, "docs_reuters"))
    long = [(head, body) for head, _, body in parted if head.isupper() and len(body.split()) > 150]
    # Skip the first 80 stories, because they were used to choose the method.
    return [{"documents": [body], "references": [head]} for head, body in long[80:280]]


def quality(data) -> None:
    tasks = [
        (records(data, "summ_opinosis"), 25, "rouge2"),
        (records(data, "summ_fewsum_amazon"), 50, "rouge2"),
        (news(data), 45, "rouge1"),
    ]
    systems = {
        "Polytheme": lambda texts, words: pt.summarize(texts, words).text,
        "Polytheme, `frecca`": lambda texts, words: (
            pt.summarize(texts, words, method="frecca").text
        ),
        **{
            f"sumy {name}": lambda texts, words, name=name: sumy(name, texts, words)
            for name in SUMY
        },
        "the first words": lambda texts, words: " ".join(" ".join(texts).split()[:words]),
    }
    heading("system", "Opinosis, ROUGE-2 F", "FewSum Amazon, ROUGE-2 F", "Reuters, ROUGE-1 F")
    for name, system in systems.items():
        figures = []
        for cases, words, measure in tasks:
            scorer = RougeScorer([measure], use_stemmer=True)
            made = [(system(case["documents"], words), case["references"]) for case in cases]
            each = (
                mean(scorer.score(r, text)[measure].fmeasure for r in references)
                for text, references in made
            )
            figures.append(100 * mean(each))
        row(name, *figures, digits=2)


def speed(data) -> None:
    sentences = [text for case in records(data, "summ_opinosis") for text in case["documents"]]
    pt.summarize(sentences[-20:])
    heading("3,000 sentences", "seconds")
    for name, call in {
        "Polytheme": pt.summarize,
        "sumy LexRank": lambda t: sumy("LexRank", t, 100),
    }.items():
        start = time.perf_counter()
        call(sentences[:3000])
        row(name, time.perf_counter() - start, digits=1)
    stories = [record["text"] for record in records(data, "docs_reuters")]
    heading("news stories", "`summarize`, seconds", "`mine`, seconds")
    for size in (20, 600, 2000):
        start = time.perf_counter()
        pt.summarize(stories[:size])
        middle = time.perf_counter()
        pt.mine(QUERIES[0], stories[:size])
        row(f"{size:,}", middle - start, time.perf_counter() - middle, digits=1)
    heading("sentences", "peak MB allocated")
    texts = [record["text"] for record in records(data, "speed_100k")]
    for size in (3_000, 30_000, 100_000):
        tracemalloc.start()
        pt.summarize(texts[:size])
        row(f"{size:,}", tracemalloc.get_traced_memory()[1] / 1e6, digits=0)
        tracemalloc.stop()


def mining(data) -> None:
    """The query is a debate's topic. Three arguments for half of its key points are known."""
    rows = records(data, "multi_argkp")
    texts, encoder = [record["text"] for record in rows], open_encoder(None)
    vectors, ours, plain = encoder.encode(texts), [], []
    for topic in sorted({record["topic"] for record in rows}):
        wanted = {n for n, record in enumerate(rows) if record["topic"] == topic}
        points = sorted({point for n in wanted for point in rows[n]["labels"]})
        random.Random(1).shuffle(points)
        read = [
            n
            for p in points[::2]
            for n in [n for n in sorted(wanted) if rows[n]["labels"] == [p]][:3]
        ]
        mined = pt.mine(topic, texts, [texts[n] for n in read])
        ranked = np.argsort(-(vectors @ encoder.encode([topic])[0]), kind="stable").tolist()
        hits = [n for n, _ in mined.documents]
        leads = [lead.sentences[0].document for lead in mined.novel]
        unread = [n for n in ranked if n not in read]
        for scores, found, shown in ((ours, hits, leads), (plain, ranked[: len(hits)], unread)):
            right = len(wanted.intersection(found))
            met = {point for n in shown[:SHOWN] for point in rows[n]["labels"]}
            recalls = (
                len(met.intersection(half)) / len(half) for half in (points[1::2], points[::2])
            )
            scores.append([right / len(found), right / len(wanted), *recalls])
    heading("system", "precision", "recall", "withheld points met", "known points repeated")
    row("`mine`", *np.mean(ours, axis=0).tolist())
    row("top-k search, with the same k", *np.mean(plain, axis=0).tolist())


def shortcut(data) -> None:
    """What a search loses by not reading every sentence of 600 news stories."""
    stories = [record["text"] for record in records(data, "docs_reuters")[:600]]
    found = [dict(pt.mine(query, stories).documents) for query in QUERIES]
    with patch("polytheme.summaries.relevance.READ_WHOLE", np.inf):
        wanted = [[n for n, _ in pt.mine(query, stories).documents] for query in QUERIES]
    heading("documents", "found by reading all", "also found by the shortcut")
    for name, top in (("all", None), (f"each query's best {SHOWN}", SHOWN)):
        kept = [n in some for some, whole in zip(found, wanted, strict=True) for n in whole[:top]]
        row(name, len(kept), sum(kept))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", default=["speed", "quality", "mining", "shortcut"])
    args = options.parse_args()
    warnings.simplefilter("ignore")
    if "speed" in args.parts:
        speed(args.data)
    with encoding_once():
        for name, part in {"quality": quality, "mining": mining, "shortcut": shortcut}.items():
            if name in args.parts:
                part(args.data)


if __name__ == "__main__":
    main()
