"""How often an index's best matches have a document's subject, and the index's speed.

python benchmarks/similar.py DATA
"""

import random
import sqlite3
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median

import numpy as np
from sets import encoding_once, heading, parser, records, row
from sklearn.feature_extraction.text import TfidfVectorizer

import polytheme as pt

CHOSEN_ON = ["docs_reuters", "docs_20ng", "single_banking77", "single_stackoverflow"]
LEFT_OUT = ["single_clinc150", "single_massive_en", "single_tweet", "single_nhs_phase1"]
DOCUMENTS, TOP, TIMED = 1500, 5, 30


def distinct(data: Path, name: str) -> tuple[list[str], list[set[str]]]:
    """Return a sample of texts and their codes. A copy would be too easy a match."""
    rows = list({r["text"]: r for r in records(data, name) if r["labels"]}.values())
    rows = random.Random(0).sample(rows, min(len(rows), DOCUMENTS))
    return [r["text"] for r in rows], [set(r["labels"]) for r in rows]


def by_index(path: Path, texts: list[str], similarity: str = "auto") -> list[list[int]]:
    with pt.ConceptIndex(path, similarity=similarity) as index:
        if not len(index):
            index.extend(texts, range(len(texts)))
        found = index.match_each(texts, range(len(texts)), top=TOP)
        return [[match.id for match in matches] for matches in found]


def by_tf_idf(texts: list[str], **options) -> list[list[int]]:
    table = TfidfVectorizer(**options).fit_transform(texts)
    cosines = (table @ table.T).toarray() - 2 * np.eye(len(texts))
    return np.argsort(-cosines, axis=1, kind="stable")[:, :TOP].tolist()


def as_format_1(path: Path) -> Path:
    """Take from a parsed index the tables that format 1 did not have."""
    with closing(sqlite3.connect(path)) as file:
        file.executescript("DROP TABLE profiles; DROP TABLE unparsed; PRAGMA user_version = 1")
    return path


def quality(data: Path) -> None:
    others = "from format 1", "the paper's", "plain tf-idf", "tf-idf, log tf and no stop words"
    heading(f"best match, best {TOP}", "the default", *others)
    for name in CHOSEN_ON + LEFT_OUT:
        texts, codes = distinct(data, name)
        with tempfile.TemporaryDirectory() as folder, encoding_once():
            path = Path(folder, "index")
            default, papers = by_index(path, texts), by_index(path, texts, "concepts")
            migrated = by_index(as_format_1(path), texts)
        tuned = by_tf_idf(texts, sublinear_tf=True, stop_words="english")
        cells = []
        for found in (default, migrated, papers, by_tf_idf(texts), tuned):
            right = [[bool(codes[n] & codes[m]) for m in some] for n, some in enumerate(found)]
            shares = (mean(sum(hits[:k]) / k for hits in right) for k in (1, TOP))
            cells.append(", ".join(f"{share:.3f}" for share in shares))
        row(name, *cells)


def milliseconds(call, *arguments, **options) -> float:
    start = time.perf_counter()
    call(*arguments, **options)
    return 1000 * (time.perf_counter() - start)


def speed(data: Path) -> None:
    """Time `add` and `search` as the index grows.

    The stored documents repeat after about 4,000. The timed ones are new, and their time includes
    reading them.
    """
    pairs = zip(records(data, "docs_20ng"), records(data, "docs_reuters"), strict=True)
    texts = [record["text"] for pair in pairs for record in pair]
    heading("similarity", "stored", "first search, ms", "add, median", "search, median", "file MB")
    for similarity in ("auto", "concepts"):
        fresh, stored = iter(texts[: 5 * TIMED]), cycle(texts[5 * TIMED :])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "index")
            for sizes in (range(1_000), range(1_000, 10_000)):
                with encoding_once(), pt.ConceptIndex(path, similarity=similarity) as index:
                    index.extend(islice(stored, len(sizes)), sizes)
                with pt.ConceptIndex(path, similarity=similarity) as index:
                    first = milliseconds(index.search, next(fresh), top=TOP)
                    ids = (f"{sizes.stop} {n}" for n in range(TIMED))
                    add = median(milliseconds(index.add, next(fresh), id, top=TOP) for id in ids)
                    queries = islice(fresh, TIMED)
                    search = median(milliseconds(index.search, text, top=TOP) for text in queries)
                megabytes = path.stat().st_size / 1e6
                row(similarity, f"{sizes.stop:,}", first, add, search, megabytes, digits=0)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", default=["quality", "speed"])
    args = options.parse_args()
    for name, part in {"quality": quality, "speed": speed}.items():
        if name in args.parts:
            part(args.data)


if __name__ == "__main__":
    main()
