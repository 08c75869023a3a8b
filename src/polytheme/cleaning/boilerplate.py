"""Get a person's own words from a text, in the one order that every reader uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from polytheme.cleaning.cuts import Cut, OwnWords
from polytheme.cleaning.html_text import find_entities, find_tags
from polytheme.cleaning.letters import find_frame
from polytheme.cleaning.shapes import find_shapes
from polytheme.cleaning.stock_phrases import find_stock_phrases
from polytheme.cleaning.typos import find_common_words, find_typos
from polytheme.encoding.encoder import Encoder

_QUOTED = re.compile('["“„«][^"“”„«»]++["”“»]')  # a whole answer that was pasted as a quote


@dataclass(frozen=True)
class Cleaner:
    """What was learnt of a corpus. Without it, only what is boilerplate in any text is cut."""

    stock_phrases: tuple[str, ...] = ()
    common_words: tuple[str, ...] | None = None  # with None, nothing is respelt

    def own_words(self, text: str) -> OwnWords:
        """Return what the person wrote."""
        words = _without_frame(without_markup(text))
        if self.stock_phrases:
            # A footer can hide the sign-off before it, so the frame is looked for again.
            words = _without_frame(words.without(find_shapes(words.text, self.stock_phrases)))
        if _QUOTED.fullmatch(words.text):
            end = len(words.text)
            words = words.without([Cut(0, 1, "", ""), Cut(end - 1, end, "", "")])
        return words

    def respelt(self, text: str, encoder: Encoder) -> OwnWords:
        """Return the same with stray words respelt, for the encoder to read."""
        words = self.own_words(text)
        if self.common_words is None:
            return words
        return words.without(find_typos(words.text, self.common_words, encoder.reader))


def _without_frame(words: OwnWords) -> OwnWords:
    framed = words.without(find_frame(words.text))
    # A text that is nothing but a quotation or a thank-you is still that person's answer.
    return framed if framed.text else words


def without_markup(text: str) -> OwnWords:
    """Return a text as a browser would show it."""
    words = OwnWords(text, text)
    if "<" in text or "&" in text:
        words = words.without(find_tags(text))
        words = words.without(find_entities(words.text))
        if "&lt;/" in text:  # the markup was itself escaped
            words = words.without(find_tags(words.text))
    return words


def fit_cleaner(texts: Sequence[str], encoder: Encoder, typos: bool = False) -> Cleaner:
    """Learn the stock phrases of some texts and, if asked to, the words to correct typos to."""
    plain = sorted({Cleaner().own_words(text).text for text in texts})
    cleaner = Cleaner(find_stock_phrases(plain, encoder))
    if not (typos and encoder.english):
        return cleaner
    if cleaner.stock_phrases:
        plain = sorted({cleaner.own_words(text).text for text in texts})
    return Cleaner(cleaner.stock_phrases, find_common_words(plain, encoder.reader))
