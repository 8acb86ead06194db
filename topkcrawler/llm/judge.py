"""Puts a crawl's questions to the language model: each once, within the budget, and at a pace it takes."""

import asyncio
import hashlib
import json
import logging
import time
from collections.abc import Sequence

from scrapy.statscollectors import StatsCollector

from topkcrawler.decisions.decision import Decision
from topkcrawler.decisions.question import Question
from topkcrawler.llm.causes import Cause, NoOpinion
from topkcrawler.llm.client import ChatClient, Completion, OptionRejected
from topkcrawler.llm.replies import ReplyStore
from topkcrawler.llm.service import Service
from topkcrawler.llm.stats import CALLS, COMPLETION_TOKENS, NO_OPINION, PROMPT_TOKENS, REMEMBERED

logger = logging.getLogger(__name__)

_AT_ONCE = 2
_LONGEST_WAIT = 60.0
"""Most rate limits are by the minute. During a longer delay, pages go without an opinion."""
# A service that keeps every question waiting would hold the whole crawl up.
_MOST_DELAYS_IN_A_ROW = 5
_PAUSE_SECONDS = 300.0
_DELAYING = (Cause.TIMEOUT, Cause.RATE_LIMIT)
_REFUSAL = ""
"""How a refusal is remembered."""


class ModelJudge:
    def __init__(self, service: Service, stores: Sequence[ReplyStore], stats: StatsCollector) -> None:
        self._service, self._stores, self._stats = service, stores, stats
        self._client = ChatClient(service)
        self._asked: dict[bytes, asyncio.Future[str]] = {}
        self._calls = 0
        # The first question goes alone, to find out whether the key, the model and the options are taken.
        self._turns = asyncio.Semaphore(1)
        self._is_first = True
        self._not_before = 0.0
        self._delays_in_a_row = 0
        self._pause: NoOpinion | None = None
        """Why no question is asked until `_pause_ends`."""
        self._pause_ends = 0.0
        self._logged: set[Cause] = set()

    async def decide(self, question: Question | None, allows_ai_input: bool = True) -> Decision:
        """Raises NoOpinion, which it has counted and, if it is the first of its cause, logged."""
        try:
            if not allows_ai_input:
                raise NoOpinion(Cause.FORBIDDEN)
            if question is None:
                raise NoOpinion(Cause.TOO_LONG)
            if (reply := await self._reply_to(question)) == _REFUSAL:
                raise NoOpinion(Cause.REFUSED)
            if (decision := question.read(reply)) is None:
                raise NoOpinion(Cause.INVALID)
        except NoOpinion as failure:
            self._report(failure)
            raise
        return decision

    async def close(self) -> None:
        await self._client.close()
        for store in self._stores:
            store.close()

    async def _reply_to(self, question: Question) -> str:
        key = hashlib.sha256(json.dumps([self._service.model, question.outline]).encode()).digest()
        if (asked := self._asked.get(key)) is None:
            known = (reply for store in self._stores if (reply := store.get(key)) is not None)
            if (reply := next(known, None)) is not None:
                self._stats.inc_value(REMEMBERED)
                return reply
            self._check_allowed()
            asked = self._asked[key] = asyncio.ensure_future(self._ask(question, key))
        try:
            return await asyncio.shield(asked)
        except NoOpinion:
            self._asked.pop(key, None)
            raise

    async def _ask(self, question: Question, key: bytes) -> str:
        async with self._turns:
            try:
                completion = await self._complete(question)
            except NoOpinion as failure:
                self._note(failure)
                raise
            finally:
                self._allow_concurrent_calls()
        self._delays_in_a_row = 0
        self._stats.inc_value(PROMPT_TOKENS, completion.prompt_tokens)
        self._stats.inc_value(COMPLETION_TOKENS, completion.completion_tokens)
        if completion.problem:
            raise NoOpinion(completion.problem)
        reply = _REFUSAL if completion.text is None else _line_numbers_only(question, completion.text)
        for store in self._stores:
            store.put(key, reply)
        return reply

    async def _complete(self, question: Question) -> Completion:
        self._check_allowed()
        await asyncio.sleep(self._not_before - time.monotonic())
        while True:
            self._check_allowed()
            self._calls += 1
            self._stats.inc_value(CALLS)
            try:
                return await self._client.complete(question)
            except OptionRejected:
                logger.debug("The language model's service rejected an option. Asking without it.")

    def _allow_concurrent_calls(self) -> None:
        for _ in range((_AT_ONCE - 1) * self._is_first):
            self._turns.release()
        self._is_first = False

    def _check_allowed(self) -> None:
        if self._pause and time.monotonic() < self._pause_ends:
            raise NoOpinion(self._pause.cause, self._pause.detail)
        if self._calls >= self._service.max_calls:
            raise NoOpinion(Cause.BUDGET, f"{self._service.max_calls:,}")

    def _note(self, failure: NoOpinion) -> None:
        now = time.monotonic()
        if now < self._pause_ends:
            return
        if failure.retry_after > _LONGEST_WAIT:
            self._pause, self._pause_ends = failure, now + failure.retry_after
            return
        self._not_before = max(self._not_before, now + failure.retry_after)
        self._delays_in_a_row = self._delays_in_a_row + 1 if failure.cause in _DELAYING else 0
        if failure.cause.is_final:
            self._pause, self._pause_ends = failure, float("inf")
        elif self._delays_in_a_row >= _MOST_DELAYS_IN_A_ROW:
            self._pause, self._pause_ends = failure, now + _PAUSE_SECONDS
            logger.warning(
                "The language model keeps failing. It is not asked for %d minutes.", _PAUSE_SECONDS // 60
            )

    def _report(self, failure: NoOpinion) -> None:
        cause = failure.cause
        self._stats.inc_value(f"{NO_OPINION}{cause.name.lower()}")
        if cause not in self._logged:
            self._logged.add(cause)
            what = (
                "The language model is not asked again" if cause.is_final else "A page got no second opinion"
            )
            logger.warning("%s", f"{what}: {failure}. {cause.advice}".rstrip())


def _line_numbers_only(question: Question, reply: str) -> str:
    """The reply as it is kept: its line numbers, and none of the model's own words."""
    if (decision := question.read(reply)) is None:
        return "{}"
    chosen = set(decision.lines)
    return json.dumps({"lines": [number for number, line in question.lines.items() if line in chosen]})
