"""Crawls with Chromium. Each starts a browser, so one crawl serves several tests."""

import json
import os
import signal

import pytest

from tests.pipelines.pages import RANKED, TITLE, WALKS, article, entry, link
from tests.server import NAMES, Reply, Server, crawl, list_page

FERRIES = ["Wren Star", "Skerry Belle", "Gannet Maid", "Salt Queen", "Marl Swift"]
BARGES = ["Tarn Lass", "Hollin Pride", "Callow Rose", "Fenny Dawn", "Cinder Lady"]


def css(text, **options):
    return Reply(text, content_type="text/css", **options)


def script(text, **options):
    return Reply(text, content_type="text/javascript", **options)


def rivals(stylesheet):
    """Two lists that the markup cannot tell apart."""
    lists = "".join(
        f'<{tag} class="{name}">{"".join(entry(*pair) for pair in enumerate(boats, 1))}</{tag}>'
        for tag, name, boats in (("div", "first", FERRIES), ("section", "second", BARGES))
    )
    return article(lists, "5 Best Boats", head=f'<link rel="stylesheet" href="{stylesheet}">')


def larger(name):
    return css(f"h2 {{ font-size: 9px }} .{name} h2 {{ font-size: 44px }}")


def shell(code="", source=None, body="", title=TITLE):
    """A page whose list, if any, a script has to build."""
    tag = f'<script src="{source}"></script>' if source else f"<script>{code}</script>"
    return article(f'<div id="list">{body}</div>', title, after=tag)


def adding(entries, more=""):
    markup = "".join(entry(*pair) for pair in entries) + more
    return f'document.getElementById("list").insertAdjacentHTML("beforeend", {json.dumps(markup)});'


def loading_more(control, shown=4, step=4, before=""):
    """A page whose `control` adds further walks. Each press is told to the server."""
    parts = ["".join(entry(*pair) for pair in RANKED[at : at + step]) for at in range(shown, 12, step)]
    code = f"""const parts = {json.dumps(parts)};
        document.getElementById("more").onclick = () => fetch(location.pathname + "/pressed").then(() =>
            document.getElementById("list").insertAdjacentHTML("beforeend", parts.shift() ?? ""));"""
    body = "".join(entry(*pair) for pair in RANKED[:shown])
    return shell(code, body=body).replace("</article>", f"{before}{control}</article>")


def crawl_paths(folder, server, paths, **settings):
    seeds = ",".join(map(server.url, paths))
    result = crawl(folder, seeds=seeds, depth=0, settings={"TOPK_RENDER": "auto", **settings})
    return result, {record["url"].removeprefix(server.url("")): record for record in result.records}


def names(record):
    return [item["name"] for item in record["items"]]


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_a_size_set_only_in_a_linked_stylesheet_decides_a_close_call(tmp_path, chromium, method):
    routes = {
        "/first": rivals("/first.css"),
        "/second": rivals("/second.css"),
        "/again": rivals("/second.css"),
        "/first.css": larger("first"),
        "/second.css": larger("second"),
    }
    with Server(routes) as server:
        paths = ["/first", "/second", "/again"]
        _, records = crawl_paths(tmp_path, server, paths, TOPK_BROWSER=chromium, TOPK_METHOD=method)
    assert [names(records[path]) for path in paths] == [FERRIES, BARGES, BARGES]
    assert all(record["scores"]["rendered"] for record in records.values())
    assert sorted(server.paths) == sorted(routes), "each page and stylesheet is downloaded once"


