"""Find emails, and the numbers of phones, cards and accounts."""

import re
from collections.abc import Iterator

from polytheme.language.sentences import Span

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
_THREE_DIGITS = re.compile(r"\d(?:\D{0,3}\d){2}")  # a quick search that spares the others
_IBAN = re.compile(
    r"\b[A-Za-z]{2}\d\d(?:[ -]?(?:[A-Z\d]{4}|[a-z]{4}(?=[ -]?\d{4}))){2,7}(?:[ -]?[A-Z\d]{1,3})?\b"
)
# A short number is private when the words before it say what it is.
_LABELLED = re.compile(
    r"""\b(?:sort\ ?code|account|acct|a/c|routing|bsb|card|ssn|social\ security|passport|kontonummer
        |(?:nhs|policy|member(?:ship)?|licen[cs]e|patient|customer)\ (?:number|no|id))\b
        (?:[\ .:#-]{0,3}(?:number|num|nr|no|is|was)\b){0,2}[\ .:#-]{0,3}(\d(?:[\ -]?\d){5,}+)
      | \b(?:(?:card|account|visa|amex|mastercard|number)\ (?:that\ )?end(?:ing|s)(?:\ in|\ with)?
        |last\ (?:4|four)(?:\ digits)?(?:\ are)?|(?:cvv|cvc|pin|security\ code)(?:\ is|\ was)?)
        [\ :#]{1,3}(\d{3,6})\b
      | (?:\*{4}|(?:x{4}[\ -]?){3})[\ -]?(?!20[012]\d)(\d{4})\b""",
    re.IGNORECASE | re.VERBOSE,
)
_MONEY_BEFORE = re.compile(r"(?:[$€£¥₹]|\b(?:costs?|paid|worth|eur|usd|gbp)) ?$", re.IGNORECASE)
_MONEY_AFTER = re.compile(r" ?(?:[$€£¥₹]|(?:euros?|eur|usd|dollars|kr|zł|people)\b)", re.IGNORECASE)


def find_contacts(text: str) -> Iterator[Span]:
    """Yield the offsets of emails and private numbers. They can overlap."""
    if "@" in text or "＠" in text:
        yield from (found.span() for found in _EMAIL.finditer(text))
    if not _THREE_DIGITS.search(text):
        return
    yield from (found.span(found.lastindex or 0) for found in _LABELLED.finditer(text))
    yield from (f.span() for f in _IBAN.finditer(text) if sum(map(str.isdigit, f[0])) >= 10)
    plain = _QUANTITY.sub(lambda found: "\0" * len(found[0]), text)
    for found in _DIGITS.finditer(plain):
        start, end = found.span()
        start += found[0].count("(") > found[0].count(")") and found[0].startswith("(")
        if _is_private(plain[start:end], plain[max(start - 32, 0) : start], plain[end : end + 9]):
            yield start, end


def _is_private(number: str, before: str, after: str) -> bool:
    """Whether a run of seven digits or more is a phone or card number, given the text around it."""
    groups = re.findall(r"\d+", number)
    digits, sizes = sum(map(len, groups)), [len(group) for group in groups]
    if number.lstrip("(")[0] in "+＋":
        return digits >= 8
    if int(groups[0][0]) == 0 and len(groups[0]) > 1 and digits >= 9:
        return True
    # "2019-2023", "1 250 000" and "10 20 30 40" are ordinary numbers side by side.
    ordinary = all(map(_ROUND_OR_YEAR.fullmatch, groups))
    if ordinary and {*sizes} == {4}:
        return False
    if _CUE.search(before) or _LOCAL.fullmatch(number) or sizes[-3:] == [3, 3, 4]:
        return True
    if _CODE.search(before):
        return False
    # Many countries write eight to eleven digits in small groups, as in "612 345 678".
    national = 8 + (len(groups) == 1) <= digits <= 11 and 1 not in sizes[1:]
    rounded = groups[-1].endswith("000") or all(group.endswith("0") for group in groups)
    amount = rounded or _MONEY_BEFORE.search(before) or _MONEY_AFTER.match(after)
    return (digits >= 10 and not ordinary) or (national and not amount)
