"""Recognise text that declines to answer. "No comment" does; "No wifi" does not."""

import re

from polytheme.language.refusals import is_refusal

_PHRASE = r"""(?:
    n\ ?a | n[ao]ne | nil | null | nada | no | nope | nah | dk | idk | dunno | rf | refused?
  | blank | skip(?:ped)? | pass | unknown | unsure | x+ | (?:does\ ?nt|does\ not)\ apply
  | no\ (?:(?:other|further|more|additional|particular)\ )?
    (?:comments?|idea|clue|opinions?|answer|response|reasons?|feedback|suggestions?|thoughts?|more)
  | (?:im\ |i\ am\ )?not\ (?:really\ )?(?:sure|applicable|really)
  | nothing(?:\ (?:else|more|much|really|specific|special|further|in\ particular|at\ all))?
    (?:\ (?:to\ (?:add|say|report)|comes\ to\ mind|(?:that\ )?i\ can\ think\ of))?
  | (?:none|not)\ (?:that\ )?i\ (?:can\ think|know)\ of
  | (?:i\ )?(?:really\ |just\ )?(?:dont|don\ t|do\ not)\ (?:really\ )?(?:know|no|remember)
  | (?:i\ )?(?:cant|cannot|can\ not)\ (?:say|think\ of\ (?:any|anything|one)(?:\ else)?)
  | (?:i\ would\ |id\ |i\ )?(?:prefer\ not\ to|rather\ not)\ (?:say|answer)
  | anything\ else | (?:thats|that\ is)\ (?:about\ )?(?:all|it)
)"""
_FILLER = r"""(?:
    i\ have | sorry | um+ | uh+ | hm+ | well | really | thanks
  | (?:right|for)\ now | at\ (?:the|this)\ (?:moment|time)
)"""
_NON_ANSWER = re.compile(
    rf"(?:{_FILLER}\ )*{_PHRASE}(?:\ (?:{_PHRASE}|{_FILLER})){{0,5}}", re.VERBOSE
)
_LETTERS = re.compile(r"[^\W\d_]+")
_INITIALS = re.compile(r"(?<=\b[a-z])\. ?(?=[a-z]\b)")  # as in "k. A." and "R.A.S."
_LONGEST = 60


def is_non_answer(text: str) -> bool:
    """Whether the text has no letters, or only declines to answer."""
    if len(text) > _LONGEST:
        return not _LETTERS.search(text)
    words = " ".join(_LETTERS.findall(text.lower().replace("'", "").replace("’", "")))
    if not words or _NON_ANSWER.fullmatch(words):
        return True
    return is_refusal(_LETTERS.findall(_INITIALS.sub("", text.lower())))
