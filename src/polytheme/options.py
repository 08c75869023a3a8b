"""The choices that users have. This module is light, so that `--help` can list them."""

from dataclasses import InitVar, dataclass

from polytheme.errors import InputError, check_choice, check_count

ASPECTS = ("objects", "properties", "behaviours")
DETAILS = ("coarse", "normal", "fine")
METHODS = (
    "auto",
    "frecca",
    "frecca-plain",
    "kmeans",
    "isodata",
    "fcm",
    "mixture",
    "spectral",
    "affinity",
)
DOCUMENT_METHODS = ("auto", "ward", "complete", "single-pass", "knn")
SIMILARITIES = ("concepts", "tf", "ctf", "tfidf")
SUMMARY_METHODS = ("auto", "frecca")
LANGUAGES = ("auto", "english", "other")
MODEL_FILE = "themes.polytheme"
MOST_THEMES = 1000
THETA = 0.2  # two words match when their similarity exceeds this


@dataclass(frozen=True)
class Options:
    """Checked arguments of `find_themes` and `cluster_documents`."""

    n_themes: int | None
    seed: int
    detail: str
    by: str | None
    method: str
    language: str
    methods: InitVar[tuple[str, ...]] = METHODS

    def __post_init__(self, methods: tuple[str, ...]) -> None:
        if self.n_themes is not None:
            check_count("The number of themes", self.n_themes, 1, MOST_THEMES)
        check_count("The seed", self.seed, 0)
        check_choice("detail", self.detail, DETAILS)
        check_choice("method", self.method, methods)
        check_choice("language", self.language, LANGUAGES)
        if self.by is not None:
            check_choice("by", self.by, ASPECTS)
            if self.method != "auto":
                raise InputError(
                    "Themes by one aspect use the default method. Leave out one of them."
                )
