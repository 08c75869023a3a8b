"""Lemmas from the parser's tags, with the encoder's vocabulary as the dictionary."""

import re
from collections.abc import Callable, Iterator


def _forms(table: str) -> dict[str, str]:
    entries = (entry.split() for entry in table.split(","))
    return {form: words[0] for words in entries for form in words}


_VERBS = _forms(
    """be am is are was were been being 's 'm 're, have has had 've, do does did done doing,
    go goes went gone going, will wo 'll, would 'd, can ca, arise arose arisen, bear bore borne,
    beat beaten, become became, begin began begun, bend bent, bite bit bitten, blow blew blown,
    break broke broken, bring brought, build built, burn burnt, buy bought, catch caught,
    choose chose chosen, come came, deal dealt, die died dying, dig dug, draw drew drawn,
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
    fight fought, find found, flee fled, fly flew flown, forbid forbade forbidden,
    forget forgot forgotten, forgive forgave forgiven, freeze froze frozen, get got gotten,
    give gave given, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept,
    know knew known, lay laid, lead led, learn learnt, leave left, lend lent, lie lied lying,
    light lit, lose lost, make made, mean meant, meet met, need, proceed, succeed, exceed,
    overcome overcame, pay paid,
    ride rode ridden, ring rang rung, rise rose risen, run ran, say said, see saw seen,
    seek sought, sell sold, send sent, shake shook shaken, shoot shot, show shown, sing sang sung,
    sink sank sunk, sit sat, sleep slept, slide slid, speak spoke spoken, spend spent,
    stand stood, steal stole stolen, stick stuck, strike struck, swear swore sworn, sweep swept,
    swim swam, take took taken, teach taught, tear tore torn, tell told, think thought,
    throw threw thrown, tie tied tying, understand understood, wake woke woken, wear wore worn,
    win won, withdraw withdrew withdrawn, write wrote written"""
)
_NOUNS = _forms(
    """child children, man men, woman women, foot feet, tooth teeth, mouse mice, life lives,
    wife wives, knife knives, leaf leaves, half halves, shelf shelves, thief thieves, bus buses,
    crisis crises, analysis analyses, news, series, species, gas, lens, clothes, thanks"""
)
# A stem that matches this has usually dropped an "e", as in hop-ing, chang-ed and us-ed, but not in
# pass-ed or long-ed.
_LOST_E = re.compile(r"(?:(?:^|[^aeiou]|qu)[aiouy][^aeiouwxy]|[^s]s|[cuvze]|[ad]n?g|[^aeiourl]l)$")


def lemma(word: str, tag: str, is_word: Callable[[str], bool]) -> str:
    """Return a word's dictionary form, in lower case. Only nouns and verbs inflect."""
    word = word.lower().replace("’", "'")
    if word in ("n't", "nt"):
        return "not"
    if tag not in ("NOUN", "VERB", "AUX"):
        return word
    if irregular := (_NOUNS if tag == "NOUN" else _VERBS).get(word):
        return irregular
    options = [base for base in _bases(word, tag != "NOUN") if len(base) > 2]
    if not options:
        return word
    return next(filter(is_word, options), options[0] if word.isascii() else word)


def _bases(word: str, verb: bool) -> Iterator[str]:
    """Yield the forms that the word could be inflected from, likeliest first."""
    if word.endswith("ies") or (verb and word.endswith("ied")):
        yield from (word[:-3] + "y", word[:-1])
    elif word.endswith(("sses", "shes", "ches", "xes", "oes")):
        yield from (word[:-2], word[:-1])[:: -1 if len(word) < 6 and word[-3] == "o" else 1]
    elif word.endswith("s") and not word.endswith(("ss", "us", "is", "tics", "mics")):
        yield word[:-1]
    elif verb and word.endswith(("ed", "ing")) and len(word) > 3:
        stem = word[:-2] if word.endswith("ed") else word[:-3]
        if len(stem) > 3 and stem[-1] == stem[-2] and stem[-1] not in "aeiousfz":
            yield from (stem, stem[:-1]) if stem[-1] == "l" else (stem[:-1], stem)
        elif stem.endswith("e") and word.endswith("ed"):
            yield stem + "e" if len(stem) > 3 else word
        else:
            yield from (stem + "e", stem) if _LOST_E.search(stem) else (stem, stem + "e")
