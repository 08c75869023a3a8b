"""Find HTML's tags and entities in a text."""

import html
import re
from collections.abc import Iterator

from polytheme.cleaning.cuts import BREAK, Cut

KIND = "HTML"
_BLOCKS = "p|div|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|hr|body|html|pre|section|article|o:p"
_INLINE = "a|b|i|u|s|em|strong|span|font|img|sub|sup|small|big|code|center|meta|link|wbr|mark|title"
_HIDDEN = "style|script|head|blockquote"  # a blockquote holds the message that was replied to
_TAG = re.compile(
    rf"<(/?)(?:(br)|({_BLOCKS})|({_HIDDEN})|{_INLINE}|!doctype)(?:\s[^<>]*+|/)?>|<!--[^<>]*+>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]{2,8}\d?);")


def find_tags(text: str) -> Iterator[Cut]:
    """Yield a cut for each tag, and for each element whose content is not the writer's."""
    tags = [*_TAG.finditer(text)] if "<" in text else []
    # In "How do I centre a <div>?" the tag is the subject. Markup closes its tags or breaks lines.
    if not any(tag[1] or tag[2] or not tag.start() for tag in tags):
        return
    closed = {tag[4].lower(): tag.end() for tag in tags if tag[4] and tag[1]}
    following: dict[str, int] = {}
    for tag in reversed(tags):
        name = (tag[4] or "").lower()
        if name and tag[1]:
            following[name] = tag.end()
        elif name in following:
            # Quoted messages nest, so the outermost one ends at the last closing tag.
            yield Cut(tag.start(), (closed if name == "blockquote" else following)[name], KIND)
            continue
        yield Cut(*tag.span(), KIND, "\n" if tag[2] else BREAK if tag[3] else "")


def find_entities(text: str) -> Iterator[Cut]:
    """Yield a cut that puts each entity's character in its place, even if it was escaped twice."""
    for found in _ENTITY.finditer(text) if "&" in text else ():
        # `unescape` also reads a known start of an unknown name, which leaves the semicolon.
        if len(character := html.unescape(f"&{found[1]};")) == 1:
            yield Cut(*found.span(), KIND, character.replace("\xa0", " "))
