"""What must hold for any bytes given to the parsers that we wrote."""

import json
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from safetensors import safe_open
from safetensors.numpy import save_file

import polytheme as pt
from polytheme.language.sentences import split_sentences
from polytheme.language.whole_sentences import whole_sentences
from polytheme.privacy.mask import mask
from polytheme.reading.codebook import joined, parse_codebook, read_codebook
from polytheme.reading.questions import Request, choose_questions
from polytheme.reading.tables.delimited import read_delimited, read_records
from polytheme.reading.text import Text

FIXTURES = Path(__file__).parent.parent / "tests" / "fixtures"
VALUES = [None, True, -1, 0, 1, 2, 7, 10**30, 0.5, 1e300, "", "x", "lessons", "within", "rest"]
VALUES += [[], [0], [-1], [99], [[0], 1], [[]], {}, {"a": 1}, float("nan")]


def header(data: bytes) -> None:
    with suppress(pt.InputError):
        table = read_delimited(Text(data, "utf-8", "fuzz"), [])
        assert all(len(row) == len(table.columns) for row in table.rows())
        assert len([*table.rows()]) == table.size
        if table.size:
            assert choose_questions(table, Request())[0]


def sentences(data: bytes) -> None:
    text = data.decode(errors="ignore")
    for spans in (split_sentences(text), whole_sentences(text)):
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges) and all(start < end for start, end in spans)
        assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
    assert len(mask(text)) == len(text)


def codebook(data: bytes) -> None:
    with suppress(pt.InputError):
        grid = [record.texts for record in read_records(Text(data, "utf-8", "fuzz"), ["name"])]
        for group in joined(read_codebook(parse_codebook(grid, "fuzz"))):
            assert group[0].name and group[0].action in ("keep", "split")


@cache
def _fixture(number: int) -> tuple[str, dict]:
    paths = sorted(FIXTURES.glob("*.polytheme"))
    with safe_open(paths[number % len(paths)], "np") as file:
        return file.metadata()["polytheme"], {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118


def model(data: bytes) -> None:
    """Each byte picks a branch of a fixture's header, and then the value to put there."""
    choices = iter(data)
    text, arrays = _fixture(next(choices, 0))
    root = json.loads(text)
    for first in choices:
        # The encoder's name stays, since any other would be looked up on the network.
        node, keys = root, [key for key in root if key != "encoder"]
        key = keys[first % len(keys)]
        while isinstance(node[key], dict | list) and node[key] and (pick := next(choices, 0)):
            node = node[key]
            key = [*node][pick % len(node)] if isinstance(node, dict) else pick % len(node)
        node[key] = json.loads(json.dumps(VALUES[next(choices, 0) % len(VALUES)]))
    with tempfile.TemporaryDirectory() as folder, suppress(pt.PolythemeError):
        save_file(arrays, path := Path(folder, "model"), {"polytheme": json.dumps(root)})
        loaded = pt.load(path)
        result = loaded.assign(
            ["The wifi was slow and the staff were rude", "It smelled of lavender"]
        )
        assert ((result.memberships.data >= 0) & (result.memberships.data <= 1)).all()
        assert all(result.evidence(row) for row in range(2) if result.labels[row])
        assert len(result.nets) == len(loaded.nets)
        loaded.save(path)


TARGETS = {target.__name__: target for target in (header, sentences, codebook, model)}
