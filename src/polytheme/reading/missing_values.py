"""Tell the values that stand for "no value" from real ones."""

import re
from collections.abc import Mapping

# What programs write in an empty cell.
_BLANK = re.compile(r"[-–—.?_ ]*|nan|nat|null|none|#.*[!?]", re.IGNORECASE)
_UNDECIDED = "not sure|unsure|no opinion"
_REASON = (
    rf"{_UNDECIDED}|#?n\.?/?a\.?|k\. ?a\.|dk|dkna|ref|iap|unknown|inapplicable|unanswered"
    r"|(?:system |user )?missing(?: value| data)?|(?:valid |legitimate )?skip(?:ped)?"
    r"|refus(?:ed|al)|no (?:answer|response|reply|data)|seen but (?:un|not )answered"
    r"|not (?:applicable|answered|rated|asked|shown|displayed|stated|given|known|ascertained)"
    r"|(?:i )?(?:do(?:n['’]?t| not) know|can(?:['’]?t| ?not) (?:say|choose|remember|recall))"
    r"|do(?:es)?(?:n['’]?t| not) apply|did(?:n['’]?t| not) (?:answer|respond)"
    r"|(?:i )?(?:prefer(?:red)? not|(?:refus|declin)ed?) to \w+|(?:i['’]d |would )?rather not say"
    r"|wei(?:ß|ss) nicht|keine angabe|verweigert|ne sait pas|nsp|sans réponse|no sabe"
    r"|no contesta|ns/nc|non so|não sabe|weet niet"
)
# A reason may have its code before or after it, and may go on: "Don't know / Refused".
_GIVEN_REASON = re.compile(
    rf"(?:[(\[]?(?P<before>[-−]?\d{{1,9}})\W+)?[(\[]?(?P<reason>{_REASON})"
    r"(?: ?[(\[=] ?(?P<after>[-−]?\d{1,9})[)\]]?| ?[/,;:=()\[\].].*| (?:[-–—]|or) .*)?",
    re.IGNORECASE,
)
SKIPPED = -99  # Qualtrics gives this to a question that was seen but not answered
# What survey tools write in a text column for a question that was skipped or never shown.
SKIP_CODES = frozenset(f"-{code}{end}" for code in (66, 77, 88, 98, 99, 999) for end in ("", ".0"))
# The codes that survey programs and data archives use, such as 99, 998, -77 and -9.
_USUAL_CODE = re.compile(r"-?(?:9+[6-9]|77+|88+)|-66|-[1789]")
# Beside a scale that ends at 100 or less, a usual code from 7 times that end is no score.
_FAR, _LONGEST_SCALE = 7, 100


def missing_reason(text: str) -> str:
    """Return the words in a value or a label that say why there is no answer, if it has any."""
    found = _given_reason(text)
    return found["reason"] if found else ""


def reason_code(text: str) -> int | None:
    """Return the code in a value such as "99 - Refused" or "Refused (99)"."""
    found = _given_reason(text)
    code = found and (found["before"] or found["after"])
    return int(code.replace("−", "-")) if code else None


def is_blank(text: str) -> bool:
    """Whether a cell that is meant for a number or a date is empty, or stands for that."""
    return bool(_BLANK.fullmatch(text.strip()))


def missing_codes(labels: Mapping[float, str]) -> set[float]:
    """Return those of a column's numbers that are no scores. Each comes with its label, or ""."""
    declared = {code for code, label in labels.items() if missing_reason(label)}
    usual = {code for code in labels if code % 1 == 0 and _USUAL_CODE.fullmatch(f"{code:.0f}")}
    scale = labels.keys() - declared - usual
    if scale:
        # In the very middle of a scale, "Not sure" is its neutral point.
        middle = (min(scale) + max(scale)) / 2
        if middle in declared and re.search(_UNDECIDED, labels[middle], re.IGNORECASE):
            declared.remove(middle)
    return declared | {code for code in usual if _is_outside(code, scale)}


def _given_reason(text: str) -> re.Match[str] | None:
    # Most values have no letters, and the pattern is slow to say no.
    return _GIVEN_REASON.fullmatch(" ".join(text.split())) if text.upper() != text.lower() else None


def _is_outside(code: float, scale: set[float]) -> bool:
    """Whether a usual code is too far from the other numbers to be one of them."""
    reach = max(map(abs, scale), default=0)
    is_short = len(scale) > 1 and reach <= _LONGEST_SCALE
    if code > 0:
        return is_short and code >= _FAR * reach
    is_signed = min(scale, default=0) < 0
    if code < -9:
        return not is_signed or (is_short and -code >= _FAR * reach)
    if is_short and -code > reach + 2:
        return True
    if is_signed or not is_short or any(number % 1 for number in scale):
        return False
    # A -1 beside 0 to 5, or beside 1 to 3, may be all that shows of a scale with two sides.
    return reach > (5 if 0 in scale else 3)
