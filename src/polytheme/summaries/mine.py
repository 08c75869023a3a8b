"""Query mining: what the documents found for a query say, beyond the query."""

from collections.abc import Iterable
from dataclasses import asdict, replace

import numpy as np

from polytheme.arrays import Bools, Floats, unit
from polytheme.clustering.graph import centre
from polytheme.encoding.encoder import Encoder, EncoderChoice
from polytheme.language.analysis import Analysis, analyse, batches
from polytheme.language.remarks import GENERAL
from polytheme.language.sentences import clean
from polytheme.progress import Progress, silent
from polytheme.segments.statements import Statements
from polytheme.settings import Settings
from polytheme.summaries.collection import FEW, Collection, collect, find_sentence_themes
from polytheme.summaries.relevance import check_query, document_relevance, sentence_relevance
from polytheme.summaries.results import Lead, Mined

# The best documents are mined, up to this many sentences.
_MOST_SENTENCES = 3000
# the number of themes is this times the square root of the number of sentences
_THEMES_PER_ROOT = 2.5
_GENERAL_SHARE = 0.02  # reviews have this many general remarks, and arguments fewer
_MANY = 12  # new themes
# A theme restates the query if the mean cosine between its statements and the query is at least
# 0.36 and is close to the best theme's. Close means within 0.06, or within 35% of the range over
# all themes if that is more.
_RESTATES, _NEARLY, _OF_THE_SPREAD = 0.36, 0.06, 0.35
# How much of the query's direction `_beyond` removes: none up to 30 sentences, and 70% from 120.
_SENTENCES, _FADE = (30, 120), (0, 0.7)
# A sentence counts as known if its cosine to something that the user has read reaches 0.9, or
# reaches 0.5 after the vectors are centred on the sentences being mined.
_KNOWN, _KNOWN_CENTRED = 0.9, 0.5


def mine(
    query: str,
    documents: str | Iterable[object],
    known: str | Iterable[object] = (),
    *,
    encoder: EncoderChoice = None,
    language: str = "auto",
    progress: Progress = silent,
) -> Mined:
    """Find the documents that bear on a query, and the themes of their sentences.

    Args:
        known: Texts that the user has read. What they say is not reported as new.
    """
    check_query(query)
    collection, chosen = collect(documents, encoder, language)
    read, _ = collect(known, encoder, "english" if chosen.english else "other")
    relevance = sentence_relevance(collection, query, chosen, progress)
    found, scores = document_relevance(collection, relevance)
    hits = tuple(zip(found.tolist(), np.round(scores, 3).tolist(), strict=True))
    if not hits:
        return Mined(query, (), (), ())
    ranks = np.full(len(collection.documents), len(found))
    ranks[found] = np.arange(len(found))
    texts, owners = collection.places[:, 0], ranks[collection.places[:, 1]]
    order = np.lexsort((-relevance[texts], owners))[: (owners < len(found)).sum()]
    collection = collection.only(order[:_MOST_SENTENCES])
    analysis = analyse(collection.texts, chosen, progress)
    return Mined(query, hits, **_leads(query, collection, analysis, read, chosen))


def _leads(
    query: str, collection: Collection, analysis: Analysis, read: Collection, encoder: Encoder
) -> dict[str, tuple[Lead, ...]]:
    asked = encoder.encode([clean(query)])[0]
    size, settings = len(collection.texts), replace(Settings().lightly_smoothed(), least_blur=2)
    statements = Statements.of(analysis, encoder)
    if statements.are_feedback(settings) and analysis.kinds[:, GENERAL].mean() >= _GENERAL_SHARE:
        # Reviews have the subjects that `find_themes` would give them.
        statements, count, settings = statements.in_subject_space(), None, Settings(least_blur=2)
    else:
        # Elsewhere what is new is often a small point, so the themes are finer than usual.
        statements = Statements.of(_beyond(analysis, asked), encoder)
        count = round(_THEMES_PER_ROOT * size**0.5) if size > FEW else None
    themes, coding = find_sentence_themes(collection, statements, count, settings)
    shown = coding.evidence.sign()
    nearness = shown.T @ (analysis.vectors @ asked) / shown.sum(axis=0)
    top, spread = nearness.max(initial=0), np.ptp(nearness) if themes else 0
    restating = max(_RESTATES, top - max(_NEARLY, _OF_THE_SPREAD * spread))
    is_known, members = _known(analysis, read, encoder), coding.texts.T.tolil().rows
    groups: dict[str, list[Lead]] = {"related": [], "novel": [], "known": []}
    for theme, rows, near in zip(themes, map(np.array, members), nearness.tolist(), strict=True):
        if theme.general and near < restating:
            continue
        if near >= restating:
            group, score = "related", near
        else:
            group = "known" if is_known[rows].mean() >= 0.5 else "novel"
            rows = rows[is_known[rows] == (group == "known")]
            # A theme scores higher the more documents and sentences it has, and the nearer it is to
            # the query.
            voices = np.unique(collection.places[np.isin(collection.places[:, 0], rows), 1])
            score = float((len(voices) * len(rows)) ** 0.25 * (max(near, 0) + 0.05))
        vectors = analysis.text_vectors[rows]
        rows = rows[np.argsort(-(vectors @ unit(vectors.sum(axis=0))), kind="stable")]
        cited = tuple(collection.cite(row, [theme.id]) for row in rows.tolist())
        examples = tuple(sentence.text for sentence in cited[:3])
        about = replace(theme, count=int(collection.copies[rows].sum()), examples=examples)
        groups[group].append(Lead(**asdict(about), score=round(score, 3), sentences=cited))
    if len(groups["novel"]) > _MANY:  # then what only one person says is not worth a theme
        groups["novel"] = [lead for lead in groups["novel"] if lead.count > 1]
    return {
        name: tuple(sorted(leads, key=lambda lead: -lead.score)) for name, leads in groups.items()
    }


def _beyond(analysis: Analysis, query: Floats) -> Analysis:
    """Weaken the query's direction in every vector.

    Otherwise sentences would be grouped by how they word the query, not by what they add to it.
    """

    fade = np.interp(len(analysis.texts), _SENTENCES, _FADE)

    def faded(vectors: Floats) -> Floats:
        return unit(vectors - fade * np.outer(vectors @ query, query))

    return replace(
        analysis, vectors=faded(analysis.vectors), text_vectors=faded(analysis.text_vectors)
    )


def _known(analysis: Analysis, read: Collection, encoder: Encoder) -> Bools:
    vectors = analysis.text_vectors
    centred, known = centre(vectors, vectors), np.zeros(len(vectors), bool)
    for batch in batches(read.texts):
        seen = analyse(read.texts[batch], encoder, silent)
        others: Floats = np.vstack([seen.text_vectors, seen.vectors])
        known |= (vectors @ others.T >= _KNOWN).any(axis=1)
        known |= (centred @ centre(others, vectors).T >= _KNOWN_CENTRED).any(axis=1)
    return known
