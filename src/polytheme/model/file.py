"""The model file: safetensors arrays, with the rest as JSON in its header."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from polytheme.arrays import Floats
from polytheme.choices import ASPECTS
from polytheme.cleaning.boilerplate import Cleaner
from polytheme.clustering.scorer import Scorer
from polytheme.concepts.lexicon import Lexicon
from polytheme.encoding.encoder import Encoder, EncoderChoice, open_encoder
from polytheme.errors import EncoderError, ModelFileError
from polytheme.model.codeframe import Codeframe, LlmWork
from polytheme.model.coder import Coder
from polytheme.model.corrected import Correction
from polytheme.model.layers import Layer, Rest
from polytheme.model.old_formats import OLD_LAYERS, Values, upgraded
from polytheme.model.scoring import Rule
from polytheme.model.sent_on import sent_on
from polytheme.model.taught_file import read_teaching, write_teaching
from polytheme.model.theme import Theme
from polytheme.model.wave import Wave
from polytheme.segments.answer_segmenter import AnswerSegmenter
from polytheme.segments.passage_segmenter import PassageSegmenter

FORMAT = 7
_KINDS = {layer.kind: layer for layer in (Layer, Rest, *OLD_LAYERS)}
_PLAIN = (
    "clusters",
    "overlaps",
    "last_id",
    "question",
    "answers",
    "parents",
    "seed",
    "method",
    "wave",
    "llm",
)
_DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def write_model(path: Path, codeframe: Codeframe) -> None:
    """Write a model's file. `write_whole` makes that safe against a crash."""
    path.write_bytes(model_bytes(sent_on(codeframe)))


def model_bytes(codeframe: Codeframe) -> bytes:
    """Return the content of a model's file."""
    coder, segmenter = codeframe.coder, codeframe.coder.segmenter
    arrays: Values = {"signature": coder.encoder.signature}
    header: Values = {
        "format": FORMAT,
        "themes": [asdict(theme) for theme in codeframe.themes],
        "rule": asdict(coder.rule),
        "cleaner": asdict(coder.cleaner),
        "statements": {},
        "layers": [_write_layer(layer, n, arrays) for n, layer in enumerate(coder.layers)],
        "reader": None,
        "corrections": coder.corrections,
        "encoder": coder.encoder.origin,
        "english": coder.encoder.english,
        **{name: getattr(codeframe, name) for name in _PLAIN},
        **write_teaching(codeframe, arrays),
    }
    if isinstance(segmenter, PassageSegmenter):
        header["reader"] = {"reach": segmenter.reach, "weight": segmenter.weight}
        arrays |= {"keys": segmenter.lexicon.keys, "idf": segmenter.lexicon.idf}
        arrays["projection"] = segmenter.lexicon.projection.astype(np.float16)
    else:
        header["statements"] = asdict(segmenter)
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    return save(tensors, {"polytheme": json.dumps(header)})


def _write_layer(layer: Layer, n: int, arrays: Values) -> Values:
    """Add the nth layer's arrays, and return its part of the header."""
    scorer = layer.scorer
    # Unit vectors lie on a grid that float16 holds exactly.
    arrays[f"prototypes.{n}"] = scorer.prototypes.astype(np.float16)
    arrays[f"votes.{n}"] = scorer.votes.astype(np.float32)
    if scorer.slopes is not None:
        arrays[f"slopes.{n}"] = scorer.slopes
    if layer.cues:
        arrays[f"cues.{n}"] = np.array([*layer.cues.values()], np.float16)
    numbers = {"temperature": scorer.temperature, "floor": scorer.floor}
    return {"kind": layer.kind, "columns": layer.columns, "scorer": numbers, "cues": [*layer.cues]}


def read_model(path: Path, choice: EncoderChoice = None) -> Codeframe:
    """Read a model's file, of this format or an earlier one."""
    if not path.is_file():
        raise ModelFileError(f"There is no file {path}. Name the .polytheme file that was saved.")
    try:
        return parse_model(path.read_bytes(), path, choice)
    except OSError as error:
        raise ModelFileError(f"Cannot read {path}: {error.strerror}. Name a model.") from error


