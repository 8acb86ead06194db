"""The requests to a language model's service, and what each of its errors leads to."""

import asyncio
import json
import time
from collections import Counter

import pytest
from scrapy.settings import Settings

from tests.review.pages import KETTLES, article, ranked
from tests.review.service import KEY, MODEL, PATH, answer, completion, error, picking, service, settings_for
from tests.server import Reply, Server, redirect
from topkcrawler.addon import DEFAULTS
from topkcrawler.decisions.question import Question
from topkcrawler.errors import InputError
from topkcrawler.llm.causes import Cause, NoOpinion
from topkcrawler.llm.client import RequestOptions
from topkcrawler.llm.judge import ModelJudge
from topkcrawler.llm.replies import JobReplies
from topkcrawler.llm.service import Service

GOOD = picking(KETTLES)


class Stats(Counter):
    def inc_value(self, name, count=1):
        self[name] += count


@pytest.fixture(autouse=True)
def no_model_in_the_environment(monkeypatch):
    for name in ("URL", "MODEL", "KEY"):
        monkeypatch.delenv(f"TOPK_LLM_{name}", raising=False)


@pytest.fixture(scope="module")
def questions():
    return [Question.about(ranked(article(before=f"<p>Part {number}</p>"))) for number in range(8)]


def service_of(**settings):
    return Service.from_settings(Settings(DEFAULTS | settings))


def ask(server, questions, stores=(), **settings):
    """For each question, all asked at once: the decided lines' texts, or the Cause of there being none."""
    judge = ModelJudge(service_of(**settings_for(server) | settings), stores, Stats())

    async def outcome(question):
        try:
            return [line.text for line in (await judge.decide(question)).lines]
        except NoOpinion as failure:
            return failure.cause

    async def outcomes():
        try:
            return await asyncio.gather(*map(outcome, questions))
        finally:
            await judge.close()

    return asyncio.run(outcomes())


def test_the_request(questions):
    with service(GOOD) as server:
        assert ask(server, questions[:1]) == [KETTLES]
    [hit] = server.hits
    request = json.loads(hit.body)
    assert (hit.headers["Authorization"], hit.headers["Content-Type"]) == (
        f"Bearer {KEY}",
        "application/json",
    )
    assert (request["model"], request["temperature"]) == (MODEL, 0)
    assert [message["role"] for message in request["messages"]] == ["system", "user"]
    assert KETTLES[0] not in request["messages"][0]["content"]
    assert request["response_format"]["json_schema"]["schema"]["required"] == ["lines"]


@pytest.mark.parametrize(
    ("reply", "cause", "advice"),
    [
        (error(401, f"Incorrect API key provided: {KEY}", "invalid_api_key"), Cause.KEY, "TOPK_LLM_KEY"),
        (answer({"error": "Unauthorized"}, status=401), Cause.KEY, "TOPK_LLM_KEY"),
        (answer([{"error": {"message": "API key not valid."}}], status=400), Cause.KEY, "TOPK_LLM_KEY"),
        (error(404, "The model `x` does not exist.", "model_not_found"), Cause.MODEL, "TOPK_LLM_MODEL"),
        (error(404, f'model "{KEY}" not found, try pulling it first'), Cause.MODEL, "try pulling it"),
        (
            error(404, "The API deployment does not exist.", "DeploymentNotFound"),
            Cause.MODEL,
            "TOPK_LLM_MODEL",
        ),
        (error(400, "model is required"), Cause.MODEL, "TOPK_LLM_MODEL"),
        (Reply("404 page not found", status=404), Cause.ADDRESS, "TOPK_LLM_URL"),
        (redirect("/elsewhere", 307), Cause.ADDRESS, "TOPK_LLM_URL"),
        (error(429, "You exceeded your current quota.", "insufficient_quota"), Cause.CREDIT, "credit"),
        (error(402, "Insufficient Balance"), Cause.CREDIT, "credit"),
    ],
)
def test_a_wrong_set_up_is_told_once_and_not_tried_again(questions, caplog, reply, cause, advice):
    with service(reply) as server:
        assert ask(server, questions[:3]) == [cause] * 3
    [line] = caplog.messages
    assert (server.paths, advice in line, KEY in line) == ([PATH], True, False)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(429, "Rate limit reached.", headers={"Retry-After": "0"}), Cause.RATE_LIMIT),
        (error(503, "Loading model"), Cause.ERROR),
        (Reply("<html>Bad gateway</html>", status=502), Cause.ERROR),
        (Reply("<html>Welcome</html>"), Cause.ERROR),
        (answer({"choices": []}), Cause.ERROR),
        (Reply(b" " * 2**21), Cause.ERROR),
        (Reply(reset=True), Cause.UNREACHABLE),
        (error(400, "The request exceeds the available context size."), Cause.REJECTED),
        (error(400, "The prompt was filtered.", "content_filter"), Cause.REFUSED),
        (completion(None, refusal="I cannot help with that."), Cause.REFUSED),
        (completion(None, "content_filter"), Cause.REFUSED),
        (completion('{"lines": [103, 10', "length"), Cause.UNFINISHED),
        (completion(None, "length"), Cause.UNFINISHED),
    ],
)
def test_another_failure_costs_one_page_its_opinion(questions, reply, cause):
    with service([reply, GOOD]) as server:
        assert ask(server, questions[:2]) == [cause, KETTLES]


