"""Hide emails and phone numbers, character for character, so that offsets stay valid."""

import re

_DOT = "•"
# Only alphabetic scripts count, because in Chinese or Thai no space separates an address from the
# words around it.
_LETTERS = "A-Za-z\u00c0-\u052f"
_EMAIL = re.compile(
    rf"[\d{_LETTERS}_][\d{_LETTERS}_.%+'-]{{0,63}}+[@＠]"
    rf"(?:[\d{_LETTERS}-]{{1,63}}+\.){{1,8}}[{_LETTERS}]{{2,24}}"
)
_GAP = r"[ \u00a0\u202f./()\u2010-\u2015－-]"
_DIGITS = re.compile(rf"\(?[+＋]?\d(?:{_GAP}{{0,3}}+\d){{6,}}+")
_QUANTITY = re.compile(
    r"""(?<![\d+])(?<!\d[./-])(?:
        (?:19|20)\d\d([./-])[01]?\d\1[0-3]?\d                    # 2024-01-31
        | [0-3]?\d([./-])[0-3]?\d\2(?:19|20)?\d\d                # 31.01.2024
        | \d\d?:\d\d | \d{1,6}\.\d\d? | \d\.\d++                 # 10:30, 19.99, 3.14159
        | (?<=[$€£¥₹])\d++(?:[.-]\d++)*+
    )(?![./-]?\d)""",
    re.VERBOSE,
)
_CUE = re.compile(
    r"(?:\b(?:call|ring|text|tel|tél|(?:tele)?phone|telefon|teléfono|mobile|cell|fax|whatsapp"
    r"|contact|reach)|电话|電話)\D{0,20}$",
    re.IGNORECASE,
)
_CODE = re.compile(r"[A-Za-z_]$")  # IMG_20240131120000, AB1234567890
_LOCAL = re.compile(r"[2-9]\d\d-\d\d(?!00)\d\d")  # 555-0123, but not the range 500-1000
_ROUND_OR_YEAR = re.compile(r"\d{1,3}|(?:19|20)\d\d|\d{1,4}0{3}|\d{1,2}00|\d+0{6}")


def mask(text: str) -> str:
    """Return text of the same length, with dots in place of emails and phone numbers."""
    if "@" in text or "＠" in text:
        text = _EMAIL.sub(lambda found: _dots(found[0]), text)
    if not _DIGITS.search(text):
        return text
    plain = _QUANTITY.sub(lambda found: _dots(found[0]), text)
    pieces, done = [], 0
    for found in _DIGITS.finditer(plain):
        start, end = found.span()
        start += found[0].count("(") > found[0].count(")") and found[0].startswith("(")
        if _is_phone(plain[start:end], plain[max(start - 32, 0) : start]):
            pieces += [text[done:start], _dots(text[start:end])]
            done = end
    return "".join(pieces) + text[done:]


def _dots(text: str) -> str:
    return _DOT * len(text)


def _is_phone(number: str, before: str) -> bool:
    """Whether a run of seven digits or more is a phone number, given the text before it."""
    groups = re.findall(r"\d+", number)
    digits = sum(map(len, groups))
    if number.lstrip("(")[0] in "+＋":
        return digits >= 8
    if int(groups[0][0]) == 0 and len(groups[0]) > 1 and digits >= 9:
        return True
    # "2019-2023", "1 250 000" and "10 20 30 40" are ordinary numbers side by side.
    ordinary = all(map(_ROUND_OR_YEAR.fullmatch, groups))
    if ordinary and all(len(group) == 4 for group in groups):
        return False
    if _CUE.search(before) or _LOCAL.fullmatch(number):
        return True
    american = [len(group) for group in groups[-3:]] == [3, 3, 4]
    return american or (digits >= 10 and not ordinary and not _CODE.search(before))
