"""Read a language model's replies. They are not trusted, so all that they give is checked."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from polytheme.choices import MOST_THEMES
from polytheme.llm.faults import Unusable
from polytheme.llm.prompts import LONGEST_DESCRIPTION, LONGEST_NAME
from polytheme.privacy.mask import mask
from polytheme.reading.table import fold
from polytheme.safe import printable

_MOST_STARTS = 20


class Proposal(NamedTuple):
    """A theme that a language model wrote, and the draft themes that it takes over."""

    name: str
    description: str
    net: str
    drafts: Sequence[int]


def read_codeframe(reply: str, ids: Sequence[int]) -> list[Proposal]:
    """Return themes with distinct names. Each draft's id goes to the first that claims it."""
    items, free, themes = _object(reply).get("themes"), {*ids}, dict[str, Proposal]()
    for item in items[:MOST_THEMES] if isinstance(items, list) else ():
        if isinstance(item, dict) and re.search(
            r"\w", name := _text(item.get("name"), LONGEST_NAME)
        ):
            drafts = [id for id in _numbers(item.get("drafts")) or () if id in free]
            free -= {*drafts}
            about = (
                _text(item.get("description"), LONGEST_DESCRIPTION),
                _text(item.get("net"), LONGEST_NAME),
            )
            first = themes.setdefault(fold(name), Proposal(name, *about, []))
            themes[fold(name)] = first._replace(drafts=[*first.drafts, *drafts])
    if not themes:
        raise Unusable("its reply has no themes")
    return [*themes.values()]


def read_labels(reply: str, answers: int, themes: int) -> list[list[int] | None]:
    """Return each answer's themes as places from 0, or None where the reply has no valid ones."""
    found, labels = _object(reply), list[list[int] | None]()
    for number in range(1, answers + 1):
        numbers = _numbers(found.get(str(number)))
        valid = numbers is not None and all(1 <= n <= themes for n in numbers)
        labels.append([n - 1 for n in numbers or ()] if valid else None)
    if 2 * labels.count(None) > answers:
        raise Unusable(f"its reply codes only {answers - labels.count(None)} of {answers} answers")
    return labels


def _object(reply: str) -> dict[str, Any]:
    """Return the largest JSON object. Models put their thinking, fences or remarks around it."""
    text, decoder, found, end = (
        reply.rpartition("</think>")[2],
        json.JSONDecoder(),
        [(0, dict[str, Any]())],
        0,
    )
    for _ in range(_MOST_STARTS):
        if (start := text.find("{", end)) < 0:
            break
        end = start + 1
        with suppress(RecursionError, ValueError):
            value, end = decoder.raw_decode(text, start)
            found.append((end - start, value))
    if len(found) == 1:
        raise Unusable("its reply is not JSON")
    return max(found, key=lambda pair: pair[0])[1]


def _numbers(value: object) -> list[int] | None:
    """Return a list's distinct whole numbers, or None if it is anything else."""
    if not isinstance(value, list) or not all(re.fullmatch("[0-9]{1,9}", str(n)) for n in value):
        return None
    return [*dict.fromkeys(map(int, value))]


def _text(value: object, length: int) -> str:
    return printable(mask(value[: 4 * length]))[:length].strip() if isinstance(value, str) else ""
