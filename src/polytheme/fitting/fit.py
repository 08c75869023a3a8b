"""One fit, from the rows to a codeframe and their coding."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

from polytheme.cleaning.boilerplate import fit_cleaner
from polytheme.clustering.points import Partition
from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError
from polytheme.fitting.cluster import cluster_sample
from polytheme.fitting.codes import add_codes
from polytheme.fitting.corpus import Corpus
from polytheme.fitting.describe import Described, describe_clusters
from polytheme.fitting.leftovers import cluster_beyond_codes, cluster_uncoded
from polytheme.fitting.nets import with_nets
from polytheme.fitting.sample import Sample, Tally, draw
from polytheme.language.english import choose_encoder, needs_english
from polytheme.language.parsed import holding
from polytheme.model.codeframe import Codeframe
from polytheme.model.coder import Coder
from polytheme.model.scoring import Rule
from polytheme.progress import Progress
from polytheme.reading.codebook import Entry, as_one, joined
from polytheme.segments.answer_segmenter import AnswerSegmenter
from polytheme.segments.passage_segmenter import fit_passage_segmenter
from polytheme.segments.statements import Statements
from polytheme.settings import Settings
from polytheme.teaching.relearn import relearn


@dataclass(frozen=True)
class Fitted[C: Corpus]:
    """The themes that were found, and the corpus with its coding."""

    codeframe: Codeframe  # not counted yet
    corpus: C
    partition: Partition | None  # the sample's clustering, unless the user gave codes


def fit[C: Corpus](
    corpus: C,
    n_themes: int | None,
    codes: Sequence[Entry],
    encoder: EncoderChoice,
    settings: Settings,
    progress: Progress,
) -> Fitted[C]:
    """Find themes, beside any codes that the user gave, and code the corpus with them."""
    if codes and (settings.by or settings.method != "auto"):
        raise InputError("Your own codebook uses the default method and no aspect. Leave them out.")

    # 1. Draw a sample, and cut it into segments.
    tally = corpus.tally(settings)
    texts, copies = draw(tally, settings)
    coder = _new_coder(tally, texts, encoder, settings)
    segments = coder.segment(texts, progress)
    if (
        settings.method == "auto"
        and isinstance(segments, Statements)
        and segments.are_feedback(settings)
    ):
        coder = replace(coder, segmenter=AnswerSegmenter(focused=True))
        segments = segments.in_subject_space()
    sample = Sample(segments, copies)

    # 2. Cluster it. A user's codes come first, and clusters are found in what they leave.
    progress("Finding themes", 0, 2)
    codeframe, partition = Codeframe(coder, seed=settings.seed, method=settings.method), None
    if codes:
        codeframe = relearn(add_codes(codeframe, [*map(as_one, joined(codes))], sample))
        count = None if n_themes is None else max(n_themes - len(codeframe.themes), 0)
        coder, has_general = cluster_beyond_codes(codeframe.coder, sample, count, settings)
    else:
        coder, partition = cluster_sample(coder, sample, n_themes, settings, progress)
        has_general = partition.general

    searches_again = n_themes is None and settings.method == "auto"
    searches_again &= 2 * len(texts) < tally.distinct
    with holding(lambda labels: labels.sum(axis=1) == 0) if searches_again else nullcontext():
        # 3. Name the new clusters, and code every row.
        progress("Finding themes", 1, 2)
        scored = sample.scored(coder)
        general = coder.width - 1 if has_general else None
        found, profiles = describe_clusters(scored, codeframe.coder.width, codeframe.names, general)
        progress("Finding themes", 2, 2)
        corpus = corpus.coded(coder, progress, scored)

        # 4. A sample of under half the texts can miss a rare theme, so search the uncoded ones.
        if searches_again and found:
            del segments, sample, scored  # only one sample's vectors are held at a time
            taken = [*codeframe.names, *(theme.name for theme in found.values())]
            coder, corpus, more = _search_again(
                coder, corpus, tally.rows, taken, settings, progress
            )
            found, profiles = found | more.themes, profiles | more.profiles

    # 5. Number the themes, largest first. Unless a number was asked for, a theme needs two rows.
    counts = corpus.counts().tolist()
    kept = [column for column in found if counts[column] >= (1 if n_themes else 2)]
    kept.sort(key=lambda column: (column == general, -counts[column]))
    codeframe = codeframe.adding(coder, {column: found[column] for column in kept})

    # 6. Put a long list of themes under nets. Users group their own codes as they see fit.
    codeframe = codeframe if codes else with_nets(codeframe, profiles, counts, settings)
    return Fitted(codeframe, corpus, partition)


def _new_coder(
    tally: Tally, sampled: Sequence[str], choice: EncoderChoice, settings: Settings
) -> Coder:
    """Return a coder that suits the texts' language and length, and has no clusters yet."""
    # The student learnt from sentences and is for the default method, so the rest keep MiniLM.
    suits = settings.method == "auto" and not (settings.documents or settings.by)
    quick = suits and tally.distinct > settings.most_without_student
    encoder = choose_encoder(tally.texts, choice, settings.language, quick)
    if not encoder.english:
        if settings.by:
            raise needs_english("Finding themes by aspect")
        if settings.method.startswith("frecca"):
            raise needs_english("FRECCA")
        if settings.documents and settings.method != "auto":
            raise needs_english("The paper's similarity")
    cleaner = fit_cleaner(sampled, encoder, typos=not settings.documents)
    if settings.documents:
        own = [cleaner.own_words(text).text for text in sampled]
        return Coder(encoder, fit_passage_segmenter(own, settings.seed), cleaner=cleaner)
    rule = Rule(crowding=settings.crowding)
    return Coder(encoder, AnswerSegmenter(settings.by), rule=rule, cleaner=cleaner)


def _search_again[C: Corpus](
    coder: Coder, corpus: C, rows: int, taken: Sequence[str], settings: Settings, progress: Progress
) -> tuple[Coder, C, Described]:
    """Repeat the first three steps on the texts that have no label, out of `rows` rows."""
    uncoded = corpus.tally(settings)
    texts, copies = draw(uncoded, settings)
    sample = Sample(coder.segment(texts, progress), copies)
    represented = rows * int(copies.sum()) // max(uncoded.rows, 1)
    grown = cluster_uncoded(coder, sample, represented, settings)
    if grown is coder:
        return coder, corpus, Described({}, {})
    scored = sample.scored(grown)
    more = describe_clusters(scored, coder.width, taken)
    return grown, corpus.coded(grown, progress, scored) if more.themes else corpus, more
