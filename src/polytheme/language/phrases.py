"""Short phrases that could name what a statement says, built from its parse."""

import re
from collections.abc import Iterator, Sequence

from polytheme.language.tree import NOUNS, Term, Tree
from polytheme.language.word_runs import Phrase, find_word_runs
from polytheme.language.words import CJK

# Words that say nothing about a subject when they stand alone.
EMPTY_WORDS = frozenset(
    """thing stuff lot way fact kind sort bit one part other else none nan null
    be have do get go make take give let put come seem look feel think believe know mean say tell
    guess want need like try please wonder
    more most much many few same such own able sure very really just so too""".split()  # noqa: SIM905
)
# A readable phrase starts with a letter, has up to five words, and holds no email or web address.
_READABLE = re.compile(r"(?=[^\W\d_])[^ @/]{1,30}(?: [^ @/]{1,30}){0,4}")
_MODALS = {"can": "cannot", "will": "will not", "should": "should not"}
_HAS_CJK = re.compile(f"[{CJK}]")


def find_phrases(tree: Tree, first: int, last: int) -> Iterator[Phrase]:
    """Yield the phrases whose main word is in a range of words."""
    if _HAS_CJK.search("".join(tree.forms[first:last])):
        yield from find_word_runs(tree, first, last)
        return
    for word in range(first, last):
        tag, relation = tree.tags[word], tree.relations[word]
        if tag in NOUNS or tag == "X":
            kind, shapes = "object", _of_noun(tree, word)
        elif tag == "ADJ" and relation != "amod":
            # After an article, an adjective serves as a noun: "a republican", "the poor".
            kind = "object" if tree.children(word, "det") else "property"
            shapes = _of_adjective(tree, word)
        elif tag == "VERB" and relation != "amod":
            kind, shapes = "behaviour", _of_verb(tree, word)
        else:
            continue
        for parts in shapes:
            words = [w for part in parts if not isinstance(part, str) for w in part]
            lemmas = content_lemmas(tree, [word, *words])
            text = " ".join(p if isinstance(p, str) else _spell(tree, p) for p in parts if p)
            if lemmas and _READABLE.fullmatch(text):
                yield Phrase(text, lemmas, kind)


def telling_terms(tree: Tree, first: int, last: int) -> list[Term]:
    """Return the terms that mean something alone: no adverbs, and no "thing" or "get"."""
    return [
        term
        for term in tree.terms(first, last)
        if tree.tags[term.word] != "ADV"
        and len(term.lemma) > 1
        and term.lemma.removeprefix("not ") not in EMPTY_WORDS
    ]


def content_lemmas(tree: Tree, words: list[int]) -> frozenset[str]:
    """Return the lemmas of the nouns, verbs and adjectives that carry a subject."""
    lemmas = (tree.lemmas[w] for w in words if tree.tags[w] in ("NOUN", "PROPN", "VERB", "ADJ"))
    return frozenset(base for base in lemmas if len(base) > 1 and base[0].isalpha()) - EMPTY_WORDS


# The parts of a phrase, each either a list of word numbers in the sentence or literal text.
_Shape = Sequence[list[int] | str]


def _of_noun(tree: Tree, noun: int) -> Iterator[_Shape]:
    """As in "service", "slow service", "no wifi" and "lack of experience"."""
    bare, described = tree.noun_phrase(noun, described=False), tree.noun_phrase(noun)
    if tree.lemmas[noun] in EMPTY_WORDS and len(bare) == 1:
        return
    # The parser treats a run of foreign words as one long name. A short word in such a run means
    # little, so it is never a phrase on its own.
    short = len(tree.forms[noun]) < 4
    if short and tree.relations[noun] == "flat":
        return
    alone = bare if short and tree.children(noun, "flat") else [noun]
    for words in {len(words): words for words in (alone, bare, described)}.values():
        yield [words]
    if any(tree.lemmas[word] == "no" for word in tree.children(noun, "det")):
        yield ["no", bare]
    for tail in _tails(tree, noun, "nmod"):
        yield [bare, *tail]


def _of_adjective(tree: Tree, adjective: int) -> Iterator[_Shape]:
    """As in "too old", "slow service" from "the service was slow", and "room not clean"."""
    degree = [word for word in tree.children(adjective, "advmod") if tree.lemmas[word] == "too"]
    quality: _Shape = ["not" * tree.negated(adjective), degree, [adjective]]
    if subject := _noun(tree, tree.subject(adjective)):
        yield [subject, *quality] if any(quality[:2]) else [[adjective], subject]
    yield quality
    for tail in _tails(tree, adjective, "obl"):
        yield [*quality, *tail]


def _of_verb(tree: Tree, verb: int) -> Iterator[_Shape]:
    """As in "raise taxes", "wait for table" and "card does not work"."""
    if tree.lemmas[verb] in EMPTY_WORDS - {"get", "make", "take"}:
        return
    negation = ""
    if tree.negated(verb):
        helpers = [tree.lemmas[word] for word in tree.children(verb, "aux")]
        plain = tree.forms[verb].lower() == tree.lemmas[verb]
        modals = [_MODALS[helper] for helper in helpers if helper in _MODALS]
        negation = "not" if not plain else modals[0] if modals else "does not"
    particle = tree.children(verb, "compound:prt")
    action: _Shape = [negation, [verb] if negation else tree.lemmas[verb], particle]
    direction = [w for w in tree.children(verb, "advmod") if tree.lemmas[w] in ("home", "back")]
    objects = [_noun(tree, word) for word in tree.children(verb, "obj")]
    tails: list[_Shape] = [[phrase, direction] for phrase in objects if phrase]
    for tail in tails or list(_tails(tree, verb, "obl")):
        yield [*action, *tail]
    if not objects and (subject := _noun(tree, tree.subject(verb))):
        plural = tree.forms[subject[-1]].lower() != tree.lemmas[subject[-1]]
        yield [subject, negation.replace("does", "do") if plural else negation, [verb], particle]


def _noun(tree: Tree, word: int | None) -> list[int]:
    if word is None or tree.tags[word] not in NOUNS or tree.lemmas[word] in EMPTY_WORDS:
        return []
    return tree.noun_phrase(word, described=False)


def _tails(tree: Tree, word: int, relation: str) -> Iterator[_Shape]:
    for child in tree.children(word, relation):
        if child > word and (noun := _noun(tree, child)) and (case := tree.children(child, "case")):
            article = [w for w in tree.children(child, "det") if tree.lemmas[w] in ("a", "the")]
            yield [case, article, noun]


def _spell(tree: Tree, words: list[int]) -> str:
    """Join words, capitalising names and undoing all-capitals and sentence-initial capitals."""
    hyphens = [w + 1 for w in words if w + 2 in words and tree.forms[w + 1] == "-"]
    text, end = "", -1
    for word in sorted({*words, *hyphens}):
        form = tree.forms[word]
        if tree.shouted or (word == 0 and form.istitle()):
            form = form.lower()
        if tree.tags[word] == "PROPN" and form.islower():
            form = form.capitalize()
        text += form if tree.spans[word][0] == end or not text else " " + form
        end = tree.spans[word][1]
    return text
