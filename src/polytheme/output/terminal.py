"""List themes for a person at a terminal."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from polytheme.findings import Study, wording
from polytheme.findings.outcomes import Comparison, Opinion
from polytheme.model.codeframe import Codeframe
from polytheme.model.theme import Net, Theme
from polytheme.plurals import plural
from polytheme.safe import printable

_MOST_FINDINGS = 20
UNMEASURED = (
    "Accuracy on these rows is unmeasured. To measure it, apply the model to a random sample of "
    "them on one machine, with --check 100."
)
_MOST_OPINIONS = 3


class _Row(NamedTuple):
    """A line of the listing."""

    name: str
    id: int | None  # None for a net
    rows: int
    share: float
    in_net: bool
    opinion: Opinion | None = None


def listing(study: Study, width: int) -> str:
    """Return each theme with its count, share and a quote, then the other rows and the findings."""
    uncoded = study.result.status.count("uncoded")
    others = {f"{study.noun.title()}s with no theme": uncoded, **wording.left_out(study)}
    moved = [finding for finding in study.headlines if finding.kind == "wave"]
    found = [finding for finding in study.headlines if finding.kind != "wave"]
    rows = [
        _Row(s.name, s.id, s.rows, s.share.value, s is not top, study.opinions.get(s))
        for top, members in study.outline
        for s in (top, *members)
    ]
    blocks = [
        [_headline(study), *_wrapped(wording.weights_note(study), width)],
        _themes(rows, study.result.themes, study.result.answers, width),
        [f"{words}: {count:,}" for words, count in others.items() if count],
        _to_fix(study, width),
        _findings("Findings", study, found, width),
        _findings("What moved", study, moved, width),
        _wrapped(wording.wave_note(study), width),
        _new(study, width),
        _wrapped(wording.tests_note(study), width),
        _wrapped(wording.accuracy_note(study), width),
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def model_listing(codeframe: Codeframe, width: int) -> str:
    """List a model's themes with their stored counts, for when the coded rows are not in memory."""
    answers, parents, rows = codeframe.answers or 0, dict(codeframe.parents), []

    def row(item: Theme | Net) -> _Row:
        id = item.id if isinstance(item, Theme) else None
        return _Row(item.name, id, item.count, item.count / max(answers, 1), id in parents)

    for net in codeframe.nets:
        rows += [row(net), *(row(theme) for theme in codeframe.themes if theme.id in net.themes)]
    rows += [row(theme) for theme in codeframe.themes if theme.id not in parents]
    themes = plural(len(codeframe.themes), "theme")
    title = f"{themes} in {plural(answers, 'answer')}. Shares are of all."
    lines = _themes(rows, codeframe.themes, answers, width)
    return "\n".join([title, "", *lines, "", *_wrapped(UNMEASURED, width)])


def _headline(study: Study) -> str:
    if not study.themes:
        return wording.no_themes(study)
    one = "An answer" if study.noun == "answer" else f"A {study.noun}"
    return (
        f"{plural(len(study.themes), 'theme')} in {plural(study.result.answers, study.noun)}. "
        f"{one} can have several; shares are of all the {study.noun}s."
    )


def _themes(
    rows: Sequence[_Row], themes: Sequence[Theme], answers: int, width: int
) -> Iterator[str]:
    digits, by_id = max(len(f"{answers:,}"), len("count")), {theme.id: theme for theme in themes}
    if rows:
        sides = "praise  complaints  " * bool(rows[0].opinion)
        yield f" id  {'count':>{digits}}   share  {sides}theme"
    for name, id, count, share, in_net, opinion in rows:
        figures = f"{'net' if id is None else id:3}  {count:{digits},}  {share:6.1%}  "
        if opinion:
            figures += f"{opinion.praising:6,}  {opinion.complaining:10,}  "
        if id is not None and by_id[id].general and not in_net:
            yield ""
        yield f"{figures}{'  ' * in_net}{printable(name)}"
        if id is not None:
            yield from _quote(by_id[id].examples, len(figures) + 2 * in_net, width)


def _to_fix(study: Study, width: int) -> Iterator[str]:
    if study.to_fix:
        yield "What to fix first"
    for subject, driver in study.to_fix[:_MOST_OPINIONS]:
        figures = [wording.side_support(study, study.opinions[subject].complaints, "complain")]
        figures += [wording.driver_support(study, driver)] if driver else []
        yield from _wrapped(f"{subject.name}: {'; '.join(figures)}.", width, 2)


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
