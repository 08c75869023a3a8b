"""What the name or wording of a column says about its contents."""

import re

from polytheme.reading.table import Table, fold

_TEXT = "(?:text|answer|response|comment|review|feedback"
PLAIN_TEXT = re.compile(rf"{_TEXT})s?", re.IGNORECASE)
_TEXT_NAME = re.compile(rf"(?:\w+[ _])?{_TEXT}|verbatim|message|body)s?")

# The patterns below are for the result of `words`.
_DETAIL = (
    r"(?:\w*name|e ?mail|address|street|(?:tele)?phone(?: number)?|city|town|country|postcode"
    r"|zip(?: code)?|job title|id|url|user agent|nom|nombre|adresse)"
)
PERSONAL = re.compile(
    rf"(?:\w+ ){{0,2}}{_DETAIL}(?: line)?(?: \d| optional)?|(?:names?|address) of (?:\w+ ?){{1,2}}"
    r"|(?:what (?:is|are|was|were)|(?:please )?(?:list|give|enter)) the names? of (?:\w+ ?){1,4}"
    r"|author|customer|guest|reviewer|respondent|user|agent|assignee|requester|company"
    rf"|(?:.* )?(?:what is|what s|enter|provide|leave|give us|type) your (?:\w+ )?{_DETAIL}\b.*"
    rf"|contact .* {_DETAIL}|(?:in )?(?:what|which) (?:city|town|country|state) .*"
)
NOT_THE_ANSWER = re.compile(
    r"labels?|reply content|(?:developer|owner|agent|management) (?:reply|response|answer).*"
    r"|(?:reply|response) from .*|q\w+ (?:\w+ )?(?:parent topics|topics|topic sentiment.*)"
)
CATEGORY = re.compile(r"(?:\w+ )?(?:labels?|themes?|topics?|tags?|category|categories|codes?)")
TITLE = re.compile(r"(?:\w+ )?(?:title|titel|titre|subject|headline|heading|summary|reply)")
ASKS_OPENLY = re.compile(
    r"\b(?:why|describe|explain|specify|tell us|own words|(?:one|a|three) words?|anything"
    r"|comments?|feedback|suggest\w*|improve\w*|(?:dis)?likes?|reasons?|pros|cons|open|oe"
    r"|verbatims?|text)\b"
)
OFFERS_CHOICES = re.compile(
    r"^(?:q?\d+ )?(?:which|how (?:often|likely|satisfied|long|much|many|would you rate)"
    r"|do|did|are|is|have|would|will)\b|\b(?:select|tick|choose|check) (?:all|one|up to)\b"
    r"|\b(?:best describes|of the following|selected choice)\b"
)


def is_text_name(name: str) -> bool:
    """Whether a column's name announces free text."""
    return bool(_TEXT_NAME.fullmatch(fold(name)))


def is_question(name: str) -> bool:
    """Whether a heading is put as a question."""
    return name.rstrip().endswith(("?", "？", "؟"))


def title(table: Table, place: int) -> str:
    """Return a question's wording, and where it stands if another column has the same."""
    wordings = [*map(table.wording, range(len(table.columns)))]
    alike = [n for n, wording in enumerate(wordings) if fold(wording) == fold(wordings[place])]
    if len(alike) == 1:
        return wordings[place]
    if len(table.find(table.columns[place])) == 1:
        return f"{wordings[place]} ({table.columns[place]})"
    # "Why?" asks about the question before it.
    before = {fold(wordings[n - 1]) for n in alike if n and n - 1 not in alike}
    where = f"after {wordings[place - 1]}" if len(before) == len(alike) else f"column {place + 1}"
    return f"{wordings[place]} ({where})"


def words(name: str) -> str:
    """Return "reviewText", "review.text" or "Review text:" as "review text"."""
    return fold(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name[:500]))
