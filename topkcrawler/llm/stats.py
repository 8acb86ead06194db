"""The stats of the language model's use, and the summary's lines about them."""

from collections.abc import Mapping
from typing import Any

from topkcrawler.llm.causes import Cause

CALLS = "topk/llm/calls"
PROMPT_TOKENS = "topk/llm/prompt_tokens"
COMPLETION_TOKENS = "topk/llm/completion_tokens"
REMEMBERED = "topk/llm/remembered"
NO_OPINION = "topk/llm/no_opinion/"
"""The start of a stat for each Cause, by its name in lower case."""


def summarise_calls(stats: Mapping[str, Any]) -> list[str]:
    """The summary's lines. There are none if no page was in doubt, or no model is set."""
    calls, remembered = stats.get(CALLS, 0), stats.get(REMEMBERED, 0)
    failures = {cause: n for cause in Cause if (n := stats.get(NO_OPINION + cause.name.lower()))}
    if not (calls or remembered or failures):
        return []
    sent, received = stats.get(PROMPT_TOKENS, 0), stats.get(COMPLETION_TOKENS, 0)
    lines = [
        f"Language model: {calls:,} call{'s' * (calls != 1)}, "
        f"{sent + received:,} tokens ({sent:,} in, {received:,} out)"
        + (f", {remembered:,} answered by earlier replies" if remembered else "")
    ]
    if failures:
        causes = ", ".join(f"{cause} ({number:,})" for cause, number in failures.items())
        lines.append(f"{sum(failures.values()):,} without a second opinion: {causes}")
    return lines
