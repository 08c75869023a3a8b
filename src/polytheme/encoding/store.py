"""Keep each encoder's built graph in the cache."""

import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import platformdirs

from polytheme.encoding import published
from polytheme.encoding.published import CONFIG, NEEDED, POOLING, TOKENIZER, WEIGHTS, Source
from polytheme.encoding.tokens import Tokenizer
from polytheme.errors import EncoderError

_GRAPH_VERSION = 1
# The student is MiniLM's embeddings under these layers, which `training/train_student.py` made.
_STUDENT_LAYERS = Path(__file__).with_name("student.safetensors")


def prepare(source: Source) -> Path:
    """Return a cache folder with `graph.onnx`, `tokenizer.json` and `about.json`.

    One that was built before needs no network.
    """
    folder = _own_folder(source)
    identity = _stamp(folder) if folder else f"{source.name}@{source.revision}"
    key = hashlib.sha256(identity.encode()).hexdigest()[:16]
    cache = Path(os.environ.get("POLYTHEME_CACHE") or platformdirs.user_cache_dir("polytheme"))
    target = cache / f"{'student' if source.is_student else 'encoder'}-v{_GRAPH_VERSION}-{key}"
    if target.is_dir() and source.sha256 in (None, read_about(target)["sha256"]):
        return target
    if folder:
        origin = {"sha256": published.check_folder(folder, source)}
    else:
        folder, digest = published.download(source)
        origin = {"name": source.name, "revision": folder.name, "sha256": digest}
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            staged = Path(scratch, "encoder")
            _build(folder, staged, source, origin)
            if target.is_dir() and read_about(target)["sha256"] != origin["sha256"]:
                target.rename(Path(scratch, "built from damaged weights"))
            staged.rename(target)
    except OSError as error:
        # Another process may have finished the same build first.
        if not (target.is_dir() and read_about(target)["sha256"] == origin["sha256"]):
            raise EncoderError(
                f"Cannot write the encoder to {cache}: {error.strerror}. "
                "Set POLYTHEME_CACHE to a folder that you can write to."
            ) from error
    return target


def read_about(built: Path) -> dict[str, Any]:
    """Return what is known of an encoder in the cache."""
    return dict(json.loads((built / "about.json").read_bytes()))


def _own_folder(source: Source) -> Path | None:
    """Return the user's folder of an encoder's files, if they named one."""
    if source.variable:
        return Path(setting) if (setting := os.environ.get(source.variable)) else None
    return Path(source.name) if Path(source.name).is_dir() else None


def _stamp(folder: Path) -> str:
    if missing := [name for name in NEEDED if not (folder / name).is_file()]:
        raise EncoderError(
            f"The encoder folder {folder} lacks {', '.join(missing)}. "
            "Copy the missing files from the model's page on huggingface.co."
        )
    stats = [(folder / name).stat() for name in NEEDED]
    return f"{folder.resolve()} {[(s.st_size, s.st_mtime_ns) for s in stats]}"


def _build(folder: Path, target: Path, source: Source, origin: dict[str, str]) -> None:
    from safetensors.numpy import load_file

    from polytheme.encoding.onnx_graph import CALIBRATION_TEXT, build_graph

    is_minilm = origin["sha256"] == published.MINILM.sha256
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        layout = (config.get("model_type"), config.get("hidden_act"))
        if layout != ("bert", "gelu"):
            raise ValueError(f"its type is {layout[0]} with {layout[1]}, not bert with gelu")
        pooling = folder / POOLING
        modes = json.loads(pooling.read_bytes()) if pooling.is_file() else {}
        [sample] = Tokenizer(folder / TOKENIZER).ids([CALIBRATION_TEXT])
        weights = load_file(folder / WEIGHTS)
        if source.is_student:
            weights |= (layers := load_file(_STUDENT_LAYERS))
            config["num_hidden_layers"] = len({name.split(".")[2] for name in layers})
        graph = build_graph(weights, config, sample, is_minilm, source.is_student)
    # The tokenizer and ONNX Runtime raise plain Exception for a damaged file.
    except Exception as error:
        raise EncoderError(
            f"The encoder {source.name} is not a whole BERT-layout model ({error}). In Python, "
            "load other kinds with sentence-transformers and pass that object as encoder=."
        ) from error
    about = {
        **origin,
        "is_student": source.is_student,
        "width": config["hidden_size"],
        "max_tokens": config["max_position_embeddings"],
        "first_token": bool(
            modes.get("pooling_mode_cls_token") or modes.get("pooling_mode") == "cls"
        ),
    }
    target.mkdir()
    (target / "graph.onnx").write_bytes(graph.SerializeToString())
    shutil.copyfile(folder / TOKENIZER, target / TOKENIZER)
    (target / "about.json").write_text(json.dumps(about))
