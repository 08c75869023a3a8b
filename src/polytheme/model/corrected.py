"""What a user has laid down, which overrules any score: the themes of texts, and of words."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Bools, Ints
from polytheme.language.words import CJK
from polytheme.model.layers import Layer, with_columns
from polytheme.model.sheet import Sheet, highest


class Correction(NamedTuple):
    """The clusters that a user gave a text, and those that they denied it."""

    given: tuple[int, ...] = ()
    denied: tuple[int, ...] = ()


class WordRule(NamedTuple):
    """Words that always give a theme, and words that keep an answer from having it."""

    columns: tuple[int, ...]
    always: tuple[str, ...]
    never: tuple[str, ...]

    def apply(self, sheet: Sheet) -> None:
        """Set the theme wherever one of the words stands. "Never" goes before "always"."""
        columns, (barred, table) = (
            np.array(self.columns),
            sheet.once(self, lambda: self._find(sheet.texts)),
        )
        sure = sheet.memberships[:, columns].max(axis=1) == 1
        evidence = np.zeros((len(table), sheet.memberships.shape[1]))
        evidence[:, columns] = ~sure[table[:, :1]]
        sheet.add(evidence, table[:, 0], table[:, 1:])
        sheet.memberships[np.ix_(table[:, 0], columns)] = 1
        sheet.memberships[np.ix_(barred, columns)] = 0
        sheet.evidence[np.ix_(barred[sheet.owners], columns)] = 0

    def _find(self, texts: Sequence[str]) -> tuple[Bools, Ints]:
        """Mark the texts with a "never" word, and list the others' first "always" with its span."""
        barred = np.array([bool(_pattern(self.never).search(text)) for text in texts], bool)
        matches = map(_pattern(self.always).search, texts)
        hits = [(row, *m.span()) for row, m in enumerate(matches) if m and not barred[row]]
        return barred, np.array(hits, np.int64).reshape(-1, 3)


def words_of(rules: Sequence[WordRule], columns: tuple[int, ...]) -> WordRule:
    """Return one rule with all the words of some clusters."""
    found = [rule for rule in rules if {*rule.columns} <= {*columns}]
    always = dict.fromkeys(word for rule in found for word in rule.always)
    never = dict.fromkeys(word for rule in found for word in rule.never)
    return WordRule(columns, (*always,), (*never,))


@lru_cache(maxsize=4096)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    """Match whole words and phrases in any case. A final * stands for any ending."""
    letter = rf"[^\W{CJK}]"  # scripts without spaces have no edges between words
    options = (
        f"(?<!{letter})" * bool(re.match(letter, word))
        + r"\s+".join(map(re.escape, word.rstrip("*").split())).replace("'", "['’]")
        + f"{letter}*" * word.endswith("*")
        + f"(?!{letter})" * bool(re.match(letter, word[-1]))
        for word in (word.replace("’", "'") for word in words)
        if word.strip("* ")
    )
    return re.compile("|".join(options) or r"\A(?!)", re.IGNORECASE)


def text_key(text: str) -> str:
    """Return the hash by which a model knows a corrected text, whatever its spacing."""
    plain = " ".join(text.split()).encode(errors="replace")
    return hashlib.blake2b(plain, digest_size=12).hexdigest()


def apply_corrections(
    sheet: Sheet, corrections: Mapping[str, Correction], layers: Sequence[Layer]
) -> None:
    """Give the corrected ones among a sheet's texts the clusters that the user set."""
    rows, spans = [], []
    if not corrections:
        return
    keys = sheet.once("keys", lambda: [*map(text_key, sheet.segments.sources[sheet.text_rows])])
    for row, (key, text) in enumerate(zip(keys, sheet.texts, strict=True)):
        if correction := corrections.get(key):
            memberships = sheet.memberships[row]
            memberships[list(correction.denied)] = 0
            memberships[list(correction.given)] = 1
            for layer, added in with_columns(layers):
                if added.start > max((*correction.given, *correction.denied)):
                    layer.carry_correction(memberships, added)
            rows.append(row)
            spans.append((len(text) - len(text.lstrip()), len(text.rstrip())))
    if rows:
        labels = sheet.memberships * (sheet.memberships >= sheet.threshold)
        sheet.evidence *= labels[sheet.owners] > 0
        # Where no statement shows a theme that the user gave, the whole text is the evidence.
        unexplained = labels * (highest(sheet.evidence, sheet.owners, len(labels)) == 0)
        sheet.add(unexplained[rows], np.array(rows), np.array(spans))
