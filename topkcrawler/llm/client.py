"""A client of OpenAI's chat API, as far as one question needs it.

It goes round Scrapy's downloader, whose robots.txt, address guard, cache and log are meant for pages.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import aiohttp
import msgspec

from topkcrawler.decisions.question import Question, without_reasoning
from topkcrawler.llm.causes import Cause, NoOpinion, cause_of, message_in, seconds_to_wait
from topkcrawler.llm.service import Service

_LARGEST_BODY = 1024 * 1024
_UNFINISHED = ("length", "model_length", "error", "abort")
_USUAL_CONTEXTS = (2048, 4096)
_SHORTEST_SECRET = 6
# A reasoning model's thoughts count towards it.
_MOST_TOKENS = 4096
_OLLAMA_PORT, _OLLAMA_FINGERPRINT = 11434, "fp_ollama"
# Their makers warn that these repeat themselves endlessly at temperature 0, and recommend 0.6.
_NEEDS_SAMPLING = re.compile(r"qwen|qwq", re.IGNORECASE)
# How an error names each option. The first that is in use and matches is left out.
_ERROR_PATTERNS = {
    "maxItems": r"maxItems|features not supported",
    "response_format": r"response_format|json.schema",
    "temperature": r"temperature",
    "reasoning_effort": r"reasoning|think",
    # Older vLLM only says how many tokens were asked for "in the completion".
    "max_tokens": r"max_tokens|in the completion",
    "max_completion_tokens": r"max_completion_tokens|in the completion",
}


class _Part(msgspec.Struct):
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message | None = None
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Body(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None
    model: str | None = None
    system_fingerprint: str | None = None


class Completion(NamedTuple):
    text: str | None
    """None where the model refused."""
    prompt_tokens: int
    completion_tokens: int
    problem: Cause | None
    """Why the text is no answer to the whole question."""


class OptionRejected(Exception):
    """The service does not take one of the request's options. The next request goes without it."""


class ChatClient:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._session: aiohttp.ClientSession | None = None
        self._options = RequestOptions(service)

    async def complete(self, question: Question) -> Completion:
        """Make one request. Raises NoOpinion or OptionRejected."""
        model = {"model": self._service.model} if self._service.model else {}
        options = self._options.for_question(question)
        status, retry_after, body = await self._post({**model, "messages": question.messages, **options})
        if status == 200:
            decoded = _decode(body)
            self._options.note_answer(decoded.model, decoded.system_fingerprint)
            return _completion(decoded, question)
        cause = cause_of(status, body)
        if cause is Cause.REJECTED and self._options.note_rejection(options, body):
            raise OptionRejected
        # A service may quote a part of the key that it refuses.
        message = "" if cause is Cause.KEY else message_in(body)
        detail = f"HTTP {status}: {message}" if message else f"HTTP {status}"
        raise NoOpinion(cause, detail, seconds_to_wait(retry_after, body) if cause is Cause.RATE_LIMIT else 0)

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def _post(self, request: Mapping[str, Any]) -> tuple[int, str, str]:
        """The answer's status, Retry-After and body, without the key."""
        service = self._service
        self._session = self._session or aiohttp.ClientSession(
            # A server may have closed a connection since the last question, and a POST is not sent again.
            connector=aiohttp.TCPConnector(force_close=True),
            timeout=aiohttp.ClientTimeout(total=service.timeout),
            headers={"User-Agent": "topkcrawler", "Content-Type": "application/json"},
        )
        try:
            async with self._session.post(
                service.endpoint,
                data=json.dumps(request).encode(),
                headers={"Authorization": f"Bearer {service.key}"} if service.key else {},
                proxy=service.proxy,
                # A redirect would carry the page to an address that the user has not named.
                allow_redirects=False,
            ) as response:
                body = b""
                async for chunk in response.content.iter_any():
                    if len(body := body + chunk) > _LARGEST_BODY:
                        raise NoOpinion(Cause.ERROR, "its answer is larger than 1 MB")
        except TimeoutError:
            raise NoOpinion(Cause.TIMEOUT, f"after {service.timeout:g} s") from None
        except (aiohttp.ClientError, UnicodeError) as error:
            # The error's own text can quote a password in the address.
            raise NoOpinion(Cause.UNREACHABLE, type(error).__name__) from None
        text = body.decode(errors="replace")
        if service.key and len(service.key) >= _SHORTEST_SECRET and response.status != 200:
            text = text.replace(service.key, "***")
        return response.status, response.headers.get("Retry-After", ""), text


def _decode(text: str) -> _Body:
    with suppress(msgspec.MsgspecError, RecursionError):
        if (body := msgspec.json.decode(text, type=_Body, strict=False)).choices:
            return body
    raise NoOpinion(Cause.ERROR, "its answer is no chat completion")


def _completion(body: _Body, question: Question) -> Completion:
    choice, usage = body.choices[0], body.usage or _Usage()
    message = choice.message or _Message()
    content = message.content or ""
    reply = content if isinstance(content, str) else "".join(part.text for part in content)
    refused = message.refusal or choice.finish_reason == "content_filter"
    prompt_tokens, problem = usage.prompt_tokens or 0, None
    if _was_truncated(question, prompt_tokens):
        problem = Cause.TRUNCATED
    elif choice.finish_reason in _UNFINISHED or without_reasoning(reply) is None:
        problem = Cause.UNFINISHED
    return Completion(None if refused else reply, prompt_tokens, usage.completion_tokens or 0, problem)


def _was_truncated(question: Question, prompt_tokens: int) -> bool:
    """Ollama silently cuts a prompt to its context, or to half of that plus 2. Only the count shows it."""
    contexts = (size for size in _USUAL_CONTEXTS if prompt_tokens in (size, size - 1, size // 2 + 2))
    # The estimate may be a fifth too low.
    return any(question.estimated_tokens > 0.8 * size for size in contexts)


class RequestOptions:
    """Services differ in the options that they take, so these adapt to the answers."""

    def __init__(self, service: Service) -> None:
        self._model = service.model or ""
        self._is_ollama = urlsplit(service.endpoint).port == _OLLAMA_PORT
        self._rejected: set[str] = set()

    def for_question(self, question: Question) -> dict[str, Any]:
        """OpenAI's reasoning models take no temperature and no max_tokens, and some services no schema."""
        schema = {
            "name": "lines",
            "strict": True,
            "schema": question.schema("maxItems" not in self._rejected),
        }
        options: dict[str, Any] = {
            "temperature": 0.6 if _NEEDS_SAMPLING.search(self._model) else 0,
            "max_completion_tokens" if "max_tokens" in self._rejected else "max_tokens": _MOST_TOKENS,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        if self._is_ollama:
            # Ollama turns reasoning on by default, which soon fills its context.
            options["reasoning_effort"] = "none"
        return {name: value for name, value in options.items() if name not in self._rejected}

    def note_answer(self, model: str | None, fingerprint: str | None) -> None:
        """An answer tells of Ollama on any port, and of the model where the user named none."""
        self._model = self._model or model or ""
        self._is_ollama |= fingerprint == _OLLAMA_FINGERPRINT

    def note_rejection(self, sent: dict[str, Any], error: str) -> bool:
        """Leave out from now on the option that the error is about. False if it is about none."""
        in_use = {*sent, *["maxItems"] * ("maxItems" in str(sent.get("response_format")))}
        named = [
            name
            for name, words in _ERROR_PATTERNS.items()
            if name in in_use and re.search(words, error, re.I)
        ]
        self._rejected.update(named[:1])
        return bool(named)
