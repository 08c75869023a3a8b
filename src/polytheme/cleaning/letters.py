"""Find the frame of a letter or an email: its greeting, signature, disclaimers and quoted reply."""

import re
from collections.abc import Iterator

from polytheme.cleaning.cuts import Cut
from polytheme.language.salutations import ADDRESSEE, FAREWELL, HELLO, THANKS

_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE
_NAME = r"(?-i:[A-ZÀ-Þ][\w'’.-]{0,20})"
_GREETING = re.compile(
    rf"""\A\s*+(?:to\ whom\ it\ may\ concern[,:.]? | {HELLO}(?:
        (?:[\ /]{{1,3}}(?:{ADDRESSEE}|{_NAME})){{0,4}}[,:!.\ -]{{0,9}}(?=[\r\n])
      | (?:[\ /]{{1,3}}(?:{_NAME}\ )?{ADDRESSEE}){{0,4}}\ ?[,:!.]+(?=\s)
      | (?:\ {ADDRESSEE})?(?:\ {_NAME}){{1,2}},(?=\s)
      | (?:\ \w{{1,20}}){{1,3}},\ *(?=[\r\n])
    ))(?:\s*+(?:i\ )?hope\ (?:you|this|all)[^.!,\n]{{0,40}}\ well[.!,])?""",
    _FLAGS,
)
_GREETING_LINE = re.compile(rf"^{HELLO}(?:\ {_NAME}){{1,2}},\ *\r?$", _FLAGS)
_NAME_FIELD = re.compile(
    rf"""^(?:first\ |last\ |full\ |your\ |sur)?name(?::\s{{1,4}}|\r?\n)
        {_NAME}(?:\ {_NAME}){{0,2}}\ *\r?$""",
    _FLAGS,
)
_CLOSING = re.compile(
    rf"""^[\ \t]*+(?:{FAREWELL}[,.!]?|--|{THANKS}(?:,|[.!]?(?=\s+{_NAME}(?:\ {_NAME})?\ *\r?$)))
        \ *\r?$
      | ^(?:{FAREWELL}|{THANKS}),?\ {_NAME}(?:\ x+)?\s*+\Z
      | ^\ *+(?!best\ )(?:{FAREWELL}|{THANKS}),?\ {{1,3}}{_NAME}\ {_NAME}\s*+\Z
      | (?<=\s)(?-i:(?=[A-Z]))(?:{FAREWELL}),(?=(?:\ {_NAME}){{2}}[^\n]{{0,120}}\Z)[^\n]*+
      | (?:(?<=\s)(?-i:(?=[A-Z]))|(?<=[.!?]\ )|^)(?:{FAREWELL},?|{THANKS},)
        (?:\ {_NAME}){{1,3}}(?:\.?\s*+\Z|\ *\r?$|,\ (?={_NAME})
            |(?=\ sent\ from|\ this\ e-?mail))""",
    _FLAGS,
)
_LINE = re.compile(r"\s*+([^\r\n]++)")
_JOINERS = frozenset("of and the at for de van von der und".split())  # noqa: SIM905
_MOST_SIGNATURE_LINES, _LONGEST_SIGNATURE_LINE, _LONGEST_SIGNATURE = 10, 100, 1000
_DISCLAIMER = re.compile(
    r"""\b(?:(?:sent\ from\ my|get\ outlook\ for|sent\ from\ (?:outlook|(?:yahoo\ )?mail)\ for)
        \ (?:i(?:phone|pad|os)|android|samsung|galaxy|blackberry|windows|(?:smart)?phone|mobile)
        (?:\ (?:galaxy|smartphone|device|\d+))*(?:\.|\ *\r?$|(?-i:(?=\ [A-Z])))
      | von\ meinem\ \w{1,12}\ gesendet | envoyé\ de\ mon\ \w{1,12} | enviado\ desde\ mi\ \w{1,12}
      | please\ consider\ the\ environment\ before\ printing[^.\n]{0,30}\.?
      | (?: (?:confidentiality\ notice|disclaimer):\ (?=th(?:is|e)\ (?:e-?mail|message|informa))
          | (?:this\ (?:e-?mail|message|communication|transmission)
              |the\ (?:information|contents?)\ (?:contained\ )?(?:in|of)\ this\ (?:e-?mail|message))
            [^.\n]{0,90}\ (?:is|are|may|contains?)\ [^.\n]{0,40}
            (?:confidential|privileged|intended\ (?:solely|only))
          | if\ you\ are\ not\ the\ intended\ recipient
        )(?:[^\r\n]++|\r?\n(?!\s*\n))*+
    )""",
    _FLAGS,
)
_REPLY = re.compile(
    r"""\b(?-i:On|Am|Le|El|Op|Il)\ (?=[^\n]{0,24}\d)[^\n]{5,160}?\s?[^\n]{0,80}?
        \b(?:wrote|schrieb[^\n:]{0,90}|a\ écrit\ ?|escribió|schreef[^\n:]{0,90}|ha\ scritto):
      | -{2,20}\ ?(?:original\ message|ursprüngliche\ nachricht)\ ?-{2,20}
      | ^(?:_{8,80}\s+)?(?:from|von):\ [^\n]{1,200}\n(?:sent|date|gesendet|to):\ """,
    _FLAGS,
)
# A message that is forwarded with no words of one's own is the answer, less these lines.
_FORWARDED = re.compile(r"\W*+(?:begin\ )?forwarded\ message\W*+(?:\w{2,8}:[^\n]*+\n)*+", _FLAGS)
_QUOTED_LINES = re.compile(r"(?:^[ \t]*+>[^\n]*+\n?)++", re.MULTILINE)
# One quick search spares most answers all the others.
_SIGNS = re.compile(
    r"\n|wrote:|original m|regards|wishes|sincerely|yours|thanks,|you,|cheers|best,|sent from"
    r"|outlook|confidential|intended|printing|grü|cordial|salud|gesendet|envoy|enviado|atent"
)


