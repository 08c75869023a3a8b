"""The model file: safetensors arrays, with the rest as JSON in its header."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from polytheme.arrays import Floats
from polytheme.clustering.layers import Kind, Layer
from polytheme.clustering.scorer import Scorer
from polytheme.concepts.lexicon import Lexicon
from polytheme.concepts.passages import DocumentReader
from polytheme.encoding.encoder import Encoder, EncoderChoice, open_encoder
from polytheme.errors import EncoderError, ModelFileError
from polytheme.options import ASPECTS
from polytheme.themes.coder import Coder, Correction
from polytheme.themes.coding import Rule
from polytheme.themes.theme import Theme

FORMAT = 3
_PLAIN = ("clusters", "overlaps", "last_id", "question", "answers", "parents")
_DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)

_Values = dict[str, Any]


def dump(fields: Mapping[str, Any]) -> bytes:
    """Return the file for a model's fields."""
    coder: Coder = fields["coder"]
    arrays: _Values = {"signature": coder.encoder.signature}
    layers = []
    for n, layer in enumerate(coder.layers):
        scorer = layer.scorer
        settings = {"temperature": scorer.temperature, "floor": scorer.floor}
        cues = [*layer.cues]
        layers.append(
            {"kind": layer.kind, "columns": layer.columns, "scorer": settings, "cues": cues}
        )
        if cues:
            arrays[f"cues.{n}"] = np.array([*layer.cues.values()], np.float16)
        # Unit vectors lie on a grid that float16 holds exactly.
        arrays[f"prototypes.{n}"] = scorer.prototypes.astype(np.float16)
        arrays[f"votes.{n}"] = scorer.votes.astype(np.float32)
        if scorer.slopes is not None:
            arrays[f"slopes.{n}"] = scorer.slopes
    if reader := coder.reader:
        lexicon = reader.lexicon
        arrays |= {"keys": lexicon.keys, "idf": lexicon.idf}
        arrays["projection"] = lexicon.projection.astype(np.float16)
    header = {
        "format": FORMAT,
        "themes": [asdict(theme) for theme in fields["themes"]],
        "rule": asdict(coder.rule),
        "layers": layers,
        "reader": reader and {"reach": reader.reach, "weight": reader.weight},
        "corrections": coder.corrections,
        "encoder": coder.encoder.origin,
        "english": coder.encoder.english,
        **{name: fields[name] for name in _PLAIN},
    }
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    return save(tensors, {"polytheme": json.dumps(header)})


def read(path: Path, choice: EncoderChoice) -> _Values:
    """Return the fields of the model in a file."""
    if not path.is_file():
        raise ModelFileError(f"There is no file {path}. Name the .polytheme file that was saved.")
    try:
        with safe_open(path, "np") as file:
            header = json.loads(file.metadata()["polytheme"])
            if header["format"] > FORMAT:
                raise ModelFileError(
                    f"{path} has format {header['format']}, and this release reads up to "
                    f"{FORMAT}. Upgrade Polytheme."
                )
            arrays = {name: _widened(file.get_tensor(name)) for name in file.keys()}  # noqa: SIM118
        if header["format"] == 1:
            header, arrays = _from_format_1(header, arrays)
        encoder = _encoder(path, choice, header, arrays["signature"])
        return _fields(header, _coder(header, arrays, encoder))
    except (*_DAMAGE, OSError, SafetensorError) as error:
        raise ModelFileError(
            f"{path} is not a Polytheme model, or is damaged ({error}). "
            "Name a file written by `polytheme themes --out` or by model.save."
        ) from error


def _widened(array: Any) -> Any:
    _require(np.isfinite(array).all(), "it holds a number that is not finite")
    return array.astype(np.float32) if array.dtype.kind == "f" else array


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def _all_are(kind: type, *values: object) -> bool:
    return all(type(value) is kind for value in values)


def _from_format_1(header: _Values, arrays: _Values) -> tuple[_Values, _Values]:
    """Format 1 has one scorer, for English statements, and neither nets nor corrections."""
    layers = [{"kind": "beside", "columns": [], "scorer": header["scorer"]}]
    absent: _Values = {
        "reader": None,
        "corrections": {},
        "english": True,
        "answers": None,
        "parents": [],
    }
    renamed = {f"{name}.0": arrays[name] for name in ("prototypes", "votes")}
    return {**header, **absent, "layers": layers}, arrays | renamed


