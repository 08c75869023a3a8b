"""Have a language model write the codeframe and code a sample, and make decisions of that."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polytheme.editing.correct import Check
from polytheme.editing.matching import as_entries
from polytheme.llm.asking import BATCH_ANSWERS, Asker, Kept, batch_size
from polytheme.llm.language_model import LanguageModel
from polytheme.llm.prompts import Prompt, codeframe_prompt
from polytheme.llm.replies import Proposal
from polytheme.model.codeframe import Codeframe, LlmWork
from polytheme.model.corrected import text_key
from polytheme.model.taught import BY_LLM
from polytheme.plurals import plural
from polytheme.privacy.mask import mask
from polytheme.progress import Notice, Progress
from polytheme.reading.codebook import Entry
from polytheme.reading.table import loose
from polytheme.result.checking import first_unchecked
from polytheme.result.coded_rows import CodedRows

_LONGEST, _SHOWN = 4000, 600  # the characters of an answer to code, and of one beside the drafts
# The most drafts, quotes of each, and answers in the codeframe's prompt, and in its shorter forms.
_FORMS = ((200, 3, 200), (100, 2, 100), (50, 2, 40), (25, 1, 20), (12, 1, 8))


class Plan(NamedTuple):
    """All that would be sent."""

    llm: LanguageModel
    result: CodedRows
    prompts: Sequence[Prompt]  # for the codeframe, longest first; none if it is to stay as it is
    answers: dict[str, str]  # those to code, each with its masked words
    announcement: str


class Advice(NamedTuple):
    """What a language model decided. The edits have a row for each theme, old or new, or none."""

    work: LlmWork
    edits: list[Entry]
    checks: list[Check]


def plan_work(llm: LanguageModel, result: CodedRows, size: int | str | None) -> Plan:
    """Choose what to send. `size` is a number of themes or a `detail`, or None to keep them."""
    prompts, shown = _codeframe_prompts(result, size) if size and result.answers else ([], [])
    answers = _sample(result, llm.sample) if prompts or result.codeframe.themes else {}
    starts = {words[:_SHOWN] for words in answers.values()}
    sent = {*answers.values(), *(words for words in shown if words not in starts)}
    beside = "draft themes with their quotes" if prompts else "themes with their examples"
    announcement = (
        f"Sending up to {plural(len(sent), 'answer')} ({sum(map(len, sent)):,} characters, masked) "
        f"and the {beside} to {llm.place}."
    )
    return Plan(llm, result, prompts, answers, announcement)


def _words(result: CodedRows, row: int) -> str:
    """Return a row as it is sent: without its boilerplate, masked, and on one line."""
    return " ".join(mask(result.codeframe.coder.cleaner.own_words(result.texts[row]).text).split())


def _codeframe_prompts(result: CodedRows, size: int | str) -> tuple[list[Prompt], list[str]]:
    """Return the forms of the prompt, and the answers in the longest."""
    rows = first_unchecked(result.texts, result.random_order, set(), _FORMS[0][2])
    shown, prompts = [_words(result, row)[:_SHOWN] for row in rows], []
    drafts = sorted(result.themes, key=lambda theme: -theme.count)
    for count, quotes, answers in _FORMS:
        kept = sorted(drafts[:count], key=lambda theme: theme.id)
        listed = [replace(t, name=mask(t.name), examples=t.examples[:quotes]) for t in kept]
        prompts.append(
            codeframe_prompt(listed, shown[:answers], result.answers, size, result.has_sentiment)
        )
    return prompts, shown


def _sample(result: CodedRows, size: int) -> dict[str, str]:
    """Return the answers of a random sample that no one has coded, each with its masked words.

    The sample is the same every time, so a rerun finds nothing to ask.
    """
    texts, order = result.texts, result.random_order
    order = order[np.array([len(texts[row]) <= _LONGEST for row in order.tolist()], bool)]
    rows = first_unchecked(texts, order, set(), size)
    words, fitting = [_words(result, row) for row in rows], 0
    for _ in range(math.ceil(size / BATCH_ANSWERS)):  # long answers must not take more requests
        fitting += batch_size(words[fitting:])
    known, pairs = result.codeframe.coder.corrections, zip(rows[:fitting], words, strict=False)
    return {texts[row]: sent for row, sent in pairs if text_key(texts[row]) not in known}


def consult(plan: Plan, last_id: int, kept: Kept, progress: Progress, notice: Notice) -> Advice:
    """Carry a plan out. New themes get the ids after `last_id`."""
    asker, result = Asker(plan.llm, kept, plan.announcement, progress, notice), plan.result
    edits, themes = [], _codebook(result.codeframe)
    if plan.prompts:
        edits = [*_edits(asker.codeframe(plan.prompts, result.codeframe.ids), result, last_id)]
        themes = [e._replace(tone=None) for e in edits if e.action in ("keep", "add")]
    ids, total = [theme.id or 0 for theme in themes], len(plan.answers)
    labels = asker.labels(themes, [*plan.answers.values()])
    checks = []
    for text, places in zip(plan.answers, labels, strict=True):
        if places is not None:
            given = {ids[place] for place in places}
            checks.append(Check(text, sorted(given), sorted({*ids} - given), BY_LLM))
    if checks and (left := total - len(checks)):
        notice(f"The language model did not code {plural(left, 'answer')}, so the learner does.")
    return Advice(LlmWork(plan.llm.name, bool(edits)), edits, checks)


def _codebook(codeframe: Codeframe) -> list[Entry]:
    """Return the themes as they are sent. Their examples are masked already."""
    entries = []
    for entry in as_entries(codeframe):
        # Quotes only follow from the coding, so they are sent only if nothing else tells the theme.
        has_quotes = codeframe.brief(entry.id or 0).examples is None
        entry = entry._replace(examples=()) if has_quotes and entry.description else entry
        entries.append(
            entry._replace(name=mask(entry.name), description=mask(entry.description or ""))
        )
    return entries


def _edits(proposals: Sequence[Proposal], result: CodedRows, last_id: int) -> Iterator[Entry]:
    """Let each new theme take over its drafts, under the id of the largest, and drop the others."""
    drafts, nets = {t.id: t for t in result.themes}, Counter(loose(p.net) for p in proposals)
    for name, description, net, ids in proposals:
        theme = Entry(name, description=description, parent=net * (nets[loose(net)] > 1))
        if not ids:
            yield theme._replace(id=(last_id := last_id + 1), action="add", tone="any")
            continue
        first, *others = sorted(map(drafts.pop, ids), key=lambda draft: -draft.count)
        yield theme._replace(id=first.id)
        yield from (Entry(d.name, id=d.id, action="merge", number=first.id) for d in others)
    yield from (Entry(draft.name, id=draft.id, action="drop") for draft in drafts.values())
