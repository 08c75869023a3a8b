"""Split a theme: by clustering the statements that have it, or by their tone."""

from dataclasses import replace

from polytheme.choices import MOST_THEMES
from polytheme.clustering.prototypes import fit_scorer
from polytheme.clustering.relational import cluster_relational
from polytheme.editing.regroup import drop
from polytheme.errors import InputError, check_count
from polytheme.fitting.describe import describe_clusters
from polytheme.fitting.held_rows import HeldRows
from polytheme.fitting.naming import numbered
from polytheme.fitting.sample import draw_sample
from polytheme.language.parsed import holding
from polytheme.language.remarks import NEGATIVE, NEUTRAL, POSITIVE
from polytheme.model.codeframe import Codeframe, ThemeKey
from polytheme.model.coder import Coder
from polytheme.model.corrected import Correction
from polytheme.model.steps import Parts
from polytheme.model.tones import LABELS
from polytheme.settings import Settings
from polytheme.teaching.tone_limits import check_reads_tone

_CHARACTERS_A_PART = 50_000  # of the sample; a few parts need far less than a whole fit
_TONE_NAMES = {POSITIVE: "praise", NEGATIVE: "complaints", NEUTRAL: "neutral"}


def split(codeframe: Codeframe, id: ThemeKey, held: HeldRows, count: int) -> Codeframe:
    """Replace a theme with parts that share out its rows, and count all themes on these rows."""
    check_count("The number of parts", count, 2, MOST_THEMES)
    columns = [*codeframe.clusters[codeframe.place(id)]]
    # The theme's texts are read for the coding, for the sample and for the parts.
    with holding(lambda labels: labels[:, columns].sum(axis=1) > 0):
        return _split(codeframe, id, held, count)


def _split(codeframe: Codeframe, id: ThemeKey, held: HeldRows, count: int) -> Codeframe:
    whole, columns = codeframe.themes[codeframe.place(id)], codeframe.clusters[codeframe.place(id)]
    coder, others, settings = codeframe.coder, drop(codeframe, id), Settings()
    too_few = InputError(
        f"Too few different texts have the theme {whole.name!r} to split it. "
        "Pass the texts that the model was fitted on, or more."
    )
    rows, coding = held.rows, held.coding(coder)
    members = (coding.gather([columns]).texts >= coder.rule.threshold).nonzero()[0]
    texts = [rows.distinct[n] for n in members]
    if coder.segmenter.noun == "answer":
        enough = min(_CHARACTERS_A_PART * max(count, 5), settings.sample_characters[0])
        settings = replace(settings, sample_characters=(enough, enough))
    sample = draw_sample(coder, texts, rows.copies[members], settings)

    # A member's other statements are about other things, and must not become parts.
    points = sample.points(settings)
    points = points.only(sample.scored(coder).shows(points, columns))
    # The parts of one theme are so close that in further rounds the largest swallows the others.
    partition = cluster_relational(points, count, replace(settings, em_rounds=1))
    scorer = fit_scorer(partition, settings)
    if scorer.width < 2:
        raise too_few
    step = Parts(replace(scorer, floor=0), columns, coder.width, whole.name)
    grown = replace(coder.with_columns(scorer.width), steps=(*coder.steps, step))
    scored = sample.scored(grown)
    if len(parts := describe_clusters(scored, coder.width, others.names).themes) < 2:
        raise too_few

    edited = others.adding(grown, parts)
    new_ids = range(codeframe.last_id + 1, edited.last_id + 1)
    edited = edited.grouping(new_ids, dict(codeframe.parents).get(whole.id))
    if held.in_memory:
        coding = held.coding(grown)
    else:
        all_sampled = sample.segments.sources == texts
        coding = coding.replacing(members, scored.coding if all_sampled else grown.code(texts))
    return edited.counted([edited.count(coding.gather(edited.clusters), rows.copies)])


def split_by_tone(codeframe: Codeframe, id: ThemeKey, held: HeldRows) -> Codeframe:
    """Replace a theme with its praise, complaints and neutral mentions, under a net of its name."""
    check_reads_tone(coder := codeframe.coder)
    whole, columns = codeframe.themes[codeframe.place(id)], codeframe.clusters[codeframe.place(id)]
    step, others = Parts(None, columns, coder.width, whole.name), drop(codeframe, id)
    grown = replace(coder.with_columns(len(_TONE_NAMES)), steps=(*coder.steps, step))
    grown = _with_corrected_tones(grown, step)
    names = {
        tone: numbered(f"{whole.name}: {words}", others.names)
        for tone, words in _TONE_NAMES.items()
    }
    edited = others.adding(
        grown, {coder.width + tone: replace(whole, name=name) for tone, name in names.items()}
    )
    net = dict(codeframe.parents).get(whole.id, whole.name)
    edited = edited.grouping(range(codeframe.last_id + 1, edited.last_id + 1), net)
    coding = held.coding(grown).gather(edited.clusters)
    return edited.counted([edited.count(coding, held.rows.copies)])


def _with_corrected_tones(coder: Coder, step: Parts) -> Coder:
    """Put each text whose sentiment a user has corrected into the part for that sentiment."""
    corrections = dict(coder.corrections)
    for key, labels in coder.sentiments.items():
        said = {labels[column] for column in step.whole if column in labels}
        given, denied = corrections.get(key, Correction())
        if said and not {*step.whole} <= {*denied}:
            sides = {"negative", "positive"} if "mixed" in said else said
            parts = {step.first + LABELS.index(side) for side in sides}
            others = {*step.columns} - parts
            corrections[key] = Correction((*given, *sorted(parts)), (*denied, *sorted(others)))
    return replace(coder, corrections=corrections)
