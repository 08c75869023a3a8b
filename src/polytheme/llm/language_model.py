"""Turn the `llm=` argument into something to ask."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from polytheme.choices import LLM_SAMPLE
from polytheme.editing.correct import MOST_CHECKS
from polytheme.errors import InputError, LanguageModelError, check_count
from polytheme.llm.faults import Unusable
from polytheme.llm.prompts import Prompt
from polytheme.progress import Notice

type LlmChoice = str | Callable[[str], str]
_MOST_ANSWERS = MOST_CHECKS // 2  # the rest is left for a person


class LanguageModel(NamedTuple):
    """A user's language model, and how many answers it is to code."""

    name: str  # "" for a server's only model
    place: str  # where the text goes, in words
    ask: Callable[[Prompt], str]
    sample: int


def open_llm(
    llm: LlmChoice | None, model: str | None, sample: int | None, notice: Notice
) -> LanguageModel | None:
    """Check the three arguments. Nothing is sent yet."""
    if llm is None:
        if model is not None or sample is not None:
            raise InputError("Name the language model's server too, with llm= or --llm.")
        return None
    check_count(
        "The language model's sample",
        sample := LLM_SAMPLE if sample is None else sample,
        0,
        _MOST_ANSWERS,
    )
    if callable(llm):
        name = getattr(llm, "__name__", type(llm).__name__)
        return LanguageModel(model or name, f"your function {name}", partial(_call, llm), sample)
    if not isinstance(llm, str):
        raise InputError(
            f"llm= got a {type(llm).__name__}. Pass an address, or a function of the prompt."
        )
    from polytheme.llm.chat_server import ChatServer  # its library is slow to import

    server = ChatServer(llm, model, notice)
    how = ", on this machine" if server.is_local else ", unencrypted" * (not server.is_encrypted)
    return LanguageModel(model or "", server.host + how, server.ask, sample)


def _call(function: Callable[[str], object], prompt: Prompt) -> str:
    try:
        reply = function(prompt.text)
    except Exception as error:
        raise LanguageModelError(
            f"The function given as llm= raised {type(error).__name__}."
        ) from error
    if not isinstance(reply, str):
        raise Unusable(f"it returned a {type(reply).__name__}, and not text")
    return reply
