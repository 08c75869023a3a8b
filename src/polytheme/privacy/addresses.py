"""Find street addresses and postcodes. A street without a house number is only a place."""

import re
from collections.abc import Iterator

from polytheme.language.sentences import Span
from polytheme.language.stop_words import STOP_WORDS

_NUMBER = r"(?<![\w$€£.,:/])\d{1,5}[a-z]?(?:[-/]\d{1,5}[a-z]?)?"
_WORD = r"(?:[^\W\d_][\w'’.-]{0,24}+|\d{1,3}(?:st|nd|rd|th))"
_CAPITALISED = rf"(?-i:(?=[A-ZÀ-Þ\d])){_WORD}"
_FLAT = r"(?:flat|apt\.?|apartment|unit|suite|ste\.?|\#)\ ?\#?\d{1,4}[a-z]?"
_STREET = r"(?:street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|crescent|terrace|mews|parkway)"
# These are everyday words too, so they count only with capitals.
_PLACE = r"""(?-i:(?=[A-Z]))(?:drive|dr|close|way|court|ct|place|pl|square|sq|gardens|grove|highway
    |hwy|circle|row|walk|hill|parade|rise|trail)"""
_POSTCODE = r"(?:[a-z]{1,2}\d[a-z\d]?\ \d[abd-hjlnp-uw-z]{2}|(?-i:[A-Z]\d[A-Z]\ \d[A-Z]\d))"
_TOWN = rf"""(?:,?\s{{1,2}}(?:{_CAPITALISED},?\s{{1,2}}){{0,3}}(?:{_POSTCODE}|\d{{5}}(?:-\d{{4}})?)
    (?:(?<=\d{{5}})\ {_CAPITALISED})?\b)?"""
_ADDRESS = re.compile(
    rf"""(?:\b{_FLAT},?\ )?(?:
        {_NUMBER},?\ (?P<name>(?:{_WORD}\ ){{1,3}}?){_STREET}\b
      | {_NUMBER},?\ (?P<capitalised>(?:{_CAPITALISED}\ ){{1,3}}){_PLACE}\b
      | {_NUMBER}(?:\ bis)?,?\ (?:rue|avenue|boulevard|chemin|allée|impasse|quai)
        (?:\ (?:de\ la|de|du|des)\b)?(?:\ (?:[ld]['’])?{_CAPITALISED}){{1,3}}(?<!\.)
      | \b(?:calle|avenida|paseo|plaza|rua|(?-i:Via)|viale|piazza|corso|ul\.)
        (?:\ (?:de\ la|de|del|da|do|dei|della)\b)?(?:\ {_CAPITALISED}){{1,3}}?,?\ {_NUMBER}\b
      | \b(?:{_CAPITALISED}\ (?=str))?[^\W\d_]{{0,24}}?
        (?:straße|strasse|str\.|(?<=\w\w)(?:weg|gasse|platz|allee|straat|laan|gatan|vej))
        \ {_NUMBER}\b
      | \bp\.?\ ?o\.?\ box\ \d{{1,6}}
    )(?:\.?,?\ {_FLAT})?{_TOWN}
    | (?-i:\b[A-Z]{{1,2}}\d[A-Z\d]?\ \d[ABD-HJLNP-UW-Z]{{2}}\b)(?<!\dND)(?<!\dRD)(?<!\dST)(?<!\dTH)
    | (?:(?<=postcode\ )|(?<=postcode\ is\ )|(?<=postcode:\ )){_POSTCODE}""",
    re.IGNORECASE | re.VERBOSE,
)
# With one of these after it, a number is a quantity: "5 minutes down the road", "2 lane road".
_MEASURE = re.compile(
    r"(?:min(?:ute)?|h(?:ou)?r|day|week|month|year|mile|km|m|met(?:re|er)|yard|block|f(?:oo|ee)t"
    r"|lane|way|star|time|door|mph|am|pm|busy|different|other|bike|bus|car)s?"
)


def find_addresses(text: str) -> Iterator[Span]:
    """Yield the offsets of addresses, each with its flat, town and postcode."""
    if not re.search(r"\d", text):
        return
    for found in _ADDRESS.finditer(text):
        words = (found["name"] or found["capitalised"] or "").split()
        plain = (word for word in words if not word.istitle())
        is_phrase = any(word.lower() in STOP_WORDS for word in plain)
        if not (is_phrase or (words and _MEASURE.fullmatch(words[0].lower()))):
            yield found.span()
