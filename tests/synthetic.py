"""Results with chosen labels, for which no text is encoded."""

import numpy as np
from scipy.sparse import csr_array

from polytheme.api.model import Result
from polytheme.encoding.encoder import open_encoder
from polytheme.model.codeframe import Codeframe
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding
from polytheme.model.theme import Theme
from polytheme.reading.values import Rows

# Evidence is neutral, unless it is one of these words.
TONES = {"awful": 0, "superb": 2}


def make_result(names, rows, examples=None):
    """A row is (text, {theme id: the words that show it}), or a text alone for a non-answer."""
    themes = tuple(
        Theme(id, name, 0, (name,), (), (), tuple((examples or {}).get(id, ())))
        for id, name in names.items()
    )
    column = {id: n for n, id in enumerate(names)}
    texts = tuple(row if isinstance(row, str) else row[0] for row in rows)
    memberships = np.zeros((len(rows), len(names)))
    owners, spans, evidence = [], [], []
    for n, row in enumerate(rows):
        if not isinstance(row, str):
            for rank, (id, words) in enumerate(row[1].items() or [(None, row[0])]):
                start = row[0].index(words)
                owners.append(n)
                spans.append((start, start + len(words)))
                evidence.append(np.zeros(len(names)))
                if id is not None:
                    memberships[n, column[id]] = evidence[-1][column[id]] = 0.9 - rank / 1000
    coding = Coding(
        csr_array(memberships),
        csr_array(np.reshape(evidence, (len(owners), len(names)))),
        np.array(owners, np.int64),
        np.array(spans, np.int64).reshape(-1, 2),
        np.eye(3)[[TONES.get(texts[n][a:b], 1) for n, (a, b) in zip(owners, spans, strict=True)]],
    )
    clusters, last_id = tuple((n,) for n in range(len(names))), max(names, default=0)
    model = Codeframe(Coder(open_encoder(None)), themes, clusters, last_id=last_id)
    return Result(model, Rows(texts, list(texts), np.arange(len(rows))), coding)


def from_marks(marks):
    """Make a result of rows x themes of booleans. Ids count from 1."""
    names = {n + 1: f"theme {n + 1}" for n in range(marks.shape[1])}
    rows = [
        (f"answer {n}", dict.fromkeys((np.flatnonzero(row) + 1).tolist(), "answer"))
        for n, row in enumerate(marks)
    ]
    return make_result(names, rows)


def stay():
    """Six model-written rows: three coded, one uncoded, a non-answer and a blank."""
    rows = [
        ("Good breakfast but slow wifi", {4: "Good breakfast", 7: "slow wifi"}),
        ("😀😀 The wifi dropped, mail guest@example.com", {7: "The wifi dropped"}),
        ("Cold café breakfast", {4: "Cold café breakfast"}),
        ("We saw a heron", {}),
        "n/a",
        "",
    ]
    examples = {4: ["Good breakfast"], 7: ["slow wifi"]}
    return make_result({4: "breakfast", 7: "wifi", 9: "parking"}, rows, examples)
