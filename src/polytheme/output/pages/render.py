"""Fill templates. Every value that a template prints is masked as a label, then escaped.

What people wrote must be masked before it gets here, within its whole text.
"""

import base64
import hashlib
import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from polytheme import __version__
from polytheme.findings import wording
from polytheme.output.pieces import json_pieces
from polytheme.plurals import plural
from polytheme.privacy.mask import mask_label

TEMPLATES = "output/pages/templates"
COLOURS = 9  # the classes c0 to c8 of base.css
_UNSHOWABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def render(template: str, **values: object) -> str:
    """Return a filled template."""
    return "".join(generate(template, **values))


def generate(template: str, **values: object) -> Iterator[str]:
    """Yield a filled template in pieces."""
    return _environment().get_template(template).generate(values)


def showable(text: str) -> str:
    """Mask text and replace what UTF-8 or HTML cannot hold, keeping its length."""
    return _UNSHOWABLE.sub("\ufffd", mask_label(text))


def clip(text: str, length: int) -> str:
    """Shorten text. Mask it first, since an address that is cut in half would not be recognised."""
    return text if len(text) <= length else f"{showable(text)[: length - 1].rstrip()}…"


def shorten(name: str, length: int) -> str:
    """Shorten a name in its middle, since long names often differ only at the end."""
    masked, half = showable(name), length // 2
    return (
        name if len(name) <= length else f"{masked[:half].rstrip()}…{masked[1 - half :].lstrip()}"
    )


def embed(data: Mapping[str, object]) -> Iterator[Markup]:
    """Yield JSON that cannot end the script element around it. Its text is not masked here."""
    return (Markup(piece.replace("<", "\\u003c")) for piece in json_pieces(data, ","))


def _finalize(value: object) -> object:
    return showable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def asset(*paths: str) -> dict[str, Markup]:
    """Join files of the package as one style sheet or script, with its hash for a policy."""
    text = "\n".join((files("polytheme") / path).read_text(encoding="utf-8") for path in paths)
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return {"text": Markup(text), "hash": Markup(f"'sha256-{digest}'")}


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("polytheme.output.pages"),
        autoescape=True,
        finalize=_finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        clip=clip,
        figure=wording.figure,
        number="{:,.0f}".format,
        percent=wording.percent,
        plural=plural,
        shorten=shorten,
    )
    environment.globals.update(
        colours=COLOURS,
        script=asset(
            *(f"{TEMPLATES}/{name}.js" for name in ("search", "marks", "answer", "reader"))
        ),
        style=asset(f"{TEMPLATES}/base.css", f"{TEMPLATES}/page.css"),
        version=__version__,
        wording=wording,
    )
    return environment
