"""A stand-in for a service that speaks OpenAI's chat API."""

import json

from tests.server import Reply, Server

PATH = "/v1/chat/completions"
KEY = "sk-stand-in-0123456789"
MODEL = "judge-1"
PROMPT_TOKENS, COMPLETION_TOKENS = 700, 20


def answer(value, **options):
    return Reply(json.dumps(value), content_type="application/json", **options)


def completion(content, finish_reason="stop", delay=0, **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **message}}
    usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
    return answer({"choices": [choice | {"finish_reason": finish_reason}], "usage": usage}, delay=delay)


def error(status, message, code=None, **options):
    return answer({"error": {"message": message, "code": code}}, status=status, **options)


def outline_in(hit):
    """The last message's lines, as (number, tag, text)."""
    lines = (line.split(" ", 2) for line in json.loads(hit.body)["messages"][-1]["content"].split("\n"))
    return [(int(number), tag, text) for number, tag, text in lines]


def picking(texts):
    """A route that answers with the lines that have these texts."""

    def route(hit):
        return completion(json.dumps({"lines": [n for n, _, text in outline_in(hit) if text in texts]}))

    return route


def by_title(routes):
    """A route that answers as the route or reply of the page's title does."""

    def route(hit):
        reply = routes[outline_in(hit)[0][2]]
        return reply(hit) if callable(reply) else reply

    return route


def service(route):
    return Server({PATH: route})


def settings_for(server):
    return {"TOPK_LLM_URL": server.url("/v1"), "TOPK_LLM_MODEL": MODEL, "TOPK_LLM_KEY": KEY}
