"""A client for the chat completions of an OpenAI-compatible server."""

import json
import os
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from polytheme.errors import InputError, LanguageModelError
from polytheme.llm.faults import Refused, TooLarge, Unusable
from polytheme.llm.prompts import Prompt
from polytheme.progress import Notice
from polytheme.safe import printable

KEY = "POLYTHEME_LLM_KEY"
CONNECT_SECONDS, REPLY_SECONDS = 15, 600
_TRIES, _LONGEST_WAIT, _MOST_BYTES = 5, 120, 2**23
_TOO_LONG = re.compile(r"context[ _](?:size|length|window)|too (?:long|large|many tokens)", re.I)
_FILTERED = re.compile(r"content[ _](?:filter|policy|management)", re.I)
# What a server may say if it does not take one of the optional parts of a request.
_OPTIONAL = {"temperature": "temperature", "response_format": "response_format|schema|grammar"}


class ChatServer:
    """Sends prompts to one address, and never follows a redirect to another."""

    def __init__(self, address: str, model: str | None, notice: Notice) -> None:
        self._url, self._model, self._notice = _endpoint(address), model, notice
        self._left_out = set[str]()
        self.host = self._url.netloc.decode()
        self.is_local = bool(re.fullmatch(r"localhost|::1|127(?:\.\d+){3}", self._url.host))
        self.is_encrypted = self._url.scheme == "https"
        # OpenAI's own key must not go to whatever other server a user tries.
        usual = os.environ.get("OPENAI_API_KEY", "") * (self._url.host == "api.openai.com")
        self._key = os.environ.get(KEY, usual if self.is_encrypted else "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(f"{KEY} holds a space or a character that no key has. Set it again.")

    def ask(self, prompt: Prompt) -> str:
        """Return the model's reply, after waiting out any passing fault of the server."""
        tries = 0
        while True:
            try:
                status, headers, text = self._post(prompt)
            except httpx2.TransportError as error:
                status, headers, text = 0, httpx2.Headers(), str(error) or type(error).__name__
            if status == 200:
                return _content(text)
            said = self._explained(text)
            if 300 <= status < 400:
                raise self._failure("redirects to another address. Give that one, if you trust it.")
            if status in (400, 413, 422, 500) and self._adapts_to(status, text, said):
                continue
            passing = status in (0, 408, 409, 429) or status >= 500
            tries, wait = tries + 1, _retry_after(headers, 2**tries)
            if not passing or "insufficient_quota" in text or tries >= (_TRIES if status else 2):
                raise self._failure(_advice(status, said))
            if wait > _LONGEST_WAIT:
                raise self._failure(f"asks to wait {wait:,.0f} s ({said}). Run this again then.")
            self._notice(f"{self.host} is busy or unreachable. Trying again in {wait:.0f} s.")
            time.sleep(wait)

    def _post(self, prompt: Prompt) -> tuple[int, httpx2.Headers, str]:
        schema = {"name": "reply", "strict": True, "schema": prompt.schema}
        optional = {
            "temperature": 0,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        body: dict[str, Any] = {"messages": [{"role": "user", "content": prompt.text}]}
        body |= {name: value for name, value in optional.items() if name not in self._left_out}
        body |= {"model": self._model} if self._model else {}
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        timeout, start = httpx2.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS), time.monotonic()
        try:
            with (
                self._client(timeout) as client,
                client.stream("POST", self._url, json=body, headers=headers) as response,
            ):
                content = bytearray()
                for piece in response.iter_bytes():
                    content += piece
                    if len(content) > _MOST_BYTES or time.monotonic() - start > REPLY_SECONDS:
                        raise Unusable("its reply did not end")
        except httpx2.ReadTimeout as error:
            raise Unusable(f"it gave no reply in {REPLY_SECONDS} s") from error
        except httpx2.DecodingError as error:
            raise Unusable("its reply could not be unpacked") from error
        return response.status_code, response.headers, content.decode(errors="replace")

    def _client(self, timeout: httpx2.Timeout) -> httpx2.Client:
        try:
            # Text for a server on this machine must not pass through a proxy.
            return httpx2.Client(timeout=timeout, trust_env=not self.is_local)
        except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
            # The error is not repeated, since a proxy's address may hold a password.
            problem = "cannot be reached with this system's proxy or certificates. Check those."
            raise self._failure(problem) from error

    def _adapts_to(self, status: int, text: str, said: str) -> bool:
        """Leave out a part of the request that the server rejects. Raise if it rejects the text."""
        if status == 413 or _TOO_LONG.search(text):
            raise TooLarge(f"the prompt is too long for it ({said})")
        if _FILTERED.search(text):
            raise Refused("its content filter stopped the request")
        unwanted = {name for name, words in _OPTIONAL.items() if re.search(words, text, re.I)}
        new, self._left_out = unwanted - self._left_out, self._left_out | unwanted
        return bool(new)

    def _explained(self, text: str) -> str:
        """Return the message of an error's body. Some servers repeat the key in it."""
        with suppress(AttributeError, RecursionError, ValueError):
            error = json.loads(text).get("error", text)
            text = str(error.get("message", error) if isinstance(error, dict) else error)
        return printable(text.replace(self._key, "***") if self._key else text)[:300]

    def _failure(self, problem: str) -> LanguageModelError:
        return LanguageModelError(f"The language model at {self.host} {problem}")


def _endpoint(address: str) -> httpx2.URL:
    url = None
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(address.strip())
    if url is None or url.scheme not in ("http", "https") or not url.host or url.userinfo:
        # The address is not repeated, since it may hold a key.
        raise InputError(
            "The language model's address must be like http://localhost:8080/v1, with no password "
            f"in it. Put a key in the environment variable {KEY}."
        )
    base = url.path.rstrip("/").removesuffix("/chat/completions") if url.path != "/" else "/v1"
    return url.copy_with(path=f"{base}/chat/completions")


def _advice(status: int, said: str) -> str:
    remedies = {
        0: "Check the address, and that the server is running.",
        401: f"Put a valid key in the environment variable {KEY}.",
        403: f"Check the key in the environment variable {KEY}.",
        404: "Check the address, which often ends in /v1, and the model's name.",
        400: "Check the model's name.",
    }
    problem = f"answered {status}" if status else "cannot be reached"
    return f"{problem} ({said}). {remedies.get(status, 'Try again later.')}"


def _retry_after(headers: httpx2.Headers, default: float) -> float:
    """Return the seconds to wait. The header holds a number of them, or a date."""
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d+(?:\.\d+)?", value):
        return float(value)
    with suppress(TypeError, ValueError):
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    return default


def _content(text: str) -> str:
    try:
        body = json.loads(text)
        choice, read = body["choices"][0], int((body.get("usage") or {}).get("prompt_tokens") or 0)
        reason, refusal = choice.get("finish_reason"), choice["message"].get("refusal")
    except (
        AttributeError,
        LookupError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise Unusable("its reply is not a chat completion") from error
    if refusal or reason == "content_filter":
        raise Refused("it refused")
    if reason == "length":
        raise TooLarge("its reply was cut off")
    # Ollama silently cuts a long prompt to its window, or to half of that and two tokens more.
    if read > 1000 and (read + 1) % 1024 <= 3:
        raise TooLarge(f"it read only {read:,} tokens of the prompt")
    if not isinstance(content := choice["message"].get("content"), str):
        raise Unusable("its reply is empty")
    return content
