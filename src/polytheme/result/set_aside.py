"""Say what was left unread as boilerplate."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from polytheme.cleaning.boilerplate import Cleaner
from polytheme.plurals import plural
from polytheme.privacy.mask import mask
from polytheme.reading.values import Rows

_LONGEST_EXAMPLE = 40


def set_aside_note(rows: Rows, cleaner: Cleaner) -> str:
    """Return a sentence on each kind of thing that was cut from some rows, or "" if none was."""
    counts, examples = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for text, copies in zip(rows.distinct, rows.copies.tolist(), strict=True):
        for kind, words in dict(reversed(cleaner.own_words(text).set_aside)).items():
            counts[kind] += copies
            if len(examples[kind]) < 1000:
                examples[kind][_start(mask(words).split())] += copies
    parts = (
        f'{kind} in {plural(count, "row")} (such as "{examples[kind].most_common(1)[0][0]}")'
        for kind, count in counts.most_common()
    )
    return f"Set aside as no part of what was said: {'; '.join(parts)}." if counts else ""


def _start(words: Sequence[str]) -> str:
    line = " ".join(words)
    return line if len(line) <= _LONGEST_EXAMPLE else f"{line[: _LONGEST_EXAMPLE - 3]}..."
