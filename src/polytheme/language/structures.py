"""Verb-argument structures: who did what to whom, read off the parse."""

from collections.abc import Iterator
from typing import NamedTuple

from polytheme.language.tree import NOUNS, Tree

_SUBJECTS = ("nsubj", "nsubj:pass", "csubj")
_ROLES = {
    "nsubj": "agent",
    "csubj": "agent",
    "obl:agent": "agent",
    "nsubj:pass": "patient",
    "obj": "patient",
    "iobj": "recipient",
    "ccomp": "complement",
    "xcomp": "complement",
    "obl": "circumstance",
    "advcl": "circumstance",
    "advmod": "modifier",
    "aux": "modifier",
    "discourse": "modifier",
}
_MODALS = ("can", "could", "may", "might", "must", "shall", "should", "will", "would")
_RELATIVES = ("that", "which", "who", "whom")
# A dependent with one of these relations is attached to a word but is not part of its phrase.
_BESIDE = ("conj", "cc", "parataxis", "list", "punct", "mark", "cop", "expl", "vocative")
_CLAUSES = ("acl", "acl:relcl")


class Argument(NamedTuple):
    """A phrase that takes part in what a verb says."""

    role: str
    head: int
    words: list[int]


class Structure(NamedTuple):
    """A verb and its arguments. A sentence or fragment without a verb has None."""

    verb: int | None
    arguments: list[Argument]


def find_structures(tree: Tree) -> list[Structure]:
    """Return a sentence's structures. A nested clause is also part of the argument around it."""
    _lower_relative_clauses(tree)
    structures = []
    for word, (tag, relation) in enumerate(zip(tree.tags, tree.relations, strict=True)):
        if relation == "cop":
            structures.append(Structure(word, list(_of_copula(tree, tree.heads[word]))))
        elif tag == "VERB" and relation not in ("amod", "aux", "aux:pass", "case", "compound"):
            structures.append(Structure(word, list(_of_clause(tree, word))))
    held = {
        word
        for structure in structures
        for argument in structure.arguments
        for word in argument.words
    }
    held.update(structure.verb for structure in structures if structure.verb is not None)
    return structures + _verbless(tree, held)


def _lower_relative_clauses(tree: Tree) -> None:
    """Attach a relative clause to the noun just before it, if that is in a participle phrase.

    In "sheets made from tubes that bend", it is then the tubes that bend, not the sheets. The
    treebank has that reading three times as often as the other.

    The treebank has that reading three times as often as the other.
    """
    for clause, relation in enumerate(tree.relations):
        if relation == "acl:relcl" and (participles := tree.children(tree.heads[clause], "acl")):
            before = tree.subtree(clause)[0] - 1
            if tree.tags[before] in NOUNS and before in tree.subtree(participles[0]):
                tree.move(clause, before)


def _of_copula(tree: Tree, attribute: int) -> Iterator[Argument]:
    """Yield a copula's arguments. In "the room was dirty", the parse attaches all to "dirty"."""
    # These are part of an adjective's phrase: "proud of you", "easy to use", "very small".
    inside = [w for w in tree.children(attribute, "obl", "xcomp", "ccomp") if w > attribute]
    inside += [w for w in tree.children(attribute, "advmod") if w == attribute - 1]
    inside = [w for w in inside if tree.tags[attribute] == "ADJ" and tree.lemmas[w] != "not"]
    arguments = [
        argument for argument in _of_clause(tree, attribute) if argument.head not in inside
    ]
    apart = [*tree.children(attribute, *_BESIDE, "aux"), *(a.head for a in arguments)]
    joined = [word for word in tree.children(attribute, "conj") if not _is_clause(tree, word)]
    yield from (a._replace(role="subject") if a.role == "agent" else a for a in arguments)
    yield Argument("attribute", attribute, tree.subtree(attribute, {*apart} - {*joined}))


