"""Find the overlapping themes in text, on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polytheme.errors import (
    CollapseError,
    CollapseWarning,
    EncoderError,
    InputError,
    ModelFileError,
    OutputError,
    PolythemeError,
)

if TYPE_CHECKING:
    from polytheme import metrics
    from polytheme.clustering.frecca import frecca
    from polytheme.similarity.compare import compare, compare_all
    from polytheme.themes.find import find_themes
    from polytheme.themes.model import Model, load
    from polytheme.themes.result import Evidence, Result
    from polytheme.themes.theme import Theme

__all__ = [
    "CollapseError",
    "CollapseWarning",
    "EncoderError",
    "Evidence",
    "InputError",
    "Model",
    "ModelFileError",
    "OutputError",
    "PolythemeError",
    "Result",
    "Theme",
    "compare",
    "compare_all",
    "find_themes",
    "frecca",
    "load",
    "metrics",
]
__version__ = "0.1.0"

# These load on first use, so that importing the package and `--help` stay quick.
_HOMES = {
    "Evidence": "themes.result",
    "Model": "themes.model",
    "Result": "themes.result",
    "Theme": "themes.theme",
    "compare": "similarity.compare",
    "compare_all": "similarity.compare",
    "find_themes": "themes.find",
    "frecca": "clustering.frecca",
    "load": "themes.model",
}


def __getattr__(name: str) -> Any:
    if name == "metrics":
        return import_module("polytheme.metrics")
    if name in _HOMES:
        return getattr(import_module(f"polytheme.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'polytheme' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
