"""Everything that decides how themes are fitted, apart from the texts and the encoder."""

from dataclasses import dataclass, field, replace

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
    """The user's choices, and then the numbers of the default method in the order of its stages.

    `docs/method.md` explains the stages, and `benchmarks/ablation.py` measures what each one adds.
    A pair of numbers called a range gives the two ends of a linear interpolation.
    """

    seed: int = 0
    detail: str = "normal"
    by: str | None = None
    method: str = "auto"
    language: str = "auto"
    documents: bool = False  # whether the texts are clustered as whole documents
    similarity: str = "concepts"  # between documents, for the second paper's methods

    # Up to this many distinct answers, the seconds that the student saves are not worth its errors.
    most_without_student: int = 6_000
    student_excess: float = 0.02  # its cosines of near texts are this much above MiniLM's
    # The sample has a fifth of the distinct texts, within these limits.
    sample_sizes: tuple[int, int] = (6_000, 20_000)
    # The other methods hold all pairs or are slow, so they get this many answers, or documents.
    rival_sample_sizes: tuple[int, int] = (1_000, 4_000)
    # A parse takes much memory, so a sample of answers, or of documents, ends at this length.
    sample_characters: tuple[int, int] = (3_000_000, 100_000_000)
    # A text is clustered as statements unless that lowers its neighbours' mean cosine by this.
    split_margin: float = 0.03
    # An answer is left out of the sample if it is longer than this, and than 20 of usual length.
    outsized: int = 2_000

    # A corpus is read in the subject space if this share of its statements praise or complain.
    opinion_share: float = 0.6
    no_subject: float = 0.5  # the probability from which a point is general, or background
    general_share: float = 0.025  # of the points, for general remarks to get their theme

    self_loop: float = 0.3  # the weight of the link from a point that has copies to itself
    diffusion_dimensions: int = 192
    diffusion_steps: int = 10
    diffusion_weight: float = 1  # of the diffusion map, beside the mean of a point's neighbours
    fewest_cells: int = 300  # Ward's hierarchy starts from this many, or three for each cluster
    kmeans_rounds: int = 3

    # The share of links that stay inside clusters sets the number of clusters for each region.
    inside_range: tuple[float, float] = (0.72, 0.80)
    rate_range: tuple[float, float] = (0.45, 1.6)
    # A small graph says little about its regions, so the number of points sets the rate, until it
    # meets the rate above at the last size.
    small_sizes: tuple[int, ...] = (60, 300, 1000, 5000)
    small_rates: tuple[float, ...] = (1.15, 1.4, 1.4)
    subject_rate: float = 1.6  # the rate in the subject space
    least_cohesion: float = 0.6  # of a cluster, as a share of the cosine that counts as related
    # Clusters are rewordings if their members' mean cosine is above this, for 60 to 1,000 points.
    rewording_range: tuple[float, float] = (0.48, 0.75)

    # In the subject space, clusters are one subject if their centred means have this cosine.
    same_subject: dict[str, float] = field(
        default_factory=lambda: {"coarse": 0.4, "normal": 0.5, "fine": 0.7}
    )
    popular_rows: int = 8  # an answer is popular if this many people give it,
    popular_share: float = 0.02  # and this share of all
    synonym_cosine: float = 0.62  # two popular answers can share a cluster from this cosine

    island_cosine: float = 0.55  # links this strong hold an island together
    island_leak: float = 0.25  # an island stands apart if a lower share of its links leave it
    # An island under this share of its cluster can leave it: by default, and with a number given.
    island_shares: tuple[float, float] = (0.6, 0.15)
    outlier_cosine: float = 0.8  # to its cluster, as a share of the cosine that counts as unrelated

    em_rounds: int = 5
    damping: float = 0.85
    walk_steps: int = 6
    prior_power: float = 0.9  # at 1, the prior lets big clusters swallow small ones
    background: float = 0.15  # its likelihood, where a point deep inside a cluster has about 1

    prototype_size: int = 15  # points for each prototype
    most_prototypes: int = 1200
    ridge_points: float = 400  # with this many points, the regression gets half its full weight
    ridge_share: float = 0.8  # the part of the prototypes' vote that it replaces at full weight

    # The shares of links inside clusters at which the blur is 1, and at which it is 0.
    blur_range: tuple[float, float] = (0.76, 0.82)
    least_blur: float = 0.1  # below this, cues are not worth the time that finding them takes
    cue_cosine: float = 0.5  # a cue's least cosine to the typical word of its cluster
    subject_cue_cosine: float = 0.62  # the same in the subject space, where cues add less
    cue_range: tuple[float, float] = (0.3, 0.58)  # a cue's strength, from barely to wholly blurred

    crowding: float = 0.4  # see `Rule`

    leftover_size: int = 20  # points for each cluster, in a search of many uncoded texts
    rows_per_theme: int = 4000  # a theme found there needs one row in this many

    most_flat: int = 12  # more themes than this are put under nets
    # The parts of a net have a mean cosine, after centring, of at least some value in this range.
    net_range: tuple[float, float] = (-0.02, 0.2)

    def lightly_smoothed(self) -> Settings:
        """Return settings that keep small clusters apart, as documents and query mining need."""
        less_em = replace(self, em_rounds=3, walk_steps=4, background=0.08)
        return replace(less_em, prototype_size=10, ridge_share=0.65)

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