@pytest.mark.parametrize(
    "refusal",
    [
        error(429, "Slow down.", headers={"Retry-After": "1.3"}),
        answer([{"error": {"message": "Quota.", "details": [{"retryDelay": "1.3s"}]}}], status=429),
    ],
    ids=["header", "body"],
)
def test_the_next_question_waits_as_long_as_a_429_asks(questions, refusal):
    with service([refusal, GOOD]) as server:
        ask(server, questions[:2])
    first, second = server.hits
    assert second.time - first.time >= 1.3


def test_nothing_is_asked_during_a_long_delay(questions):
    with service([error(429, "Slow down.", headers={"Retry-After": "3600"}), GOOD]) as server:
        assert ask(server, questions[:3]) == [Cause.RATE_LIMIT] * 3
    assert len(server.hits) == 1


@pytest.mark.parametrize(
    "reply",
    [
        completion('<think>I must answer {"lines": []}. But'),
        completion('<think>a</think><think>I must answer {"lines": []}. But'),
        completion('I must answer {"lines": []}. But', "length"),
        completion('{"lines": []}', "error"),
    ],
)
def test_an_unfinished_reply_is_no_opinion_and_is_not_remembered(questions, tmp_path, reply):
    with service([reply, GOOD]) as server:
        outcomes = [ask(server, questions[:1], [JobReplies(tmp_path)]) for _ in range(2)]
    assert outcomes == [[Cause.UNFINISHED], [KETTLES]]


@pytest.mark.parametrize(
    ("tokens", "outcome"), [(2048, Cause.TRUNCATED), (1026, Cause.TRUNCATED), (2300, [])]
)
def test_a_reply_to_a_question_that_the_service_cut_short_is_no_opinion(tokens, outcome):
    headings = [f"{rank}. Kettle number {rank} with a long name" for rank in range(1, 101)]
    reply = json.loads(completion('{"lines": []}').body) | {"usage": {"prompt_tokens": tokens}}
    with service(answer(reply)) as server:
        assert ask(server, [Question.about(ranked(article(headings, "The 100 Best Kettles")))]) == [outcome]


def test_ollama_is_told_not_to_reason_and_qwen_is_not_run_greedily(questions):
    def ollama(hit):
        return answer(json.loads(GOOD(hit).body) | {"system_fingerprint": "fp_ollama", "model": "qwen3:8b"})

    with service(ollama) as server:
        assert ask(server, questions[:2], TOPK_LLM_MODEL="") == [KETTLES] * 2
    sent = [json.loads(hit.body) for hit in server.hits]
    assert [(each.get("reasoning_effort"), each["temperature"]) for each in sent] == [
        (None, 0),
        ("none", 0.6),
    ]
    usual = service_of(TOPK_LLM_URL="http://llm.example:11434/v1", TOPK_LLM_MODEL="qwen3:8b")
    options = RequestOptions(usual).for_question(questions[0])
    assert (options["reasoning_effort"], options["temperature"]) == ("none", 0.6)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ('"maxItems"', "Invalid schema for response_format: 'maxItems' is not permitted."),
        ('"maxItems"', "The provided JSON schema contains features not supported by xgrammar."),
        ('_tokens"', "You requested 4896 tokens (800 in the messages, 4096 in the completion)."),
    ],
)
def test_only_the_part_that_the_service_rejects_is_left_out(questions, option, message):
    with service(lambda hit: error(400, message) if option.encode() in hit.body else GOOD(hit)) as server:
        assert ask(server, questions[:2]) == [KETTLES] * 2
    assert {"temperature", "response_format"} <= json.loads(server.hits[-1].body).keys()


