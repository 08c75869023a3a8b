"""List themes for a person at a terminal."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from polytheme.findings import Study, wording
from polytheme.findings.outcomes import Comparison
from polytheme.model.codeframe import Codeframe
from polytheme.model.theme import Theme
from polytheme.plurals import plural
from polytheme.safe import printable

_MOST_FINDINGS = 20
UNMEASURED = (
    "Accuracy on these rows is unmeasured. To measure it, apply the model to a random sample of "
    "them on one machine, with --check 100."
)
# A row of the listing holds a name, an id (None for a net), theme ids, a count and a share.
_Row = tuple[str, int | None, tuple[int, ...], int, float]


def listing(study: Study, width: int) -> str:
    """Return each theme with its count, share and a quote, then the other rows and the findings."""
    uncoded = study.result.status.count("uncoded")
    others = {f"{study.noun.title()}s with no theme": uncoded, **wording.left_out(study)}
    moved = [finding for finding in study.headlines if finding.kind == "wave"]
    found = [finding for finding in study.headlines if finding.kind != "wave"]
    rows = [(s.name, s.id, s.themes, s.rows, s.share.value) for s in study.subjects]
    blocks = [
        [_headline(study), *_wrapped(wording.weights_note(study), width)],
        _themes(rows, study.result.themes, study.result.answers, width),
        [f"{words}: {count:,}" for words, count in others.items() if count],
        _findings("Findings", study, found, width),
        _findings("What moved", study, moved, width),
        ["No theme moved by more than chance would give."] * bool(study.moves and not moved),
        _new(study, width),
        _wrapped(wording.tests_note(study), width),
        _wrapped(wording.accuracy_note(study), width),
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def model_listing(codeframe: Codeframe, width: int) -> str:
    """List a model's themes with their stored counts, for when the coded rows are not in memory."""
    answers = codeframe.answers or 0
    rows = [(t.name, t.id, (t.id,), t.count, t.count / max(answers, 1)) for t in codeframe.themes]
    title = f"{plural(len(rows), 'theme')} in {plural(answers, 'answer')}. Shares are of all."
    return "\n".join(
        [
            title,
            "",
            *_themes(rows, codeframe.themes, answers, width),
            "",
            *_wrapped(UNMEASURED, width),
        ]
    )


def _headline(study: Study) -> str:
    if not study.themes:
        return wording.no_themes(study)
    one = "An answer" if study.noun == "answer" else f"A {study.noun}"
    return (
        f"{plural(len(study.themes), 'theme')} in {plural(study.result.answers, study.noun)}. "
        f"{one} can have several; shares are of all the {study.noun}s."
    )


def _themes(
    rows: Sequence[_Row], quoted: Sequence[Theme], answers: int, width: int
) -> Iterator[str]:
    digits = max(len(f"{answers:,}"), len("count"))
    if rows:
        yield f" id  {'count':>{digits}}   share  theme"
    examples = {theme.id: theme.examples for theme in quoted}
    for name, id, themes, count, share in rows:
        figures = f"{'net' if id is None else id:3}  {count:{digits},}  {share:6.1%}"
        if id is None:
            yield f"{figures}  {printable(name)} (any of {', '.join(map(str, themes)) or 'none'})"
        else:
            yield f"{figures}  {printable(name)}"
            yield from _quote(examples[id], digits + 15, width)


def _findings(title: str, study: Study, found: Sequence[Comparison], width: int) -> Iterator[str]:
    if found:
        yield title
    for finding in found[:_MOST_FINDINGS]:
        yield from _wrapped(f"{wording.claim(finding)}.", width, 2)
        yield from _wrapped(wording.support(study, finding), width, 4)
    if len(found) > _MOST_FINDINGS:
        yield f"  And {len(found) - _MOST_FINDINGS:,} more, which --json and the workbook list."


def _new(study: Study, width: int) -> Iterator[str]:
    if study.new:
        yield f"What is new, among the {study.noun}s with no theme"
    for theme in study.new:
        yield f"  {printable(theme.name)} ({plural(theme.count, study.noun)})"
        yield from _quote(theme.examples, 4, width)


def _quote(examples: Sequence[str], indent: int, width: int) -> Iterator[str]:
    room = max(width - indent - 2, 40)
    for quote in map(printable, examples[:1]):
        shown = quote if len(quote) <= room else quote[: room - 3].rstrip() + "..."
        yield f'{"":{indent}}"{shown}"'


def _wrapped(text: str, width: int, indent: int = 0) -> list[str]:
    return [" " * indent + line for line in wrap(printable(text), max(width - indent, 40))]