def find_frame(text: str) -> Iterator[Cut]:
    """Yield a cut for each part of a letter that is not its message."""
    if greeting := _GREETING.match(text):
        yield Cut(*greeting.span(), "greetings")
    if not _SIGNS.search(text.lower()):
        return
    yield from _quoted(text)
    yield from (Cut(*found.span(), "disclaimers") for found in _DISCLAIMER.finditer(text))
    yield from (Cut(*found.span(), "greetings") for found in _GREETING_LINE.finditer(text))
    yield from (Cut(*found.span(), "signatures") for found in _NAME_FIELD.finditer(text))
    for closing in _CLOSING.finditer(text):
        # By convention, all that follows two dashes and a space is the signature.
        marked = closing[0].rstrip("\r") == "-- " and len(text) - closing.end() < _LONGEST_SIGNATURE
        end = len(text) if marked else _signature_end(text, closing.end())
        yield Cut(closing.start(), end, "signatures")


def _quoted(text: str) -> Iterator[Cut]:
    kind, blocks = "quoted replies", [*_QUOTED_LINES.finditer(text)]
    if forwarded := _FORWARDED.match(text):
        yield Cut(*forwarded.span(), kind)
    if (reply := _REPLY.search(text, forwarded.end() if forwarded else 0)) and text[
        : reply.start()
    ].strip():
        # Unless each quoted line is marked, all that follows is the earlier message.
        marked = text[reply.end() :].lstrip(" \r\n").startswith(">") and blocks
        yield Cut(reply.start(), reply.end() if marked else len(text), kind)
    elif reply and blocks:
        yield Cut(*reply.span(), kind)
    for block in blocks:
        # After "Things to fix:", such lines are a list.
        if reply or not text[max(block.start() - 8, 0) : block.start()].rstrip().endswith(":"):
            yield Cut(*block.span(), kind)


def _signature_end(text: str, end: int) -> int:
    """Return where the names, titles and addresses after a closing end."""
    for number in range(_MOST_SIGNATURE_LINES):
        if not (line := _LINE.match(text, end)) or len(line[1]) > _LONGEST_SIGNATURE_LINE:
            break
        words = line[1].split()
        plain = [word for word in words if word.isalpha() and word.islower()]
        name = not number and len(words) <= 2 and text[end - 1 : end + 1].strip() == ","
        shouted = line[1].isupper() and len(words) > 3
        if shouted or not (name or {*plain} <= _JOINERS):
            break
        end = line.end()
    return end
