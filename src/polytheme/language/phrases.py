"""Short noun phrases that could name what a statement says, built from its parse."""

import re
from collections.abc import Iterator, Sequence

from polytheme.language.given_names import GIVEN_NAMES
from polytheme.language.stop_words import STOP_WORDS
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
# These belong to any subject, so alone they name none.
VAGUE_WORDS = frozenset(
    """second minute min hour day week month year today tomorrow yesterday time people person
    everyone everything anything something issue problem star reason point number thank thanks
    area""".split()  # noqa: SIM905
)
# A readable phrase starts with a letter, has up to five words, and holds no email or web address.
_READABLE = re.compile(r"(?=[^\W\d_])[^ @/]{1,30}(?: [^ @/]{1,30}){0,4}")
_PARTICLES = ("up", "ups", "in", "out", "off")
_SPELT_SO = re.compile(r"[A-Z][a-z]+(?:[A-Z][a-z]+)*|[A-Z\d]+s?|i[A-Z][a-z]+|iOS")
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
            as_noun = tree.children(word, "det") and not tree.forms[word].endswith("est")
            kind = "object" if as_noun else "property"
            # "Stressful" is about stress.
            noun = tree.lemmas[word].removesuffix("ful")
            if noun != tree.lemmas[word] and tree.is_word(noun) and len(noun) > 4:
                yield Phrase(noun, frozenset([tree.lemmas[word]]), "object")
            shapes = iter([[[word]]])
        elif tag == "VERB" and relation != "amod":
            kind, shapes = "behaviour", _of_verb(tree, word)
        else:
            continue
        for parts in shapes:
            words = [w for part in parts if not isinstance(part, str) for w in part]
            lemmas = content_lemmas(tree, [word, *words])
            text = " ".join(p if isinstance(p, str) else _spell(tree, p) for p in parts if p)
            if (
                lemmas - VAGUE_WORDS - STOP_WORDS
                and _READABLE.fullmatch(text)
                and not _is_stray(tree, text)
            ):
                yield Phrase(text, lemmas, kind)


def _is_stray(tree: Tree, text: str) -> bool:
    """Whether a phrase is a scrap such as "pct" or "xxxx", as opposed to a word or an acronym."""
    word = text.lower()
    known = tree.is_word(word) or tree.is_word(word.removesuffix("s"))
    unspeakable = not re.search("[aeiouy]", word) and not text.isupper()
    scrap = len(word) <= 4 and (unspeakable or (len(word) < 4 and not known and not text.isupper()))
    return word.isascii() and (scrap or len({*word}) == 1)


def telling_terms(tree: Tree, first: int, last: int) -> list[Term]:
    """Return the terms that mean something alone: no adverbs, and no "thing" or "get"."""
    return [
        term
        for term in tree.terms(first, last)
        if tree.tags[term.word] != "ADV"
        and len(term.lemma) > 1
        and "•" not in term.lemma  # it was masked
        and term.lemma.removeprefix("not ") not in EMPTY_WORDS
    ]


def content_lemmas(tree: Tree, words: list[int]) -> frozenset[str]:
    """Return the lemmas of the nouns, verbs and adjectives that carry a subject."""
    lemmas = (tree.lemmas[w] for w in words if tree.tags[w] in ("NOUN", "PROPN", "VERB", "ADJ"))
    return frozenset(base for base in lemmas if len(base) > 1 and base[0].isalpha()) - EMPTY_WORDS


# The parts of a phrase, each either a list of word numbers in the sentence or literal text.
_Shape = Sequence[list[int] | str]


