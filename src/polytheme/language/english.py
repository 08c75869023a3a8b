"""Tell whether a corpus is English, which the parser and the default encoder need."""

import re
import textwrap
import zlib
from collections.abc import Sequence
from heapq import nsmallest
from statistics import mode

from polytheme.choices import LANGUAGES
from polytheme.encoding.encoder import Encoder, EncoderChoice, open_encoder
from polytheme.encoding.published import STUDENT_NAME
from polytheme.errors import InputError, check_choice
from polytheme.language.sentences import clean

_WORD = re.compile(r"[^\W\d_]{3,}")
_JUDGED, _CHARACTERS = 400, 1000
# About nine in ten words of English text are whole tokens of the default encoder, against three in
# ten for other languages. A text below this share may be foreign.
_KNOWN = 0.65
_FOREIGN_SHARE = 0.3
_FEWEST_BYTES = 24
_PIECES, _PIECE = 25, 120
# Another language must beat English by this much, in log odds per character. Foreign sentences do,
# while lists of brands, drugs or dishes do not.
_MARGIN = 1.0


def judged(texts: Sequence[str]) -> list[str]:
    """Return the texts that a corpus's language is judged on, whatever their order."""
    return nsmallest(_JUDGED, texts, key=lambda text: (zlib.crc32(_head(text).encode()), text))


def _head(text: str) -> str:
    return clean(text[:_CHARACTERS])


def foreign_language(texts: Sequence[str], choice: EncoderChoice = None) -> str | None:
    """Return the ISO code of the language that much of a corpus is in, unless that is English."""
    sample = map(_head, judged(texts))
    knows = open_encoder(choice).reader.tokenizer.knows
    pairs = [(text, words) for text in map(str.lower, sample) if (words := _WORD.findall(text))]
    odd = [text for text, words in pairs if sum(map(knows, words)) < _KNOWN * len(words)]
    joined = " ".join(odd)
    if len(odd) <= _FOREIGN_SHARE * len(pairs) or len(joined.encode()) < _FEWEST_BYTES:
        return None
    # If the unknown texts are mostly one or two ASCII words, they may well be names of products or
    # places rather than another language.
    if joined.isascii() and joined.count(" ") < 1.5 * len(odd):
        return None
    # Jargon and typing mistakes are unknown words too, so confirm with a language identifier. It is
    # slow to load, which is why it comes last.
    import py3langid

    votes = []
    for piece in textwrap.wrap(joined[: _PIECES * _PIECE], _PIECE):
        scores = dict(py3langid.rank(piece))
        code = max(scores, key=scores.__getitem__)
        votes.append(code if scores[code] - scores["en"] > _MARGIN * len(piece) else "en")
    foreign = [code for code in votes if code != "en"]
    return str(mode(foreign)) if 2 * len(foreign) >= len(votes) else None


def is_english(texts: Sequence[str], language: str, choice: EncoderChoice = None) -> bool:
    """Whether a corpus is English. It is detected only when `language` is "auto"."""
    check_choice("language", language, LANGUAGES)
    return foreign_language(texts, choice) is None if language == "auto" else language == "english"


def choose_encoder(
    texts: Sequence[str], choice: EncoderChoice, language: str, quick: bool = False
) -> Encoder:
    """Return the user's encoder, or else the one for the texts' language.

    With `quick`, English texts get the student.
    """
    for_english = STUDENT_NAME if quick and choice is None else choice
    english = is_english(texts, language, for_english)
    return open_encoder(for_english if english else choice, english=english)


def needs_english(what: str) -> InputError:
    """Return the error for a feature that rests on the parser."""
    return InputError(
        f"{what} needs the English parser, and the text does not look English. "
        'If it is, pass language="english" or --language english.'
    )