def _of_clause(tree: Tree, head: int) -> Iterator[Argument]:
    for child in tree.children(head, *_ROLES):
        if tree.relations[child] != "aux" or tree.lemmas[child] in _MODALS:
            yield Argument(_ROLES[tree.relations[child]], child, tree.subtree(child))
    first = _first_conjunct(tree, head)
    subjects = tree.children(head, *_SUBJECTS)
    role = "patient" if _is_passive(tree, head) else "agent"
    if tree.relations[first] in _CLAUSES:
        # A modified noun is an argument of its participle or relative clause.
        named = any(tree.lemmas[word] not in _RELATIVES for word in subjects)
        if not named or (first == head and tree.relations[head] == "acl:relcl"):
            yield _modified(tree, first, "patient" if named else role)
    elif not subjects and (subject := _understood_subject(tree, head)) is not None:
        clause = tree.relations[subject] in _CLAUSES
        yield _modified(tree, subject, role) if clause else _shared(tree, subject, role)
    if not tree.children(head, "obj", "obl", "ccomp", "xcomp"):
        # In "they wash and dry the towels", the object hangs on one of the two verbs.
        twins = (w for w in (first, *tree.children(first, "conj")) if 0 < abs(w - head) <= 2)
        for word in (w for twin in twins for w in tree.children(twin, "obj") if w > head):
            yield _shared(tree, word, "patient")


def _shared(tree: Tree, word: int, role: str) -> Argument:
    return Argument(role, word, tree.subtree(word))


def _modified(tree: Tree, clause: int, role: str) -> Argument:
    noun = tree.heads[clause]
    apart = tree.children(noun, *_CLAUSES, *_BESIDE, *_ROLES, "case", "appos")
    return Argument(role, noun, tree.subtree(noun, apart))


def _understood_subject(tree: Tree, head: int) -> int | None:
    """Find who acts in "she left and ran", "she wants to run" and "she told him to run".

    Where that is a modified noun, return the clause that modifies it.
    """
    while tree.relations[head] in ("conj", "xcomp", "advcl"):
        controlled = tree.relations[head] == "xcomp"
        head = tree.heads[head]
        if controlled and (objects := tree.children(head, "obj", "iobj")):
            return objects[0]
        subjects = tree.children(head, *_SUBJECTS)
        if tree.relations[head] in _CLAUSES and all(tree.lemmas[w] in _RELATIVES for w in subjects):
            return head
        if subjects:
            return subjects[0]
    return None


def _first_conjunct(tree: Tree, word: int) -> int:
    return tree.heads[word] if tree.relations[word] == "conj" else word


def _is_clause(tree: Tree, word: int) -> bool:
    return tree.tags[word] == "VERB" or bool(tree.children(word, "cop"))


def _is_passive(tree: Tree, verb: int) -> bool:
    if tree.children(verb, "aux:pass", "nsubj:pass", "obl:agent"):
        return True
    form = tree.forms[verb].lower()
    if tree.tags[verb] != "VERB" or form == tree.lemmas[verb] or form.endswith(("ing", "s")):
        return False
    if tree.relations[verb] == "conj":
        return not tree.children(verb, "obj", "aux") and _is_passive(tree, tree.heads[verb])
    return tree.relations[verb] in ("acl", "advcl") and not tree.children(verb, "nsubj", "aux")


def _verbless(tree: Tree, held: set[int]) -> list[Structure]:
    """Make one structure of the words that no verb holds, with an argument for each phrase."""
    phrases: dict[int, list[int]] = {}
    for word in range(len(tree.tags)):
        if word in held or tree.tags[word] in ("PUNCT", "AUX", "CCONJ", "SCONJ", "PART"):
            continue
        head = word
        while tree.heads[head] >= 0 and tree.relations[head] not in (*_BESIDE, "appos"):
            head = tree.heads[head]
        phrases.setdefault(head, []).append(word)
    arguments = [Argument("topic", head, words) for head, words in phrases.items()]
    return [Structure(None, arguments)] if arguments else []
