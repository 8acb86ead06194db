"""Why a page gets no second opinion, and how a service's error tells it."""

import json
import re
from enum import StrEnum

_LONGEST_MESSAGE = 200
_MESSAGE_KEYS = ("error", "message", "detail")
_BAD_KEY = re.compile(r"api[ _-]?key", re.IGNORECASE)
_BAD_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|model\b.{0,120}\b(?:not (?:found|exist)|is required)"
    r"|(?:invalid|unknown|not a valid|provide a) model",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.IGNORECASE)
# Gemini sends no Retry-After header.
_RETRY_DELAY = re.compile(r'(?:"retryDelay":\s*"|retry in )(\d+(?:\.\d+)?)s')
_USUAL_WAIT = 1.0
_FILTERED = re.compile(r"content_filter|content_policy|moderation", re.IGNORECASE)


class Cause(StrEnum):
    """Each is worded as the summary gives it."""

    KEY = "key refused"
    MODEL = "unknown model"
    ADDRESS = "wrong address"
    CREDIT = "no credit"
    BUDGET = "past TOPK_LLM_MAX_CALLS"
    UNREACHABLE = "no connection"
    TIMEOUT = "timed out"
    RATE_LIMIT = "rate limit"
    ERROR = "service error"
    REJECTED = "request rejected"
    REFUSED = "refused to answer"
    INVALID = "no valid line numbers"
    TOO_LONG = "list too long to show"
    UNFINISHED = "unfinished reply"
    TRUNCATED = "question cut short by the service"
    FORBIDDEN = "robots.txt says ai-input=no"

    @property
    def is_final(self) -> bool:
        """Whether no later question of the crawl can fare better."""
        return self in (Cause.KEY, Cause.MODEL, Cause.ADDRESS, Cause.CREDIT, Cause.BUDGET)

    @property
    def advice(self) -> str:
        return _ADVICE.get(self, "")


_ADVICE = {
    Cause.KEY: "Check TOPK_LLM_KEY.",
    Cause.MODEL: "Check TOPK_LLM_MODEL.",
    Cause.ADDRESS: "Check TOPK_LLM_URL, which for most services ends in /v1.",
    Cause.CREDIT: "Add credit to the account.",
    Cause.BUDGET: "Raise TOPK_LLM_MAX_CALLS to ask about more pages.",
    Cause.UNREACHABLE: "Check TOPK_LLM_URL, and that the service runs.",
    Cause.TIMEOUT: "Raise TOPK_LLM_TIMEOUT for a slow model.",
    Cause.UNFINISHED: "Give the model a larger context, or use one that does not reason at length.",
    Cause.TRUNCATED: "Give the model a context of 8,192 tokens. For Ollama, set OLLAMA_CONTEXT_LENGTH.",
}


class NoOpinion(Exception):
    """A page gets no second opinion."""

    def __init__(self, cause: Cause, detail: str = "", retry_after: float = 0) -> None:
        super().__init__(f"{cause} ({detail})" if detail else str(cause))
        self.cause = cause
        self.detail = detail
        self.retry_after = retry_after
        """The seconds for which the service asks to be left alone."""


def cause_of(status: int, body: str) -> Cause:
    """The status alone misleads: Gemini answers a wrong key with 400, and OpenAI no credit with 429."""
    if status == 402 or _NO_CREDIT.search(body):
        return Cause.CREDIT
    if status == 429:
        return Cause.RATE_LIMIT
    if status in (408, 504):
        return Cause.TIMEOUT
    if status >= 500:
        return Cause.ERROR
    if _FILTERED.search(body):
        return Cause.REFUSED
    if _BAD_MODEL.search(body):
        return Cause.MODEL
    if status in (401, 403) or _BAD_KEY.search(body):
        return Cause.KEY
    return Cause.ADDRESS if status in (404, 405) or status < 400 else Cause.REJECTED


def seconds_to_wait(retry_after: str, body: str) -> float:
    """How long an answer with HTTP 429 asks the client to wait."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    return max(map(float, _RETRY_DELAY.findall(body)), default=_USUAL_WAIT)


def message_in(body: str) -> str:
    """The service's own words for an error, on one short line, wherever in its JSON they stand."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        value = None if body.lstrip().startswith("<") else body
    while value and isinstance(value, list | dict):
        value = (
            value[0] if isinstance(value, list) else next(filter(None, map(value.get, _MESSAGE_KEYS)), None)
        )
    text = " ".join(value.split()) if isinstance(value, str) else ""
    return "".join(filter(str.isprintable, text[:_LONGEST_MESSAGE])).rstrip(".")
