"""List themes for a person at a terminal."""

from polytheme.output.safe import printable
from polytheme.themes.result import Result


def listing(result: Result, width: int) -> str:
    """Return each theme with its count, share and a quote, then what became of the other rows."""
    lines = [_headline(result), ""]
    digits = max(len(f"{result.answers:,}"), len("count"))
    room = max(width - digits - 17, 40)
    if result.themes:
        lines.append(f" id  {'count':>{digits}}   share  theme")
    for theme in result.themes:
        share = theme.count / max(result.answers, 1)
        figures = f"{theme.id:3}  {theme.count:{digits},}  {share:6.1%}"
        quote = printable(theme.examples[0])
        quote = quote if len(quote) <= room else quote[: room - 3].rstrip() + "..."
        lines += [f"{figures}  {printable(theme.name)}", f'{"":{digits + 15}}"{quote}"']
    others = {
        "uncoded": "Answers with no theme",
        "non-answer": 'Non-answers, such as "n/a"',
        "blank": "Blank rows",
    }
    lines += [""] * bool(result.themes)
    lines += [
        f"{words}: {n:,}" for kind, words in others.items() if (n := result.status.count(kind))
    ]
    return "\n".join(lines).rstrip()


def _headline(result: Result) -> str:
    answers, themes = _plural(result.answers, "answer"), _plural(len(result.themes), "theme")
    if not result.themes:
        return f"No themes in {answers}: a theme needs two or more answers on one subject."
    return f"{themes} in {answers}. An answer can have several; shares are of all the answers."


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
