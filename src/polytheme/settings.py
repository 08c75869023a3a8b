"""Everything that decides how themes are fitted, apart from the texts and the encoder."""

from dataclasses import dataclass

from polytheme.choices import (
    ASPECTS,
    DETAILS,
    DOCUMENT_METHODS,
    LANGUAGES,
    METHODS,
    SIMILARITIES,
)
from polytheme.errors import InputError, check_choice, check_count


@dataclass(frozen=True)
class Settings:
    """The user's choices, and then the numbers that were chosen by measurement."""

    seed: int = 0
    detail: str = "normal"
    by: str | None = None
    method: str = "auto"
    language: str = "auto"
    documents: bool = False  # whether the texts are clustered as whole documents
    similarity: str = "concepts"  # between documents, for the second paper's methods

    sample_sizes: tuple[int, int] = (6_000, 20_000)
    anchors: bool = True
    cues: bool = True
    blur_by_links: bool = True
    blur_by_cohesion: bool = True
    count_by_links: bool = True
    em: bool = True
    diffusion_map: bool = True
    ridge: bool = True
    keep_islands_whole: bool = True
    join_rewordings: bool = True
    part_strays: bool = True
    drop_aliens: bool = True
    drop_sparse: bool = True

    def __post_init__(self) -> None:
        check_count("The seed", self.seed, 0)
        check_choice("detail", self.detail, DETAILS)
        check_choice("method", self.method, DOCUMENT_METHODS if self.documents else METHODS)
        check_choice("language", self.language, LANGUAGES)
        check_choice("similarity", self.similarity, SIMILARITIES)
        if self.by is not None:
            check_choice("by", self.by, ASPECTS)
        if self.by is not None and self.method != "auto":
            raise InputError("Themes by one aspect use the default method. Leave out one of them.")
        if self.similarity != "concepts" and self.method == "auto":
            raise InputError(
                f"The similarity {self.similarity!r} needs one of the paper's methods. Add one."
            )
