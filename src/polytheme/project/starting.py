"""What a run starts from: a question's decisions so far, a new fit, or the wave before."""

import hashlib
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from polytheme import __version__
from polytheme.api.find import NO_EDIT
from polytheme.api.model import Result
from polytheme.editing.matching import as_entries, descends, model_beside
from polytheme.errors import InputError
from polytheme.model.codeframe import Codeframe
from polytheme.model.file import model_bytes
from polytheme.output.folder import digest
from polytheme.plurals import plural
from polytheme.project.decisions import Basis
from polytheme.project.ledger import Ledger
from polytheme.reading.codebook import Entry, is_exported
from polytheme.reading.values import Rows

# An option that is left at its default asks for no change.
_DEFAULTS = {"detail": "normal", "method": "auto", "language": "auto", "similarity": "concepts"}
_OPTIONS = {"n_themes": "themes", "n_clusters": "clusters", "only_codes": "only-codes"}


class Task(NamedTuple):
    """How a question gets its first themes: by a fit, or from the model of the wave before."""

    settings: dict[str, Any]  # all that affects the themes, as JSON values
    start: Codeframe | Callable[[Rows, Sequence[Entry] | None], Result]
    codebook: Path | None = None
    entries: Sequence[Entry] = ()  # that codebook's
    corrections: Path | None = None
    own: Ledger | None = None  # the question that such a model is from


class Start(NamedTuple):
    """A model to begin from."""

    basis: Basis
    summary: str
    model: Codeframe | Result
    follows_codebook: bool = False  # whether the task's codebook is in it already


def choose_start(
    ledger: Ledger | None, task: Task, rows: Rows, encoder: Any, afresh: bool
) -> Start | None:
    """Return a new model to begin from, or None to carry on with the question's own."""
    earlier = None if afresh else ledger
    if isinstance(task.start, Codeframe):
        return _next_wave(earlier, task, task.start)
    # A codebook of the user's own is a decision too, so it need not be given again.
    has_codebook = earlier and earlier.basis.source and not (earlier.basis.wave or task.entries)
    if earlier and (earlier.is_edited or has_codebook):
        _check_options(earlier, task.settings)
        earlier.context.notice(f"Carrying on from your edits in {_where(earlier)}")
        return None
    basis = _basis(task, digest(task.codebook) if task.codebook else None)
    # The same settings, codebook, release and answers would give the same themes again.
    if earlier and basis[2:] == earlier.basis[2:] and earlier.held.rows.texts == rows.texts:
        return None
    if model := model_beside(task.codebook, task.entries, encoder):
        summary = f"Took the themes beside {task.codebook}"
        return Start(basis._replace(last_id=model.last_id, edited=True), summary, model)
    result = task.start(rows, None) if is_exported(task.entries) else None
    if result and not descends(task.entries, result.codeframe):
        warnings.warn(NO_EDIT, stacklevel=2)
        result = None
    is_own = bool(task.entries) and not result
    result = result or task.start(rows, [e._replace(exported=False) for e in task.entries] or None)
    summary = f"Found {plural(len(result.codeframe.themes), 'theme')}"
    return Start(basis._replace(last_id=result.codeframe.last_id), summary, result, is_own)


def _basis(task: Task, source: str | None) -> Basis:
    encoder = task.settings.get("encoder")
    encoder = str(Path(encoder).resolve()) if encoder and Path(encoder).is_dir() else encoder
    return Basis("start", 0, task.settings, encoder, source, release=__version__, retired=[])


def _where(ledger: Ledger) -> Path:
    folder = ledger.folder or ledger.context.folder
    return folder.path if folder else Path()


def _place(ledger: Ledger) -> object:
    return _where(ledger).resolve(), ledger.history.id


def _check_options(ledger: Ledger, settings: dict[str, Any]) -> None:
    """Refuse an option that would give other themes than those which the user has worked on."""
    used, coder = ledger.basis.settings, ledger.state().codeframe.coder
    if settings["documents"] != (coder.segmenter.noun == "document"):
        raise _would_give_up(ledger, "This command")
    actual = {"language": "english" if coder.encoder.english else "other"}
    actual["encoder"] = coder.encoder.origin.get("name", "")
    for name, value in settings.items() if used is not None else ():
        harmless = (_DEFAULTS.get(name), (used or {}).get(name), actual.get(name))
        if value and name != "documents" and value not in harmless:
            option = f"--{_OPTIONS.get(name, name)}" + f" {value}" * (value is not True)
            raise _would_give_up(ledger, option)


def _would_give_up(ledger: Ledger, cause: str) -> InputError:
    return InputError(
        f"{cause} would give other themes than those that you edited in {_where(ledger)}. To start "
        "again all the same, add --afresh, which can be undone. Or use another --out."
    )


def _next_wave(ledger: Ledger | None, task: Task, model: Codeframe) -> Start | None:
    """Begin from the wave before or, if that has been edited since, take on its newer model."""
    source = hashlib.sha256(model_bytes(model)).hexdigest()
    basis = _basis(task, source)._replace(last_id=model.last_id, wave=True)
    start = Start(basis, f"Took the {plural(len(model.themes), 'theme')} of the wave before", model)
    if ledger is None:
        return start
    if ledger.basis.source == source or (task.own and _place(task.own) == _place(ledger)):
        return None
    before = ledger.snapshots.basis(ledger.chain()[0])
    if not (ledger.basis.wave and _is_version_of(model, before)):
        if ledger.is_edited:
            raise _would_give_up(ledger, "This model")
        return start
    if any(s.basis and (s.basis.edited or s.basis.kind == "replace") for s in ledger.chain()):
        ledger.context.notice(
            f"Carrying on from your edits in {_where(ledger)}. They are part of its own model, so "
            "it does not follow later edits to the wave before. To start from those, add --afresh."
        )
        return None
    earlier = [*ledger.basis.retired, *zip(before.ids, before.names, before.clusters, strict=True)]
    # After an undo in the wave before, a theme's columns can have gone to a new one.
    reused = {*model.clusters}
    retired = [
        (id, name, columns)
        for id, name, columns in earlier
        if id not in model.ids and tuple(columns) not in reused and max(columns) < model.coder.width
    ]
    summary = "Took on the edits to the wave before"
    return Start(basis._replace(kind="update", retired=retired), summary, model)


def _is_version_of(model: Codeframe, earlier: Codeframe) -> bool:
    """Whether two models come from one fit, so that an id means the same theme in both."""
    mine, theirs = ([layer.scorer.votes for layer in m.coder.layers[:1]] for m in (model, earlier))
    same_fit = len(mine) == len(theirs) and all(map(np.array_equal, mine, theirs, strict=False))
    # A model of nothing but a user's codes has no votes to tell it by.
    return same_fit and (any(map(len, mine)) or descends(as_entries(earlier), model))
