"""Cluster a sample by any of the methods, and make a layer of the result."""

from dataclasses import replace

import numpy as np

from polytheme.arrays import Floats
from polytheme.clustering.cues import learn_cues
from polytheme.clustering.graph import centre
from polytheme.clustering.methods import CLUSTERERS
from polytheme.clustering.points import Partition
from polytheme.clustering.prototypes import fit_scorer, nearest_neighbour_scorer
from polytheme.clustering.relational import cluster_relational
from polytheme.clustering.scorer import Scorer
from polytheme.concepts.counting import read_concepts
from polytheme.concepts.pairs import all_pairs
from polytheme.errors import InputError
from polytheme.fitting.one_theme_each import one_theme_each
from polytheme.fitting.sample import Sample
from polytheme.fitting.set_apart import cluster_subjects
from polytheme.language.keywords import stem
from polytheme.model.coder import Coder
from polytheme.model.layers import Layer
from polytheme.model.scoring import Rule
from polytheme.privacy.mask import private_words
from polytheme.progress import Progress
from polytheme.segments.base import Segments
from polytheme.settings import Settings
from polytheme.similarity.aspects import Measure, read_bags


def cluster_sample(
    coder: Coder, sample: Sample, count: int | None, settings: Settings, progress: Progress
) -> tuple[Coder, Partition]:
    """Give a coder its first clusters: `count` of them, or as many as the sample suggests."""
    _check_enough(sample, count, settings)
    if settings.method == "auto":
        layer, partition = cluster_by_default(sample, count, settings)
        return coder.with_layer(layer), partition
    points = sample.segments.whole_texts(sample.copies)
    if count is None:
        # Most of the other methods need a number, so they take the one that the default finds.
        partition = cluster_relational(points, None, settings)
        if not (count := partition.memberships.shape[1]):
            return coder, partition
    points = replace(points, similarity=_similarity(sample.segments, settings, progress))
    partition = CLUSTERERS[settings.method](points, count, settings)
    coder = replace(coder, rule=Rule(whole_texts=True))
    return coder.with_layer(Layer(nearest_neighbour_scorer(partition))), partition


def cluster_by_default(
    sample: Sample, count: int | None, settings: Settings
) -> tuple[Layer, Partition]:
    """Cluster a sample by the default method."""
    partition = cluster_subjects(sample.points(settings), count, settings)
    scorer = fit_scorer(partition, settings)
    if count is None and partition.points.space.by_subject and settings.detail != "fine":
        scorer, partition = one_theme_each(scorer, partition, sample)
    return with_cues(scorer, sample, partition, settings), partition


def with_cues(scorer: Scorer, sample: Sample, partition: Partition, settings: Settings) -> Layer:
    """Return a scorer's layer. If its clusters blur, the words that name them count too."""
    words, blur = sample.segments.vocabulary(), partition.blur
    if not (words and blur >= settings.least_blur and words.stems and scorer.width):
        return Layer(scorer)
    if partition.points.space.by_subject:
        settings = replace(settings, cue_cosine=settings.subject_cue_cosine)
    vectors = sample.segments.vectors
    centred, memberships = centre(vectors, vectors), scorer.score(vectors)[0]
    members = (memberships * (memberships >= Rule().threshold)).astype(np.float32)
    table = learn_cues(words.vectors, words.uses, centred, members, blur, settings)
    if partition.general:  # no word names the general remarks
        table[:, -1] = np.minimum(table[:, -1], 0)
    rows = zip(words.stems, table, strict=True)
    private = {*map(stem, private_words(sample.segments.texts))}
    return Layer(scorer, cues={cue: row for cue, row in rows if row.any() and cue not in private})


def _check_enough(sample: Sample, count: int | None, settings: Settings) -> None:
    wanted, texts = ("clusters", "documents") if settings.documents else ("themes", "answers")
    if count is not None and count > (distinct := len(sample.segments.answered)):
        raise InputError(
            f"You asked for {count} {wanted}, but there are only {distinct} distinct {texts}. "
            f"Ask for fewer {wanted}, or leave the number out."
        )


def _similarity(segments: Segments, settings: Settings, progress: Progress) -> Floats | None:
    """Return the similarities of all pairs of texts, if the method is one of the two papers'."""
    texts = [segments.texts[row] for row in segments.answered.tolist()]
    if settings.documents:
        return all_pairs(list(read_concepts(texts, progress=progress)), settings.similarity)
    if settings.method.startswith("frecca"):
        bags, measure = read_bags(texts, segments.encoder), Measure(segments.encoder.encode_words)
        return measure.overall(bags) if settings.method == "frecca" else measure.plain(bags)
    return None
