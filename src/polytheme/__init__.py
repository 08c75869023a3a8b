"""Find the overlapping themes in text, on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polytheme.errors import (
    CollapseError,
    CollapseWarning,
    EncoderError,
    IndexFileError,
    InputError,
    LanguageWarning,
    ModelFileError,
    OutputError,
    PolythemeError,
)

if TYPE_CHECKING:
    from polytheme import metrics
    from polytheme.clustering.frecca import frecca
    from polytheme.concepts.index import ConceptIndex
    from polytheme.concepts.matches import Match
    from polytheme.documents.cluster import cluster_documents
    from polytheme.encoding.memory import remembering
    from polytheme.find import find_themes
    from polytheme.similarity.compare import compare, compare_all
    from polytheme.summaries.mine import mine
    from polytheme.summaries.results import Mined, Summary
    from polytheme.summaries.summarize import summarize
    from polytheme.themes.model import Model, load
    from polytheme.themes.result import Evidence, Result
    from polytheme.themes.theme import Net, Theme
    from polytheme.workers.run import code_files

__all__ = [
    "CollapseError",
    "CollapseWarning",
    "ConceptIndex",
    "EncoderError",
    "Evidence",
    "IndexFileError",
    "InputError",
    "LanguageWarning",
    "Match",
    "Mined",
    "Model",
    "ModelFileError",
    "Net",
    "OutputError",
    "PolythemeError",
    "Result",
    "Summary",
    "Theme",
    "cluster_documents",
    "code_files",
    "compare",
    "compare_all",
    "find_themes",
    "frecca",
    "load",
    "metrics",
    "mine",
    "remembering",
    "summarize",
]
__version__ = "0.3.0"

# These load on first use, so that importing the package and `--help` stay quick.
_HOMES = {
    "ConceptIndex": "concepts.index",
    "Evidence": "themes.result",
    "Match": "concepts.matches",
    "Mined": "summaries.results",
    "Model": "themes.model",
    "Net": "themes.theme",
    "Result": "themes.result",
    "Summary": "summaries.results",
    "Theme": "themes.theme",
    "cluster_documents": "documents.cluster",
    "code_files": "workers.run",
    "compare": "similarity.compare",
    "compare_all": "similarity.compare",
    "find_themes": "find",
    "frecca": "clustering.frecca",
    "load": "themes.model",
    "mine": "summaries.mine",
    "remembering": "encoding.memory",
    "summarize": "summaries.summarize",
}


def __getattr__(name: str) -> Any:
    if name == "metrics":
        return import_module("polytheme.metrics")
    if name in _HOMES:
        return getattr(import_module(f"polytheme.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'polytheme' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
