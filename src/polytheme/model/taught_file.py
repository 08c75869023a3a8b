"""The part of a model's file that holds what it was taught, and what it learnt from that."""

from dataclasses import asdict, fields, is_dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from polytheme.clustering.scorer import Scorer
from polytheme.learning.calibration import Calibration
from polytheme.learning.guides import Directions
from polytheme.learning.learner import Domain, Learner
from polytheme.learning.text_bags import Bags
from polytheme.model.codeframe import Codeframe
from polytheme.model.corrected import WordRule
from polytheme.model.old_formats import Values
from polytheme.model.steps import Learnt, Parts
from polytheme.model.taught import Brief, Checks
from polytheme.model.tones import LABELS, ToneLimit

_SPARSE = ("data", "indices", "indptr")
_CLASSES = {
    kind.__name__: kind
    for kind in (Bags, Calibration, Checks, Directions, Domain, Learner, Learnt, Parts, Scorer)
}


def write_teaching(codeframe: Codeframe, arrays: Values) -> Values:
    """Add to a file's arrays, and return this part of its header."""
    steps = enumerate(codeframe.coder.steps)
    return {
        "steps": [_write(step, f"steps.{n}", arrays) for n, step in steps],
        "word_rules": codeframe.coder.word_rules,
        "tone_limits": codeframe.coder.tone_limits,
        "sentiments": {key: [*given.items()] for key, given in codeframe.coder.sentiments.items()},
        "by_llm": sorted(codeframe.coder.by_llm),
        "briefs": [(id, asdict(brief)) for id, brief in codeframe.briefs.items()],
        "checks": _write(codeframe.checks, "checks", arrays),
    }


def _write(value: Any, name: str, arrays: Values) -> Any:
    """Return a value as JSON, in which each array has given way to its name."""
    if isinstance(value, csr_array):
        parts = [_write(getattr(value, part), f"{name}.{part}", arrays) for part in _SPARSE]
        return {"sparse": parts, "shape": value.shape}
    if isinstance(value, np.ndarray):
        # Unit vectors and many tables lie on a grid that float16 holds exactly.
        small = value.dtype.kind == "f" and np.array_equal(value.astype(np.float16), value)
        arrays[name] = value.astype(np.float16) if small else value
        return {"array": name}
    if is_dataclass(value):
        parts = [_write(getattr(value, f.name), f"{name}.{f.name}", arrays) for f in fields(value)]
        return {"class": type(value).__name__, "fields": parts}
    return value


def _read(value: Any, arrays: Values) -> Any:
    if isinstance(value, list):
        return tuple(_read(item, arrays) for item in value)
    if not isinstance(value, dict):
        return value
    if "sparse" in value:
        table = csr_array(_read(value["sparse"], arrays), tuple(value["shape"]))
        table.check_format()
        return table
    if "array" in value:
        return arrays[value["array"]]
    return _CLASSES[value["class"]](*_read(value["fields"], arrays))


def read_teaching(codeframe: Codeframe, header: Values, arrays: Values) -> Codeframe:
    """Complete a codeframe. Damage raises one of the errors that `read_model` catches."""
    rules = tuple(WordRule(*rule) for rule in _read(header["word_rules"], arrays))
    coder = replace(codeframe.coder, steps=_read(header["steps"], arrays), word_rules=rules)
    limits = tuple(ToneLimit(*limit) for limit in _read(header["tone_limits"], arrays))
    sentiments = {key: dict(given) for key, given in header["sentiments"].items()}
    if not {label for given in sentiments.values() for label in given.values()} <= {*LABELS}:
        raise ValueError("it holds an unknown sentiment")
    coder = replace(
        coder, tone_limits=limits, sentiments=sentiments, by_llm=frozenset(header["by_llm"])
    )
    briefs = {id: Brief(**brief) for id, brief in header["briefs"]}
    joined, checks = Brief.joined([*briefs.values()]), _read(header["checks"], arrays)
    # Using each part once shows whether its shapes and types fit the others.
    "".join([*(joined.examples or ()), *joined.counter_examples, *joined.unwanted_quotes])
    "".join(coder.by_llm)
    if coder.steps or rules or limits or checks:
        probe = coder.segment(["The parts of a model must fit together."])
        coder.score(probe)
        if checks is not None:
            sizes = checks.bags.sizes
            if sizes.min() < 0 or sizes.sum() != len(checks.bags.vectors):
                raise ValueError("its checks disagree")
            drafts = np.zeros((1, coder.width), np.float32)
            Checks([""], probe.bags(), drafts, np.zeros(1, np.int64)).after(checks)
            if not {*checks.keys} <= coder.corrections.keys():
                raise ValueError("its checks have no themes")
    return replace(codeframe, coder=coder, briefs=briefs, checks=checks)