def test_an_answer_that_trickles_times_out_and_a_silent_service_is_given_a_rest(questions):
    def trickle():
        while True:
            time.sleep(0.01)
            yield b" "

    with service(lambda hit: Reply(trickle())) as server:
        assert ask(server, questions, TOPK_LLM_TIMEOUT=0.1) == [Cause.TIMEOUT] * 8
    assert len(server.hits) <= 6


def test_an_option_that_the_service_rejects_is_left_out_from_then_on(questions):
    rejections = {
        "max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        "temperature": "Unsupported value: 'temperature' does not support 0 with this model.",
        "response_format": "This model does not support json_schema.",
    }

    def route(hit):
        why = next((why for name, why in rejections.items() if name in json.loads(hit.body)), None)
        return error(400, why) if why else GOOD(hit)

    with service(route) as server:
        assert ask(server, questions[:3]) == [KETTLES] * 3
    assert len(server.hits) == 3 + len(rejections)
    assert set(json.loads(server.hits[-1].body)) == {"model", "messages", "max_completion_tokens"}


def test_the_budget_holds_and_an_equal_page_costs_nothing(questions):
    with service(GOOD) as server:
        outcomes = ask(server, [questions[0], *questions[:4]], TOPK_LLM_MAX_CALLS=2)
    assert outcomes == [KETTLES] * 3 + [Cause.BUDGET] * 2
    assert len(server.hits) == 2


def test_a_job_folder_keeps_replies_but_not_failures(questions, tmp_path):
    with service([completion("No."), error(500, "Oops"), GOOD]) as server:
        assert ask(server, questions[:1], [JobReplies(tmp_path)]) == [Cause.INVALID]
        assert ask(server, questions[:2], [JobReplies(tmp_path)]) == [Cause.INVALID, Cause.ERROR]
        for _ in range(2):
            assert ask(server, questions[:2], [JobReplies(tmp_path)]) == [Cause.INVALID, KETTLES]
        assert len(server.hits) == 3
        assert ask(server, questions[:1], [JobReplies(tmp_path)], TOPK_LLM_MODEL="another") == [KETTLES]


def test_a_damaged_file_of_replies_is_gone_without(questions, tmp_path, caplog):
    (tmp_path / "replies.sqlite").write_text("This is no database. " * 20)
    with service(GOOD) as server:
        assert ask(server, questions[:1], [JobReplies(tmp_path)]) == [KETTLES]
    assert "Cannot keep" in caplog.text


def test_a_service_on_this_machine_is_not_asked_through_a_proxy(questions, monkeypatch):
    with Server() as proxy, service(GOOD) as server:
        monkeypatch.setenv("http_proxy", proxy.url(""))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert ask(server, questions[:1]) == [KETTLES]
        assert service_of(TOPK_LLM_URL="http://llm.example/v1").proxy == proxy.url("")


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/chat/completions"])
def test_the_address_is_read_from_the_environment_in_any_usual_form(monkeypatch, path):
    assert service_of() is None
    monkeypatch.setenv("TOPK_LLM_URL", f" https://llm.example{path}?api-version=1\n")
    assert service_of().endpoint == f"https://llm.example{PATH}?api-version=1"
    assert service_of(TOPK_LLM_URL="") is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TOPK_LLM_URL", "llm.example/v1"),
        ("TOPK_LLM_URL", "http://llm.example:port/v1"),
        ("TOPK_LLM_KEY", "sk-“secret”"),
        ("TOPK_LLM_MAX_CALLS", "-1"),
        ("TOPK_LLM_TIMEOUT", "soon"),
    ],
)
def test_a_setting_that_cannot_be_used_is_named(name, value):
    with pytest.raises(InputError, match=name) as raised:
        service_of(**{"TOPK_LLM_URL": "http://llm.example/v1", name: value})
    assert "secret" not in str(raised.value)
