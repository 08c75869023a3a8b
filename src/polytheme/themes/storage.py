"""The model file: safetensors arrays, with the rest as JSON in its header."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from polytheme.arrays import Floats
from polytheme.clustering.scorer import Scorer
from polytheme.encoding.encoder import Encoder, EncoderChoice, open_encoder
from polytheme.errors import EncoderError, ModelFileError
from polytheme.themes.coding import Rule
from polytheme.themes.theme import Theme

FORMAT = 1
_LISTS = ("objects", "properties", "behaviours", "examples")


def dump(fields: Mapping[str, Any]) -> bytes:
    """Return the file for a model's fields."""
    scorer, encoder = fields["scorer"], fields["encoder"]
    header = {
        "format": FORMAT,
        "themes": [asdict(theme) for theme in fields["themes"]],
        "rule": asdict(fields["rule"]),
        "scorer": {"temperature": scorer.temperature, "floor": scorer.floor},
        "encoder": encoder.origin,
        **{name: fields[name] for name in ("clusters", "overlaps", "last_id", "question")},
    }
    arrays = {
        # Unit vectors lie on a grid that float16 holds exactly.
        "prototypes": scorer.prototypes.astype(np.float16),
        "votes": scorer.votes.astype(np.float32),
        "signature": encoder.signature,
    }
    return save(arrays, {"polytheme": json.dumps(header)})


def read(path: Path, choice: EncoderChoice) -> dict[str, Any]:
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
            prototypes, votes, signature = (
                file.get_tensor(name).astype(np.float32)
                for name in ("prototypes", "votes", "signature")
            )
        fields = _fields(header, prototypes, votes)
        origin = dict(header["encoder"])
    except (AttributeError, KeyError, OSError, SafetensorError, TypeError, ValueError) as error:
        raise ModelFileError(
            f"{path} is not a Polytheme model, or is damaged ({error}). "
            "Name a file written by `polytheme themes --out` or by model.save."
        ) from error
    return {**fields, "encoder": _encoder(path, choice, origin, signature)}


def _fields(header: dict[str, Any], prototypes: Floats, votes: Floats) -> dict[str, Any]:
    themes = tuple(
        Theme(theme["id"], theme["name"], theme["count"], *(tuple(theme[n]) for n in _LISTS))
        for theme in header["themes"]
    )
    clusters = tuple(tuple(own) for own in header["clusters"])
    rows, columns = votes.shape
    known = all(own and set(own) <= set(range(columns)) for own in clusters)
    if not known or len(clusters) != len(themes) or rows != len(prototypes):
        raise ValueError("its themes and its scorer disagree")
    return {
        "themes": themes,
        "clusters": clusters,
        "scorer": Scorer(prototypes, votes, **header["scorer"]),
        "rule": Rule(**header["rule"]),
        "overlaps": tuple((tuple(own), rows) for own, rows in header["overlaps"]),
        "last_id": header["last_id"],
        "question": header["question"],
    }


def _encoder(
    path: Path, choice: EncoderChoice, origin: dict[str, str], signature: Floats
) -> Encoder:
    if choice is None and not origin:
        raise EncoderError(
            f"{path} was fitted with your own encoder. Pass it again, as encoder= or --encoder."
        )
    if choice is None or choice == origin.get("name"):
        encoder = open_encoder(origin["name"], origin.get("revision"))
    else:
        encoder = open_encoder(choice)
    if encoder.signature.shape != signature.shape or encoder.signature @ signature < 0.98:
        wanted = origin.get("name", "the one that you fitted it with")
        raise EncoderError(f"{path} was fitted with another encoder than this. Use {wanted}.")
    return encoder
