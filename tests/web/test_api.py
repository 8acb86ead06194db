import pytest

import topkcrawler
from tests.server import NAMES, list_page
from tests.web.test_app import client_of

URL = "https://a.example/laptops"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("api")


@pytest.fixture(scope="module")
def client(folder):
    return client_of(folder / "lists.db")


@pytest.mark.parametrize("content_type", ["text/html", "application/x-www-form-urlencoded"])
def test_a_posted_page_gives_its_record_and_nothing_is_stored(client, folder, content_type):
    reply = client.post(f"/api/extract?url={URL}", data=list_page(), content_type=content_type).json
    assert (reply["outcome"], [item["name"] for item in reply["record"]["items"]]) == ("extracted", NAMES)
    assert reply["record"] == topkcrawler.extract(list_page(), URL).to_dict()
    assert list(folder.iterdir()) == []


def test_the_bodys_charset_is_obeyed(client):
    body = list_page("The 5 Best Cafés").encode("utf-16-le")
    reply = client.post("/api/extract", data=body, content_type="text/html; charset=utf-16le").json
    assert reply["record"]["title"] == "The 5 Best Cafés"


@pytest.mark.parametrize(
    ("body", "outcome"), [("<title>About us</title>", "dropped_by_title"), ("", "skipped")]
)
def test_a_page_without_a_list_gets_a_reason(client, body, outcome):
    reply = client.post("/api/extract", data=body).json
    assert (reply["outcome"], reply["record"], bool(reply["reason"])) == (outcome, None, True)


@pytest.mark.parametrize(
    ("method", "url", "headers", "status"),
    [
        ("POST", "/api/extract", {"Origin": "https://other.example"}, 403),
        ("POST", "/api/extract", {"Origin": "null"}, 403),
        ("POST", "/api/extract", {"Sec-Fetch-Site": "same-site"}, 403),
        ("POST", "/api/extract", {"Host": "rebound.example"}, 400),
        ("POST", "/api/extract", {"Content-Type": "application/json"}, 415),
        ("POST", "/api/extract?url=laptops", {}, 400),
        ("GET", "/api/extract", {}, 405),
        ("GET", "/lists/unknown?format=jsonl", {}, 404),
        ("GET", "/merge?format=jsonl", {}, 400),
        ("GET", "/trend?q=a&as_of=soon&format=json", {}, 400),
        ("GET", "/merge?with=unknown", {"Accept": "application/json"}, 503),
    ],
)
def test_a_failure_is_json_where_json_was_asked_for(client, method, url, headers, status):
    response = client.open(url, method=method, headers=headers)
    assert (response.status_code, list(response.json)) == (status, ["error"])