@pytest.fixture(scope="module")
def scripted(tmp_path_factory, chromium):
    """One crawl of pages that need their scripts. `other` is a server that the crawl was not seeded with."""
    with Server({}, host="127.0.0.2") as other:
        away = other.url("/")
        on_view = f"""onload = () => new IntersectionObserver(([end], observer) => {{
            if (end.isIntersecting) {{ observer.disconnect(); {adding(RANKED[4:])} }}
        }}).observe(document.querySelector("footer"));"""
        ways_out = f"""
            fetch("{away}fetch"); navigator.sendBeacon("{away}beacon"); new Image().src = "{away}image";
            try {{ new WebSocket("{away.replace("http", "ws")}socket"); }} catch {{}}
            document.body.append(Object.assign(document.createElement("iframe"), {{src: "{away}frame"}}));
            open("{away}popup"); alert("Subscribe!"); setTimeout(() => location = "{away}page", 50);"""
        walks = "".join(entry(*pair) for pair in RANKED)
        decoy = """<button onclick="fetch('/decoy')">Show more photos</button>"""
        pages = {
            "/built": shell(source="/app.js"),
            "/scrolled": shell(on_view, body="".join(entry(*pair) for pair in RANKED[:4])).replace(
                "<footer>", '<footer style="margin-top: 9000px">'
            ),
            "/paged": shell(adding(RANKED[:6], link("/paged?page=2", "Next"))),
            "/forbidden": shell(source="/private/app.js"),
            "/restless": shell(adding(RANKED) + ways_out),
            "/shadow": shell(f'list.attachShadow({{mode: "open"}}).innerHTML = {json.dumps(walks)}'),
            "/button": loading_more('<button id="more">Load more</button>', before=decoy),
            "/last-two": loading_more('<a id="more" href="#">Show 2 more</a>', shown=10),
            "/submit": loading_more('<form><button id="more"><b class="more">Load more</b></button></form>'),
            "/link": loading_more('<a id="more" href="/shop"><span role="button">See all</span></a>'),
            "/plain": list_page(extra="<script>fetch('/ran')</script>"),
        }
        routes = {
            **pages,
            "/robots.txt": Reply("User-agent: *\nDisallow: /private/\n", content_type="text/plain"),
            **{f"{path}/pressed": "" for path in pages},
            "/app.js": script("fetch('/walks.txt').then(r => r.text()).then(eval);"),
            "/walks.txt": Reply(adding(RANKED), content_type="text/plain", delay=0.5),
            "/private/app.js": script(adding(RANKED)),
            "/paged?page=2": shell(adding(RANKED[6:], link("/paged", "Previous"))),
        }
        with Server(routes) as server:
            result, records = crawl_paths(
                tmp_path_factory.mktemp("scripted"),
                server,
                pages,
                TOPK_BROWSER=chromium,
                TOPK_RENDER_TIMEOUT=60,
            )
    return server, other, result, records


@pytest.mark.parametrize(
    "path", ["/built", "/scrolled", "/paged", "/restless", "/shadow", "/button", "/last-two"]
)
def test_a_list_that_scripts_build(scripted, path):
    *_, records = scripted
    record = records[path]
    assert (names(record), record["complete"], record["scores"]["rendered"]) == (WALKS, True, True)


def test_the_browser_gets_everything_through_the_downloader(scripted):
    server, other, result, records = scripted
    assert other.hits == []
    assert "/private/app.js" not in server.paths
    assert "/forbidden" not in records
    assert all(hit.headers["User-Agent"].startswith("topkcrawler") for hit in server.hits)
    assert "Traceback" not in result.log


def test_a_button_is_pressed_until_the_list_is_whole_and_never_a_submit_or_a_link(scripted):
    server, *_ = scripted
    presses = [server.paths.count(f"{path}/pressed") for path in ("/button", "/last-two", "/submit", "/link")]
    assert (presses, server.paths.count("/decoy")) == ([2, 1, 0, 0], 2)


def test_a_clear_list_is_not_rendered(scripted):
    server, _, _, records = scripted
    assert not records["/plain"]["scores"]["rendered"]
    assert "/ran" not in server.paths


def test_a_hanging_page_costs_only_its_own_rendering(tmp_path, chromium):
    pages = {
        "/spins": shell("while (true) {}"),
        "/spins-later": shell("onload = () => setTimeout(() => { while (true) {} })"),
        "/plain": list_page(),
    }
    with Server(pages) as server:
        result, records = crawl_paths(tmp_path, server, pages, TOPK_BROWSER=chromium, TOPK_RENDER_TIMEOUT=3)
    assert (result.status, list(records), result.stats["topk/render/failed"]) == (0, ["/plain"], 2)
    assert result.log.count("took more than 3 seconds") == 2
    assert "Traceback" not in result.log


def mortal(folder, chromium, victim):
    """A browser to name in TOPK_BROWSER, and a route that kills it or its driver."""
    wrapper, process_ids = folder / "browser.sh", folder / "ids"
    wrapper.write_text(f'#!/bin/sh\necho $$ $PPID > "{process_ids}"\nexec "{chromium}" "$@"\n')
    wrapper.chmod(0o755)

    def kill(hit):
        browser, driver = map(int, process_ids.read_text().split())
        os.kill(browser if victim == "browser" else driver, signal.SIGKILL)
        return script("")

    return wrapper, kill


