"""Read HTML and Markdown without their markup."""

import re
from functools import cache
from typing import TYPE_CHECKING

from polytheme.errors import InputError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BLOCK = re.compile(
    r"address|article|blockquote|body|caption|d[dlt]|details|div|fieldset|figcaption|figure|form"
    r"|h[1-6r]|header|li|main|[ou]l|p|pre|section|summary|t[dhr]|table"
)
_NOT_CONTENT = """
    //head | //script | //style | //noscript | //template | //svg | //iframe | //nav | //aside
    | //footer | //button | //select | //dialog | //pre[code] | //*[@hidden]
    | //header[not(ancestor::article or ancestor::main)]
    | //*[@role="navigation" or @role="banner" or @role="contentinfo" or @role="dialog"]
"""
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?=[\w-]+ ?[:=]).*?\n\1\n", re.DOTALL)


def read_html(text: str, source: str) -> list[str]:
    """Return a page's blocks of text, without its menus, scripts and footers."""
    from lxml import etree, html

    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise InputError(f"{source} is nested too deeply to read whole. Save it as text.")
    if root is None:
        return []
    for element in root.xpath(_NOT_CONTENT):
        if element is not root:
            element.drop_tree()
    blocks: list[list[str]] = [[]]
    for content in root.xpath("//main[not(ancestor::main)]") or [root]:
        for event, element in etree.iterwalk(content, events=("start", "end")):
            if _BLOCK.fullmatch(element.tag):
                blocks.append([])
            if event == "start":
                blocks[-1].append("\0" if element.tag == "br" else element.text or "")
            elif element is not content:
                blocks[-1].append(element.tail or "")
    # NUL stands for <br>, the only line break that shows. Two in a row end a paragraph.
    spaced = (" ".join("".join(block).split()) for block in blocks)
    parts = (part.strip("\0 ") for block in spaced for part in re.split(r"\0 ?\0", block))
    return [re.sub(r" ?\0 ?", "\n", part) for part in parts if part]


def read_markdown(text: str, source: str) -> list[str]:
    """Return the blocks of text, without front matter and code blocks."""
    return read_html(_markdown().render(_FRONT_MATTER.sub("", text)), source)


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
