"""Cut a sentence into statements: stretches that each say one thing."""

from itertools import pairwise

from polytheme.language.parser import RELATIONS, TAGS

_CUTS = {RELATIONS.index(name) for name in ("conj", "parataxis", "advcl", "list")}
# Joined modifiers ("nice and friendly staff") describe one thing.
_MODIFIERS = {RELATIONS.index(name) for name in ("amod", "advmod", "compound", "nummod", "aux")}
_CONTENT = {TAGS.index(name) for name in ("NOUN", "PROPN", "VERB", "ADJ")}
_FILLERS = {TAGS.index(name) for name in ("PUNCT", "CCONJ")}


def cut_statements(
    tags: list[int], heads: list[int], relations: list[int]
) -> list[tuple[int, int]]:
    """Return each statement as a range of words, without outer commas and conjunctions."""
    count = len(tags)
    clauses = [
        word
        for word in range(count)
        if relations[word] in _CUTS and relations[heads[word]] not in _MODIFIERS
    ]
    if not clauses:
        return [(0, count)]
    first, last = list(range(count)), list(range(count))
    for word in range(count):
        above = heads[word]
        while above >= 0:
            first[above], last[above] = min(first[above], word), max(last[above], word)
            above = heads[above]
    cuts = {first[word] if heads[word] < word else last[word] + 1 for word in clauses}
    # A stretch without a content word joins the one after it, or at the end the one before.
    edges = [0]
    for cut in sorted(cuts | {count}):
        if _CONTENT.intersection(tags[edges[-1] : cut]):
            edges.append(cut)
    if len(edges) <= 2:
        return [(0, count)]
    edges[-1] = count
    kept = [[w for w in range(a, b) if tags[w] not in _FILLERS] for a, b in pairwise(edges)]
    return [(words[0], words[-1] + 1) for words in kept]
