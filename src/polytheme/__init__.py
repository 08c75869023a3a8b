"""Find the overlapping themes in text, on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polytheme.errors import (
    CollapseError,
    CollapseWarning,
    EncoderError,
    IndexFileError,
    InputError,
    LanguageModelError,
    LanguageWarning,
    ModelFileError,
    OutputError,
    PolythemeError,
    ProjectFileError,
)

if TYPE_CHECKING:
    from polytheme import metrics
    from polytheme.api.find import cluster_documents, code_files, find_themes
    from polytheme.api.model import Model, Result, load
    from polytheme.clustering.frecca import frecca
    from polytheme.concepts.index import ConceptIndex
    from polytheme.concepts.matches import Match
    from polytheme.encoding.memory import remembering
    from polytheme.findings.reliability import Reliability
    from polytheme.model.theme import Net, Theme
    from polytheme.privacy.terms import masking
    from polytheme.project.decisions import Step
    from polytheme.project.opened import Project
    from polytheme.project.question import Question
    from polytheme.result.coded_rows import Evidence
    from polytheme.result.sentiments import Sentiment
    from polytheme.similarity.compare import compare, compare_all
    from polytheme.summaries.mine import mine
    from polytheme.summaries.results import Mined, Summary
    from polytheme.summaries.summarize import summarize

__all__ = [
    "CollapseError",
    "CollapseWarning",
    "ConceptIndex",
    "EncoderError",
    "Evidence",
    "IndexFileError",
    "InputError",
    "LanguageModelError",
    "LanguageWarning",
    "Match",
    "Mined",
    "Model",
    "ModelFileError",
    "Net",
    "OutputError",
    "PolythemeError",
    "Project",
    "ProjectFileError",
    "Question",
    "Reliability",
    "Result",
    "Sentiment",
    "Step",
    "Summary",
    "Theme",
    "cluster_documents",
    "code_files",
    "compare",
    "compare_all",
    "find_themes",
    "frecca",
    "load",
    "masking",
    "metrics",
    "mine",
    "remembering",
    "summarize",
]
__version__ = "0.8.0"

# These load on first use, so that importing the package and `--help` stay quick.
_HOMES = {
    "ConceptIndex": "concepts.index",
    "Evidence": "result.coded_rows",
    "Match": "concepts.matches",
    "Mined": "summaries.results",
    "Model": "api.model",
    "Net": "model.theme",
    "Project": "project.opened",
    "Question": "project.question",
    "Reliability": "findings.reliability",
    "Result": "api.model",
    "Sentiment": "result.sentiments",
    "Step": "project.decisions",
    "Summary": "summaries.results",
    "Theme": "model.theme",
    "cluster_documents": "api.find",
    "code_files": "api.find",
    "compare": "similarity.compare",
    "compare_all": "similarity.compare",
    "find_themes": "api.find",
    "frecca": "clustering.frecca",
    "load": "api.model",
    "masking": "privacy.terms",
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