def _coder(header: _Values, arrays: _Values, encoder: Encoder) -> Coder:
    reader, dimensions = None, len(encoder.signature)
    if header["reader"]:
        lexicon = Lexicon(arrays["keys"], arrays["idf"], arrays["projection"])
        reader = DocumentReader(lexicon, **header["reader"])
        words, more = lexicon.projection.shape
        whole = lexicon.keys.shape == lexicon.idf.shape == (words,)
        _require(whole and reader.reach > 0 and 0 <= reader.weight <= 1, "its concepts disagree")
        dimensions += more
    rule = Rule(**header["rule"])
    sound = 0 < rule.threshold <= 1 and -2 <= rule.margin <= 2 and rule.long_text >= 0
    _require(sound and rule.by in (None, *ASPECTS), "its rule is out of range")
    corrections = {key: Correction(*map(tuple, own)) for key, own in header["corrections"].items()}
    coder = Coder(encoder, (), rule, reader, corrections)
    for n, own in enumerate(header["layers"]):
        prototypes, votes = arrays[f"prototypes.{n}"], arrays[f"votes.{n}"]
        scorer = Scorer(prototypes, votes, **own["scorer"], slopes=arrays.get(f"slopes.{n}"))
        # Formats 1 and 2 have no cues.
        cues = dict(zip(own.get("cues", ()), arrays.get(f"cues.{n}", ()), strict=True))
        layer = Layer(scorer, own["kind"], tuple(own["columns"]), cues)
        rows, columns = votes.shape
        shaped = prototypes.shape == (rows, dimensions) and (
            scorer.slopes is None or scorer.slopes.shape == (dimensions + 1, columns)
        )
        shaped &= all(row.shape == (columns,) and abs(row).max() <= 1 for row in cues.values())
        placed = _known(layer.columns, coder) and layer.kind in get_args(Kind)
        placed &= layer.kind != "lessons" or len(layer.columns) == columns
        placed &= layer.kind != "within" or min(len(layer.columns), columns) > 0
        sound = 1e-4 < scorer.temperature < 10 and -1 <= scorer.floor <= 1
        _require(shaped and placed and sound, f"its scorer {n} does not fit")
        coder = coder.under(layer)
    changed = [given + denied for given, denied in corrections.values()]
    _require(all(own and _known(own, coder) for own in changed), "its corrections do not fit")
    return coder


def _known(columns: tuple[int, ...], coder: Coder) -> bool:
    return _all_are(int, *columns) and all(0 <= column < coder.width for column in columns)


def _fields(header: _Values, coder: Coder) -> _Values:
    lists = (*ASPECTS, "examples")
    themes = tuple(
        Theme(theme["id"], theme["name"], theme["count"], *(tuple(theme[n]) for n in lists))
        for theme in header["themes"]
    )
    clusters = tuple(tuple(own) for own in header["clusters"])
    overlaps = tuple((tuple(own), rows) for own, rows in header["overlaps"])
    parents = tuple((id, name) for id, name in header["parents"])
    ids = {theme.id for theme in themes}
    numbers = [
        *ids,
        *(t.count for t in themes),
        *(n for own, rows in overlaps for n in (*own, rows)),
    ]
    words = [word for t in themes for n in lists for word in (t.name, *getattr(t, n))]
    typed = _all_are(int, *numbers, header["last_id"], header["answers"] or 0) and _all_are(
        str, *words, *(t.name for t in themes), *dict(parents).values(), header["question"] or ""
    )
    known = all(own and _known(own, coder) for own in clusters) and {*dict(parents)} <= ids
    in_range = all(0 <= number < 2**62 for number in numbers)
    _require(typed and known and in_range, "its themes and its scorer disagree")
    _require(len(clusters) == len(themes) == len(ids), "its themes and its scorer disagree")
    built = {"themes": themes, "clusters": clusters, "overlaps": overlaps, "parents": parents}
    return {name: header[name] for name in _PLAIN} | built | {"coder": coder}


def _encoder(path: Path, choice: EncoderChoice, header: _Values, signature: Floats) -> Encoder:
    origin, english = dict(header["encoder"]), bool(header["english"])
    if choice is None and not origin:
        raise EncoderError(
            f"{path} was fitted with your own encoder. Pass it again, as encoder= or --encoder."
        )
    if choice is None or choice == origin.get("name"):
        encoder = open_encoder(str(origin["name"]), origin.get("revision"), english)
    else:
        encoder = open_encoder(choice, english=english)
    if encoder.signature.shape != signature.shape or encoder.signature @ signature < 0.98:
        wanted = origin.get("name", "the one that you fitted it with")
        raise EncoderError(f"{path} was fitted with another encoder than this. Use {wanted}.")
    return encoder
