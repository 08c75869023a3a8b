"""A sentence's parse in readable form: noun phrases, verb phrases and the three aspects."""

from bisect import insort
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from polytheme.language.lemmas import lemma
from polytheme.language.parsed import Sentence
from polytheme.language.parser import RELATIONS, TAGS

NOUNS = ("NOUN", "PROPN")
_NEGATIONS = ("not", "never", "no", "cant", "wont", "cannot")


class Term(NamedTuple):
    """A word that says what a text talks about, how it describes that, or what happens."""

    aspect: str
    word: int
    lemma: str  # a negation stays with its word
    in_phrase: bool  # in a noun or verb phrase, unlike "dirty" in "the room was dirty"


class Tree:
    """Words are numbered from 0. Phrases are lists of those numbers, in sentence order."""

    def __init__(self, sentence: Sentence, is_word: Callable[[str], bool]) -> None:
        tags, heads, relations = sentence.tree.T.tolist()
        self.heads: list[int] = heads
        self.is_word = is_word
        self.spans = sentence.spans.tolist()
        self.forms = [sentence.text[start:end] for start, end in self.spans]
        self.tags = [TAGS[tag] for tag in tags]
        self.relations = [RELATIONS[relation] for relation in relations]
        self.lemmas = [lemma(*word, is_word) for word in zip(self.forms, self.tags, strict=True)]
        self.shouted = sum(map(str.isupper, sentence.text)) > len(sentence.text) / 2
        self._children: list[list[int]] = [[] for _ in tags]
        for word, head in enumerate(self.heads):
            if head >= 0:
                self._children[head].append(word)

    def children(self, word: int, *relations: str) -> list[int]:
        """Return the word's dependents that have one of these relations."""
        return [child for child in self._children[word] if self.relations[child] in relations]

    def subtree(self, word: int, without: Container[int] = ()) -> list[int]:
        """Return a word with all that depends on it, less some of its dependents."""
        words = [word]
        for above in words:
            words += [child for child in self._children[above] if child not in without]
        return sorted(words)

    def move(self, word: int, head: int) -> None:
        """Hang a word on another head, which must not depend on it."""
        self._children[self.heads[word]].remove(word)
        insort(self._children[head], word)
        self.heads[word] = head

    def negated(self, word: int) -> bool:
        """Whether "not", "never" or "no" bears on the word."""
        return any(self.lemmas[child] in _NEGATIONS for child in self._children[word])

    def subject(self, word: int) -> int | None:
        """Return a predicate's subject, which a conjunct shares with the first one."""
        if subjects := self.children(word, "nsubj", "nsubj:pass"):
            return subjects[0]
        return self.subject(self.heads[word]) if self.relations[word] == "conj" else None

    def noun_phrase(self, noun: int, described: bool = True) -> list[int]:
        """Return a noun with its compounds and, if `described`, its adjectives."""
        relations = ("compound", "flat", "amod") if described else ("compound", "flat")
        parts = [self.noun_phrase(child) for child in self.children(noun, *relations)]
        return sorted([noun, *(word for part in parts for word in part)])

    def verb_phrase(self, verb: int) -> list[int]:
        """Return a verb with its particle, as in "top up"."""
        return sorted([verb, *self.children(verb, "compound:prt")])

    def terms(self, first: int, last: int) -> Iterator[Term]:
        """Yield the objects, properties and behaviours in a range of words."""
        for word in range(first, last):
            tag, base, head = self.tags[word], self.lemmas[word], self.heads[word]
            if not base[0].isalpha() or base in _NEGATIONS:
                continue
            negation, modifier = "not " * self.negated(word), self.relations[word] == "amod"
            if tag in NOUNS:
                yield Term("objects", word, base, True)
            elif tag == "ADJ" or (tag == "VERB" and modifier):
                yield Term("properties", word, negation + self.forms[word].lower(), modifier)
            elif tag == "ADV" and head >= 0 and self.tags[head] == "ADJ":
                yield Term("properties", word, base, self.relations[head] == "amod")
            elif tag == "VERB":
                phrase = " ".join(self.lemmas[part] for part in self.verb_phrase(word))
                yield Term("behaviours", word, negation + phrase, True)
