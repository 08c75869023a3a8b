"""Tell the heading of a single column from its first answer."""

import re
from collections.abc import Sequence

from polytheme.reading import headings
from polytheme.reading.table import fold

_IDENTIFIER = re.compile(r"[^\W\d][\w.]*[\d_]\w*|[a-z]+[A-Z][a-z]+", re.ASCII)
# What columns of text are called, apart from the names that `headings` knows.
_HEADING = re.compile(
    r"(?:description|remark|note|content|opinion|post|tweet|quote|sentence|statement|complaint"
    r"|question|word|summary|title|input|data|kommentare?|antwort(?:en)?|(?:be|an)merkung(?:en)?"
    r"|freitext|commentaire|réponse|avis|texte|comentario|comentário|respuesta|resposta|texto"
    r"|comment[oi]|rispost[ae]|testo|opmerking(?:en)?|antwoord(?:en)?|tekst|svar|komentarze?"
    r"|yorum|комментари[йи]|отзывы?|ответы?|текст|评论|意见|回答|内容|コメント|感想|의견)s?"
)
# What people answer in one word.
_VERDICT = re.compile(
    r"good|great|excellent|amazing|awesome|fantastic|brilliant|perfect|lovely|wonderful|nice|fine"
    r"|ok(?:ay)?|average|bad|poor|awful|terrible|horrible|disappoint\w+|expensive|overpriced|cheap"
    r"|slow|fast|friendly|helpful|rude|clean|dirty|noisy|cold|everything|nothing|none|yes|no|nope"
    r"|n/?a|idk|thanks|.*[.!。！]|[\W\d]+"
)
_WORD_BYTES = 15  # five characters of a script without spaces


def is_known_heading(line: str) -> bool:
    """Whether a line is a question, or a name that columns of text have."""
    named = _HEADING.fullmatch(fold(line)) or _IDENTIFIER.fullmatch(line)
    return bool(named) or headings.is_question(line) or headings.is_text_name(line)


def is_heading(first: str, others: Sequence[str]) -> tuple[bool, bool]:
    """Return whether the first line is a heading, and whether that is sure."""
    if is_known_heading(first) or first.endswith(":"):
        return True, True
    name = fold(first)
    if not _is_word(first) or _VERDICT.fullmatch(name):
        return False, True
    if headings.ASKS_OPENLY.fullmatch(name):
        return True, True
    if name in map(fold, others):
        return False, True
    alike = [text for text in others if _is_word(text) and text[0].islower() == first[0].islower()]
    return len(alike) <= len(others) / 4, False


def _is_word(text: str) -> bool:
    unspaced = any(character >= "\u0e00" for character in text)
    return len(text.split()) == 1 and not (unspaced and len(text.encode()) > _WORD_BYTES)