@pytest.mark.parametrize(("victim", "as_on_windows"), [("browser", False), ("driver", True)])
def test_a_browser_that_dies_is_started_again(tmp_path, chromium, victim, as_on_windows):
    browser, kill = mortal(tmp_path, chromium, victim)
    # The second page is linked from the first, so it is rendered only after the death.
    routes = {
        "/": shell("setTimeout(() => fetch('/kill'))", body=link("/built", "12 best walks")),
        "/kill": [kill, script("")],
        "/built": loading_more('<button id="more">Load more</button>', shown=8),
        "/built/pressed": "",
    }
    with Server(routes) as server:
        settings = {
            "TOPK_RENDER": "always",
            "TOPK_BROWSER": browser,
            "_PLAYWRIGHT_THREADED_LOOP": as_on_windows,
        }
        result = crawl(tmp_path, seeds=server.url("/"), depth=1, settings=settings)
    assert (result.status, result.names) == (0, [WALKS])
    assert result.stats["playwright/browser_count"] == 2
    assert "Traceback" not in result.log


def test_a_page_whose_rendering_was_lost_has_failed_and_a_job_tries_it_again(tmp_path, chromium):
    browser, kill = mortal(tmp_path, chromium, "browser")
    routes = {
        "/": shell("fetch('/list').then(r => r.text()).then(eval)"),
        "/list": [kill, script(adding(RANKED))],
    }
    settings = {"TOPK_BROWSER": browser, "TOPK_REPORT": "report.jsonl", "JOBDIR": "job"}
    with Server(routes) as server:
        runs = [crawl_paths(tmp_path, server, ["/"], **settings)[0] for _ in range(2)]
    told = [(run.status, run.report[server.url()]["outcome"], run.names) for run in runs]
    assert told == [(1, "failed", []), (0, "extracted", [WALKS])]


def test_always_renders_before_the_gate_and_waits_politely(tmp_path, chromium):
    """The three waits for the site's delay together are longer than the time allowed."""
    chain = "fetch('/1').then(() => fetch('/2')).then(() => fetch('/3')).then(() => { %s })"
    retitle = f'document.title = document.querySelector("h1").textContent = "{TITLE}";'
    routes = {"/": shell(chain % (retitle + adding(RANKED)), title="Loading"), "/1": "", "/2": "", "/3": ""}
    with Server(routes) as server:
        settings = {"TOPK_RENDER_TIMEOUT": 8, "DOWNLOAD_DELAY": 3, "DOWNLOAD_DELAY_JITTER": 0}
        _, records = crawl_paths(
            tmp_path, server, ["/"], TOPK_RENDER="always", TOPK_BROWSER=chromium, **settings
        )
    assert (records["/"]["title"], names(records["/"])) == (TITLE, WALKS)
    assert server.hits[-1].time - server.hits[-4].time > 8


def test_a_saved_page_is_rendered_from_its_folder_alone(tmp_path, chromium):
    folder = tmp_path / "saved pages"
    (folder / "page_files").mkdir(parents=True)
    with Server({"/app.js": script(adding(RANKED))}) as server:
        files = {
            "boats.html": rivals("page_files/css"),
            "page_files/css": larger("second").body,
            "built.html": shell(source="page_files/app.js.download"),
            "page_files/app.js.download": adding(RANKED),
            "online.html": shell(source=server.url("/app.js")),
            "outside.html": shell(source="../app.js"),
            "../app.js": adding(RANKED),
        }
        for name, text in files.items():
            (folder / name).write_text(text)
        result = crawl(tmp_path, seeds=folder, settings={"TOPK_RENDER": "auto", "TOPK_BROWSER": chromium})
    assert {r["url"].rpartition("/")[2]: names(r) for r in result.records} == {
        "boats.html": BARGES,
        "built.html": WALKS,
    }
    assert server.hits == []


@pytest.mark.parametrize("mode", ["auto", "always"])
def test_without_a_browser_the_crawl_says_so_once_and_goes_on(tmp_path, mode):
    pages = {"/one": shell(adding(RANKED)), "/two": shell(adding(RANKED)), "/plain": list_page()}
    with Server(pages) as server:
        result, records = crawl_paths(
            tmp_path, server, pages, TOPK_RENDER=mode, TOPK_BROWSER=tmp_path / "none"
        )
    assert (result.status, result.names) == (0, [NAMES])
    assert not records["/plain"]["scores"]["rendered"]
    assert result.log.count("estimated from the markup") == 1
    assert "Traceback" not in result.log


def test_a_crawl_that_needs_no_browser_starts_none(tmp_path):
    with Server({"/plain": list_page()}) as server:
        result, _ = crawl_paths(tmp_path, server, ["/plain"])
    assert result.names == [NAMES]
    assert "playwright" not in result.log
