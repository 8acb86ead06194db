"""The options of a request. Services differ in those that they take, so they adapt to the answers."""

import re
from typing import Any
from urllib.parse import urlsplit

from topkcrawler.decisions.question import Question
from topkcrawler.llm.service import Service

# A reasoning model's thoughts count towards it.
_MOST_TOKENS = 4096
_OLLAMA_PORT, _OLLAMA_FINGERPRINT = 11434, "fp_ollama"
# Their makers warn that these repeat themselves endlessly at temperature 0, and recommend 0.6.
_NEEDS_SAMPLING = re.compile(r"qwen|qwq", re.IGNORECASE)
# How an error names each option. The first that is in use and matches is left out.
_COMPLAINTS = {
    "maxItems": r"maxItems|features not supported",
    "response_format": r"response_format|json.schema",
    "temperature": r"temperature",
    "reasoning_effort": r"reasoning|think",
    # Older vLLM only says how many tokens were asked for "in the completion".
    "max_tokens": r"max_tokens|in the completion",
    "max_completion_tokens": r"max_completion_tokens|in the completion",
}


class RequestOptions:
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
            name for name, words in _COMPLAINTS.items() if name in in_use and re.search(words, error, re.I)
        ]
        self._rejected.update(named[:1])
        return bool(named)
