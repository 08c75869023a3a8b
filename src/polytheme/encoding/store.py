"""Fetch an encoder's published files, and keep its built graph in the cache."""

import hashlib
import json
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from polytheme.encoding.tokens import Tokenizer
from polytheme.errors import EncoderError

DEFAULT_NAME = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
DEFAULT_SHA256 = "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"

_GRAPH_VERSION = 1
_NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
_POOLING = "1_Pooling/config.json"


def prepare(source: str, revision: str | None = None) -> Path:
    """Return a cache folder with `graph.onnx`, `tokenizer.json` and `about.json`.

    `source` is a folder or a name on huggingface.co. A cached one needs no network.
    """
    if source == DEFAULT_NAME:
        source, revision = os.environ.get("POLYTHEME_ENCODER_DIR") or source, DEFAULT_REVISION
    is_folder = source != DEFAULT_NAME and Path(source).is_dir()
    identity = _stamp(Path(source)) if is_folder else f"{source}@{revision}"
    key = hashlib.sha256(identity.encode()).hexdigest()[:16]
    cache = Path(os.environ.get("POLYTHEME_CACHE") or platformdirs.user_cache_dir("polytheme"))
    target = cache / f"encoder-v{_GRAPH_VERSION}-{key}"
    if target.is_dir():
        return target
    published = Path(source) if is_folder else _download(source, revision)
    origin = {} if is_folder else {"name": source, "revision": published.name}
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            staged = Path(scratch, "encoder")
            _build(published, staged, source, origin)
            staged.rename(target)
    except OSError as error:
        # Another process may have finished the same build first.
        if not target.is_dir():
            raise EncoderError(
                f"Cannot write the encoder to {cache}: {error.strerror}. "
                "Set POLYTHEME_CACHE to a folder that you can write to."
            ) from error
    return target


def _stamp(folder: Path) -> str:
    if missing := [name for name in _NEEDED if not (folder / name).is_file()]:
        raise EncoderError(
            f"The encoder folder {folder} lacks {', '.join(missing)}. "
            "Copy the missing files from the model's page on huggingface.co."
        )
    stats = [(folder / name).stat() for name in _NEEDED]
    return f"{folder.resolve()} {[(s.st_size, s.st_mtime_ns) for s in stats]}"


def _download(name: str, revision: str | None) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.errors import EntryNotFoundError

    try:
        cached = [hub.try_to_load_from_cache(name, file, revision=revision) for file in _NEEDED]
        if all(isinstance(path, str) for path in cached):
            commit = Path(str(cached[0])).parent.name
        else:
            # This call fails at once without a network, where a download retries for half a minute.
            address = hub.hf_hub_url(name, _NEEDED[0], revision=revision)
            commit = str(hub.get_hf_file_metadata(address).commit_hash)
        paths = [hub.hf_hub_download(name, file, revision=commit) for file in _NEEDED]
        if name != DEFAULT_NAME:
            with suppress(EntryNotFoundError):
                hub.hf_hub_download(name, _POOLING, revision=commit)
    # The client passes on errors of its HTTP library, which share no base class with its own.
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        setting = "set POLYTHEME_ENCODER_DIR to" if revision == DEFAULT_REVISION else "name"
        raise EncoderError(
            f"The encoder {name!r} is not a folder, and downloading it from huggingface.co "
            f"failed ({cause}). Check the name and your connection, or work offline: copy "
            f"{', '.join(_NEEDED)} from the model's page into a folder, and {setting} that folder."
        ) from error
    return Path(str(paths[0])).parent


def _build(published: Path, target: Path, source: str, origin: dict[str, str]) -> None:
    from safetensors.numpy import load_file

    from polytheme.encoding.onnx_graph import CALIBRATION_TEXT, build_graph

    with (published / "model.safetensors").open("rb") as weights:
        digest = hashlib.file_digest(weights, "sha256").hexdigest()
    try:
        config = json.loads((published / "config.json").read_bytes())
        layout = (config.get("model_type"), config.get("hidden_act"))
        if layout != ("bert", "gelu"):
            raise ValueError(f"its type is {layout[0]} with {layout[1]}, not bert with gelu")
        pooling = published / _POOLING
        modes = json.loads(pooling.read_bytes()) if pooling.is_file() else {}
        [sample] = Tokenizer(published / "tokenizer.json").ids([CALIBRATION_TEXT])
        graph = build_graph(load_file(weights.name), config, sample, digest == DEFAULT_SHA256)
    # The tokenizer and ONNX Runtime raise plain Exception for a damaged file.
    except Exception as error:
        raise EncoderError(
            f"The encoder {source} is not a whole BERT-layout model ({error}). In Python, load "
            "other kinds with sentence-transformers and pass that object as encoder=."
        ) from error
    about = {
        **origin,
        "sha256": digest,
        "width": config["hidden_size"],
        "max_tokens": config["max_position_embeddings"],
        "first_token": bool(
            modes.get("pooling_mode_cls_token") or modes.get("pooling_mode") == "cls"
        ),
    }
    target.mkdir()
    (target / "graph.onnx").write_bytes(graph.SerializeToString())
    shutil.copyfile(published / "tokenizer.json", target / "tokenizer.json")
    (target / "about.json").write_text(json.dumps(about))
