"""Get an encoder's published files from huggingface.co or a folder, and check them."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from polytheme.errors import EncoderError

CONFIG, TOKENIZER, WEIGHTS = NEEDED = "config.json", "tokenizer.json", "model.safetensors"
POOLING = "1_Pooling/config.json"
_WAIT_SECONDS = (1, 2, 4, 8)  # before each further try, when the hub is busy
_MOST_SECONDS = 3600
_BUSY, _PRIVATE = (429, 500, 502, 503, 504), (401, 403, 404)


class Source(NamedTuple):
    """A folder, or a name on huggingface.co. Polytheme's own encoders are pinned."""

    name: str
    revision: str | None = None
    sha256: str | None = None  # of the weights
    variable: str | None = None  # which can name a folder with its files
    is_student: bool = False  # whether the student's layers take the place of the published ones


MINILM = Source(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    "POLYTHEME_ENCODER_DIR",
)
STUDENT = MINILM._replace(is_student=True)
STUDENT_NAME = "student"
MULTILINGUAL = Source(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "POLYTHEME_MULTILINGUAL_DIR",
)


def named(name: str, revision: str | None = None) -> Source:
    """Return the source for a name or a folder, pinned if it is one of Polytheme's own."""
    if name == STUDENT_NAME:
        return STUDENT
    pinned = (s for s in (MINILM, MULTILINGUAL) if s.name == name)
    return next((s for s in pinned if revision in (None, s.revision)), Source(name, revision))


def weights_hash(folder: Path) -> str:
    """Return the SHA-256 of the weights in a folder."""
    with (folder / WEIGHTS).open("rb") as weights:
        return hashlib.file_digest(weights, "sha256").hexdigest()


def check_folder(folder: Path, source: Source) -> str:
    """Return the hash of a folder's weights, unless they are not those that are pinned."""
    if source.sha256 not in (None, digest := weights_hash(folder)):
        raise EncoderError(
            f"{source.variable} is {folder}, but its {WEIGHTS} is damaged or is not that of "
            f"{source.name}. Copy it again. To use another model, name it with --encoder."
        )
    return digest


def download(source: Source) -> tuple[Path, str]:
    """Return the folder of the files in the hub's cache, and the hash of the weights."""
    for again in (False, True):
        try:
            with hub_settings():
                folder = _fetch_patiently(source, again)
        # The client passes on errors of its HTTP library, which share no base class with its own.
        except Exception as error:
            raise _failure(source, str(error.__cause__ or error)) from error
        if source.sha256 in (None, digest := weights_hash(folder)):
            return folder, digest
        (folder / WEIGHTS).resolve().unlink()  # so that no one takes it for whole
    raise _failure(source, "its weights came with the wrong SHA-256")


def _failure(source: Source, cause: str) -> EncoderError:
    first_line = cause.strip().partition("\n")[0]
    files = ", ".join(NEEDED if source.variable else (*NEEDED, POOLING))
    setting = f"set {source.variable} to" if source.variable else "name"
    return EncoderError(
        f"The encoder {source.name!r} is not a folder, and downloading it from huggingface.co "
        f"failed ({first_line}). Check the name and your connection, or work offline: copy "
        f"{files} from the model's page into a folder, and {setting} that folder."
    )


@contextmanager
def hub_settings() -> Iterator[None]:
    """Turn the client's telemetry off, and keep its timeout within what a socket can wait."""
    # The client reads its variables only on import, which a user's program may have done.
    from huggingface_hub import constants as hub

    before = hub.HF_HUB_DISABLE_TELEMETRY, hub.HF_HUB_ETAG_TIMEOUT
    hub.HF_HUB_DISABLE_TELEMETRY, hub.HF_HUB_ETAG_TIMEOUT = True, min(before[1], _MOST_SECONDS)
    try:
        yield
    finally:
        hub.HF_HUB_DISABLE_TELEMETRY, hub.HF_HUB_ETAG_TIMEOUT = before


def _fetch_patiently(source: Source, again: bool) -> Path:
    """Wait for a busy hub. Send the user's token only if asked, since it may have expired."""
    from huggingface_hub import get_token
    from huggingface_hub.errors import HfHubHTTPError

    waits, token = [*_WAIT_SECONDS], False
    while True:
        try:
            return _fetch(source, token, again)
        except HfHubHTTPError as error:
            if error.response.status_code in _PRIVATE and not token and get_token():
                token = True
            elif error.response.status_code in _BUSY and waits:
                time.sleep(waits.pop(0))
            else:
                raise


def _fetch(source: Source, token: bool, again: bool) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.errors import EntryNotFoundError

    name, revision = source.name, source.revision
    cached = [hub.try_to_load_from_cache(name, file, revision=revision) for file in NEEDED]
    if all(isinstance(path, str) for path in cached):
        commit = Path(str(cached[0])).parent.name
    else:
        # This call fails at once without a network, where a download retries for half a minute.
        address = hub.hf_hub_url(name, CONFIG, revision=revision)
        timeout = hub.constants.HF_HUB_ETAG_TIMEOUT
        commit = str(hub.get_hf_file_metadata(address, token, timeout).commit_hash)
    for file in NEEDED:
        path = hub.hf_hub_download(name, file, revision=commit, token=token, force_download=again)
    if not source.sha256:
        with suppress(EntryNotFoundError):
            hub.hf_hub_download(name, POOLING, revision=commit, token=token)
    return Path(str(path)).parent
