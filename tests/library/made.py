"""Made-up lists, and stand-ins for the search services."""

import json
import sqlite3
from contextlib import closing
from functools import cache
from urllib.parse import parse_qs, urlsplit

from tests.server import Reply
from topkcrawler.items import ListItem, TopKList, When
from topkcrawler.library.search.query_reader import QueryReader
from topkcrawler.page.addresses import record_id

JANUARY, FEBRUARY, MARCH = (f"2026-0{month}-05T09:30:00Z" for month in (1, 2, 3))


def made(site, names, title="The Best CRMs", concept="CRMs", path="list", text=None, **fields):
    """A list of `names`, split at commas. `text` is each item's description, with {} for its name."""
    url = f"https://{site}/{path}"
    items = [
        ListItem(rank=rank, name=name, description=text and text.format(name))
        for rank, name in enumerate(names.split(", "), 1)
    ]
    given = {"id": record_id(url), "url": url, "canonical_url": url, "site": site, "fetched_at": JANUARY}
    return TopKList(title=title, concept=concept, items=items, **given | fields)


def year(number):
    return When(str(number), "during", f"{number}-01-01", f"{number}-12-31")


TIMES = {
    "checks": "started_at ended_at",
    "spans": "since until last_seen",
    "lists": "gone_at",
    **dict.fromkeys(
        ["sightings", "absences", "corrections", "kept_pages", "unconfirmed_absences"], "seen_at"
    ),
}


def pass_days(path, days):
    """Move all that a library knows into the past, so that the next crawl comes that many days later."""
    earlier = f"strftime('%Y-%m-%dT%H:%M:%SZ', {{}}, '-{days} days')".format
    with closing(sqlite3.connect(path)) as connection, connection:
        for table, columns in TIMES.items():
            connection.execute(
                f"UPDATE {table} SET " + ", ".join(f"{name} = {earlier(name)}" for name in columns.split())
            )
        fetched_at = earlier("json_extract(record, '$.fetched_at')")
        connection.execute(f"UPDATE versions SET record = json_set(record, '$.fetched_at', {fetched_at})")


def write_feed(path, records):
    path.write_text("".join(json.dumps(record.to_dict()) + "\n" for record in records), encoding="utf-8")
    return path


@cache
def reader():
    return QueryReader()


def query(text):
    return reader().read(text)


def json_reply(value, **options):
    return Reply(json.dumps(value), content_type="application/json", **options)


def parameters(hit):
    return {name: values[0] for name, values in parse_qs(urlsplit(hit.path).query).items()}


def searxng(*pages):
    """A route that answers as SearXNG does, with pages of (url, title) pairs."""

    def answer(hit):
        asked = parameters(hit)
        assert asked["format"] == "json"
        page = [*pages, []][min(int(asked["pageno"]) - 1, len(pages))]
        return json_reply({"results": [{"url": url, "title": title} for url, title in page]})

    return answer


def brave(key, *pages):
    """A route that answers as Brave does."""

    def answer(hit):
        if hit.headers["X-Subscription-Token"] != key:
            return json_reply({"error": "SUBSCRIPTION_TOKEN_INVALID"}, status=422)
        page = int(parameters(hit)["offset"])
        results = [{"url": url, "title": title} for url, title in pages[page]]
        more = page + 1 < len(pages)
        return json_reply({"query": {"more_results_available": more}, "web": {"results": results}})

    return answer