def _of_noun(tree: Tree, noun: int) -> Iterator[_Shape]:
    """As in "service", "room service", "virtual card" and "lack of experience"."""
    bare, described = tree.noun_phrase(noun, described=False), tree.noun_phrase(noun)
    if len(bare) == 1 and (tree.lemmas[noun] in EMPTY_WORDS or _is_given_name(tree, noun)):
        return
    options, relation = [[noun], bare, described], tree.relations[noun]
    if tree.tags[noun] != "NOUN":
        # "New" and "York" name nothing alone. A surname does, unlike a short foreign word.
        if relation in ("flat", "compound") and tree.tags[tree.heads[noun]] != "NOUN":
            yield from [[[noun]]] * (relation == "flat" and len(tree.forms[noun]) > 3)
            return
        options = [described] if tree.forms[described[0]].istitle() else [bare, described]
    particle = _particle(tree, noun)
    for words in {len(words): words for words in options}.values():
        yield [words + particle]
    for tail in _tails(tree, noun):
        yield [bare, *tail]


def _particle(tree: Tree, noun: int) -> list[int]:
    """Return the second word of "top up" or "check-in", if the noun is the first."""
    after = [form.lower() for form in tree.forms[noun + 1 : noun + 3]]
    if after[:1] == ["-"] and after[-1] in _PARTICLES:
        return [noun + 2]
    joined = after and after[0] in _PARTICLES and tree.relations[noun + 1] != "case"
    return [noun + 1] * bool(joined or after[:1] == ["up"])


def _is_given_name(tree: Tree, word: int) -> bool:
    return tree.tags[word] == "PROPN" and tree.forms[word].lower() in GIVEN_NAMES


def _of_verb(tree: Tree, verb: int) -> Iterator[_Shape]:
    """As in "parking", "raising taxes", "declined card" and "card not working"."""
    if tree.lemmas[verb] in EMPTY_WORDS - {"get", "make", "take"}:
        return
    action: _Shape = [_gerund(tree, verb), tree.children(verb, "compound:prt")]
    objects = [_noun(tree, word) for word in tree.children(verb, "obj")]
    subject = _noun(tree, tree.subject(verb))
    if tree.children(verb, "aux:pass") and subject and not tree.negated(verb):
        yield [[verb], subject]
    elif tree.negated(verb) and subject and not objects:
        yield [subject, "not", *action]
    else:
        yield from ([*action, phrase] for phrase in [[], *filter(None, objects)])


def _gerund(tree: Tree, verb: int) -> str:
    base = tree.lemmas[verb]
    forms = f"{base.removesuffix('e')}ing", f"{base}ing", f"{base}{base[-1]}ing"
    doubles = re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", base)
    return forms[2] if doubles else next(filter(tree.is_word, forms), forms[0])


def _noun(tree: Tree, word: int | None) -> list[int]:
    if word is None or tree.tags[word] not in NOUNS or tree.lemmas[word] in EMPTY_WORDS:
        return []
    return tree.noun_phrase(word, described=False)


def _tails(tree: Tree, word: int) -> Iterator[_Shape]:
    for child in tree.children(word, "nmod"):
        if (
            child > word
            and (noun := _noun(tree, child))
            and tree.lemmas[child] not in VAGUE_WORDS
            and (case := tree.children(child, "case"))
        ):
            article = [w for w in tree.children(child, "det") if tree.lemmas[w] in ("a", "the")]
            yield [case, article, noun]


def _spell(tree: Tree, words: list[int]) -> str:
    """Join words, capitalising names and undoing any other capitals."""
    hyphens = [w + 1 for w in words if w + 2 in words and tree.forms[w + 1] == "-"]
    text, end = "", -1
    for word in sorted({*words, *hyphens}):
        form = tree.forms[word]
        common = tree.tags[word] != "PROPN" and len(form) > 3 and tree.is_word(form.lower())
        if (
            tree.shouted
            or common
            or (word == 0 and form.istitle())
            or not _SPELT_SO.fullmatch(form)
        ):
            form = form.lower()
        if tree.tags[word] == "PROPN" and form.islower():
            form = form.capitalize()
        text += form if tree.spans[word][0] == end or not text else " " + form
        end = tree.spans[word][1]
    return text
