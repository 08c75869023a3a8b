"""Find people's names where a title, a greeting, a signature or a label shows them."""

import re
from collections.abc import Iterator

from polytheme.language.given_names import GIVEN_NAMES
from polytheme.language.salutations import ADDRESSEE, FAREWELL, HELLO, THANKS
from polytheme.language.sentences import Span
from polytheme.language.stop_words import STOP_WORDS

_LINE_START = r"(?<![^\n>])\ {0,4}"
# What stands before a name. The name of the group says how sure a sign that is.
_SIGN = re.compile(
    rf"""\b(?:(?P<sure>(?:mrs?|mx|mme|sra|(?-i:Ms))\b\.?|my\ name\ is|my\ name['’]s)
        | (?P<likely>(?<!\bthe\ )(?<!\ba\ )(?<!\bmy\ )(?<!tl;)(?:dr|prof)\b\.?)
        | (?<!tl;)dr|doctor|professor|nurse|sister|officer|pastor|rev(?:erend|\b\.?)|miss|sir|dame
        | herrn?|frau|monsieur|madame|señora?|signora?)\ {{1,2}}
      | (?P<closing>\b{FAREWELL}[,.!]?\s{{1,6}}|\b{THANKS}(?:,\s{{1,6}}|[.!]?\ *[\r\n]\s{{0,5}})
          |^--\ ?\r?\n)
      | (?:{_LINE_START}|(?<=[.!?]\ )){HELLO},?\ (?=[^\n,.:!]{{1,40}}(?:[\r\n,.:!]|\Z))
      | {_LINE_START}(?:(?:first\ |last\ |full\ |your\ |sur)?name|from|to|cc|signed):\s{{1,4}}
      | (?P<weak>\b(?:{HELLO}|{THANKS})(?:\ to)?,?\ |\s[-–—~]{{1,2}}\ ?(?=[^\n]{{1,30}}\s*\Z))""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# Each sign has one of these, and this search is ten times as quick.
_HINT = re.compile(
    r"\b(?:m[mrsx]|sra|dr|doc|prof|nurse|sis|offi|pasto|rev|miss|sir|dame|herr|frau|mons|mada|señ"
    r"|sig|name|hi\b|h[aeo][ly]|hiy|dear|gre|good|gut|sehr|lieb|bon|estim|bu[eo]n|olá|best|gea"
    r"|than|regards|sinc|yours|resp|mfg|grü|cord|sal|aten|met v|cheers|warm|dank|merci|grac)"
    r"|\bgru|[\n:–—~]|\s-"
)
_WORD = re.compile(r"[^\W\d_](?:\.|[^\W\d_]{0,24}+(?:(?:-|['’](?!s\b))[^\W\d_]{2,24}+){0,2}+)")
_PARTICLES = frozenset(["al", "bin", "da", "de", "del", "der", "di", "el", "van", "von"])
# These follow a title or a greeting without being anyone's name.
_NO_NAME = re.compile(
    rf"""{ADDRESSEE}|{HELLO}|{FAREWELL}|doctor|nurse|prof|professor|miss|herrn?|frau|manager|practitioner|specialist
    |appointments?|appts?|surgery|office|visits?|notes?|said|told|gave|came|took|saw|made|went|kept
    |seems?|needs?|great|good|very|nice|friendly|helpful|excellent|rude|thanks?|love|staff|please
    |hotel|hr|id|pepper|martens|i['’]\w+|\w+n['’]t""",
    re.IGNORECASE | re.VERBOSE,
)
_ENDS_SIGNATURE = re.compile(r"\.?(?:\ x+)?\ *(?:[\r\n,|(<]|\Z)")
_MOST_WORDS = 3


def find_people(text: str) -> Iterator[Span]:
    """Yield the offsets of names. One that was shown once is found throughout the text."""
    if not _HINT.search(text.lower()):
        return
    words = set[str]()
    for sign in _SIGN.finditer(text):
        if name := _name_at(text, sign.end(), sign.lastgroup):
            yield name[0].start(), name[-1].end()
            words |= {word[0] for word in name if len(word[0]) > 2 and word[0] not in _PARTICLES}
    if words:
        yield from (word.span() for word in _WORD.finditer(text) if word[0] in words)


def _name_at(text: str, start: int, sign: str | None) -> list[re.Match[str]]:
    """Return the words of the name that starts at a place, if one does."""
    name, shouted = list[re.Match[str]](), text[max(start - 40, 0) : start + 40].isupper()
    while len(name) < _MOST_WORDS + 1 and (found := _WORD.match(text, start)):
        word = found[0].lower()
        capitalised = found[0][0].isupper() and not shouted
        if word in GIVEN_NAMES and (capitalised or not name):
            fits = True
        elif word.rstrip(".") in STOP_WORDS or _NO_NAME.fullmatch(word):
            fits = capitalised and word.endswith(".")  # an initial
        elif name:
            # Without capitals, only "my name is anna berg" shows where a surname stands.
            follows = len(name) == 1 and name[0][0].lower() in GIVEN_NAMES and name[0][0].islower()
            fits = capitalised or word in _PARTICLES or (follows and sign in ("sure", "closing"))
        else:
            likely = sign == "likely" and not word.endswith(("ed", "ly", "ing"))
            fits = sign != "weak" and (capitalised or likely or sign == "sure")
        if not fits:
            break
        name.append(found)
        if text[found.end() : found.end() + 1] != " ":
            break
        start = found.end() + 1
    while name and name[-1][0] in _PARTICLES:
        name.pop()
    # "Thanks, Parking was easy" is no signature.
    if name and sign == "closing" and name[0][0].lower() not in GIVEN_NAMES:
        return name if _ENDS_SIGNATURE.match(text, name[-1].end()) else []
    return name