def parse_model(data: bytes, source: object, choice: EncoderChoice = None) -> Codeframe:
    """Read the content of a model's file. Errors name it as `source`."""
    try:
        arrays = {name: _widened(array) for name, array in load(data).items()}
        # `load` has checked the header, but does not return it. Its length is in the first 8 bytes.
        metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"]
        header = json.loads(metadata["polytheme"])
        if header["format"] > FORMAT:
            raise ModelFileError(
                f"{source} has format {header['format']}, and this release reads up to "
                f"{FORMAT}. Upgrade Polytheme."
            )
        header, arrays = upgraded(header, arrays)
        encoder = _encoder(source, choice, header, arrays["signature"])
        return read_teaching(_codeframe(header, _coder(header, arrays, encoder)), header, arrays)
    except (*_DAMAGE, SafetensorError) as error:
        raise ModelFileError(
            f"{source} is not a Polytheme model, or is damaged ({error}). "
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


def _coder(header: Values, arrays: Values, encoder: Encoder) -> Coder:
    rule, dimensions = Rule(**header["rule"]), len(encoder.signature)
    statements = AnswerSegmenter(**header["statements"])
    sound = 0 < rule.threshold <= 1 and -2 <= rule.margin <= 2 and rule.long_text >= 0
    sound &= 0 <= rule.crowding <= 10 and (encoder.has_heads or not statements.focused)
    _require(sound and statements.by in (None, *ASPECTS), "its rule is out of range")
    learnt = {name: tuple(words) for name, words in header["cleaner"].items() if words is not None}
    listed = [word for words in learnt.values() for word in words]
    _require(_all_are(str, *listed) and all(listed), "its stock phrases are not text")
    corrections = {key: Correction(*map(tuple, two)) for key, two in header["corrections"].items()}
    coder = Coder(encoder, statements, (), rule, corrections, cleaner=Cleaner(**learnt))
    if header["reader"]:
        lexicon = Lexicon(arrays["keys"], arrays["idf"], arrays["projection"])
        segmenter = PassageSegmenter(lexicon, **header["reader"])
        words, concept_dimensions = lexicon.projection.shape
        shaped = lexicon.keys.shape == lexicon.idf.shape == (words,)
        sound = segmenter.reach > 0 and 0 <= segmenter.weight <= 1
        _require(shaped and sound, "its concepts disagree")
        coder, dimensions = replace(coder, segmenter=segmenter), dimensions + concept_dimensions
    for n, about in enumerate(header["layers"]):
        layer = _read_layer(about, n, arrays, dimensions)
        _require(_known(layer.columns, coder), f"its scorer {n} does not fit")
        coder = coder.with_layer(layer)
    changed = [given + denied for given, denied in corrections.values()]
    _require(all(both and _known(both, coder) for both in changed), "its corrections do not fit")
    return coder


def _read_layer(about: Values, n: int, arrays: Values, dimensions: int) -> Layer:
    prototypes, votes = arrays[f"prototypes.{n}"], arrays[f"votes.{n}"]
    scorer = Scorer(prototypes, votes, **about["scorer"], slopes=arrays.get(f"slopes.{n}"))
    cues = dict(zip(about["cues"], arrays.get(f"cues.{n}", ()), strict=True))
    layer = _KINDS[about["kind"]](scorer, tuple(about["columns"]), cues)
    rows, columns = votes.shape
    shaped = prototypes.shape == (rows, dimensions) and (
        scorer.slopes is None or scorer.slopes.shape == (dimensions + 1, columns)
    )
    shaped &= all(row.shape == (columns,) and abs(row).max() <= 1 for row in cues.values())
    sound = 1e-4 < scorer.temperature < 10 and -1 <= scorer.floor <= 1
    _require(shaped and sound and layer.is_consistent, f"its scorer {n} does not fit")
    return layer


def _known(columns: tuple[int, ...], coder: Coder) -> bool:
    return _all_are(int, *columns) and all(0 <= column < coder.width for column in columns)


def _codeframe(header: Values, coder: Coder) -> Codeframe:
    lists = (*ASPECTS, "examples")
    themes = tuple(
        Theme(
            theme["id"],
            theme["name"],
            theme["count"],
            *(tuple(theme[n]) for n in lists),
            general=bool(theme.get("general")),
        )
        for theme in header["themes"]
    )
    clusters = tuple(tuple(columns) for columns in header["clusters"])
    overlaps = tuple((tuple(columns), rows) for columns, rows in header["overlaps"])
    parents = tuple((id, name) for id, name in header["parents"])
    ids = {theme.id for theme in themes}
    numbers = [
        *ids,
        *(t.count for t in themes),
        *(n for columns, rows in overlaps for n in (*columns, rows)),
    ]
    words = [word for t in themes for n in lists for word in (t.name, *getattr(t, n))]
    typed = _all_are(int, *numbers, header["last_id"], header["answers"] or 0) and _all_are(
        str, *words, *(t.name for t in themes), *dict(parents).values(), header["question"] or ""
    )
    known = (
        all(columns and _known(columns, coder) for columns in clusters) and {*dict(parents)} <= ids
    )
    in_range = all(0 <= number < 2**62 for number in numbers)
    _require(typed and known and in_range, "its themes and its scorer disagree")
    _require(len(clusters) == len(themes) == len(ids), "its themes and its scorer disagree")
    last_id, question, answers = header["last_id"], header["question"], header["answers"]
    codeframe = Codeframe(coder, themes, clusters, overlaps, last_id, question, answers, parents)
    if wave := header["wave"] and Wave(*header["wave"]):
        sums = wave.tally([]) if wave.sums else np.ones((2, 3))
        _require(_all_are(str, wave.name) and sums.shape == (2, 3), "its wave is unreadable")
    llm = LlmWork(str(header["llm"][0]), bool(header["llm"][1])) if header["llm"] else None
    return replace(
        codeframe, seed=header["seed"], method=header["method"], wave=wave or None, llm=llm
    )


def _encoder(source: object, choice: EncoderChoice, header: Values, signature: Floats) -> Encoder:
    origin, english = dict(header["encoder"]), bool(header["english"])
    if choice is None and not origin:
        raise EncoderError(
            f"{source} was fitted with your own encoder. Pass it again, as encoder= or --encoder."
        )
    if choice is None or choice == origin.get("name"):
        encoder = open_encoder(str(origin["name"]), origin.get("revision"), english)
    else:
        encoder = open_encoder(choice, english=english)
    if encoder.signature.shape != signature.shape or encoder.signature @ signature < 0.98:
        wanted = origin.get("name", "the one that you fitted it with")
        raise EncoderError(f"{source} was fitted with another encoder than this. Use {wanted}.")
    return encoder
