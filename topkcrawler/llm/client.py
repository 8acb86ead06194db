"""A client of OpenAI's chat API, as far as one question needs it.

It goes round Scrapy's downloader, whose robots.txt, address guard, cache and log are meant for pages.
"""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import aiohttp
import msgspec

from topkcrawler.decisions.question import Question
from topkcrawler.llm.failures import Cause, NoOpinion, cause_of, message_in
from topkcrawler.llm.service import Service

# A reasoning model's thoughts count towards it.
_MOST_TOKENS = 4096
_LARGEST_BODY = 1024 * 1024
_USUAL_WAIT = 1.0
_SHORTEST_SECRET = 6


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


class Completion(NamedTuple):
    text: str | None
    """None where the model refused."""
    prompt_tokens: int
    completion_tokens: int


class OptionRejected(Exception):
    """The service does not take one of the request's options. The next request goes without it."""


class ChatClient:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._session: aiohttp.ClientSession | None = None
        self._rejected: set[str] = set()
        """The options that the service does not take."""

    async def complete(self, question: Question) -> Completion:
        """Make one request. Raises NoOpinion or OptionRejected."""
        model, options = (
            {"model": self._service.model} if self._service.model else {},
            self._options(question),
        )
        status, retry_after, body = await self._post({**model, "messages": question.messages, **options})
        if status == 200:
            return _completion(body)
        cause = cause_of(status, body)
        error = body.replace("json_schema", "response_format")
        if cause is Cause.REJECTED and (named := {name for name in options if name in error}):
            self._rejected |= named
            raise OptionRejected
        # A service may quote a part of the key that it refuses.
        message = "" if cause is Cause.KEY else message_in(body)
        wait = float(retry_after) if retry_after.replace(".", "", 1).isdecimal() else _USUAL_WAIT
        detail = f"HTTP {status}: {message}" if message else f"HTTP {status}"
        raise NoOpinion(cause, detail, wait if cause is Cause.RATE_LIMIT else 0)

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    def _options(self, question: Question) -> dict[str, Any]:
        """OpenAI's reasoning models take no temperature and no max_tokens, and some services no schema."""
        schema = {"name": "lines", "strict": True, "schema": question.schema}
        options = {
            "temperature": 0,
            "max_completion_tokens" if "max_tokens" in self._rejected else "max_tokens": _MOST_TOKENS,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        return {name: value for name, value in options.items() if name not in self._rejected}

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


def _completion(text: str) -> Completion:
    try:
        body = msgspec.json.decode(text, type=_Body, strict=False)
        choice, usage = body.choices[0], body.usage or _Usage()
    except (msgspec.MsgspecError, IndexError, RecursionError):
        raise NoOpinion(Cause.ERROR, "its answer is no chat completion") from None
    message = choice.message or _Message()
    content = message.content or ""
    reply = content if isinstance(content, str) else "".join(part.text for part in content)
    refused = message.refusal or choice.finish_reason == "content_filter"
    return Completion(None if refused else reply, usage.prompt_tokens or 0, usage.completion_tokens or 0)
