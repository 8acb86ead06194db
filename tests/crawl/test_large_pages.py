"""Work on a large page must leave the reactor free for the other downloads."""

import asyncio
import threading

from tests.server import NAMES, Server, crawl, hub, list_page
from topkcrawler.crawl.shared import LARGE_BYTES, PageThread
from topkcrawler.page.document import Page

SPIDER = """
import threading
from topkcrawler.crawl.site import SiteSpider
from topkcrawler.page import document

parse = document.parse
def noting_parse(body):
    print(len(body) > 2**20, threading.current_thread() is threading.main_thread())
    return parse(body)
document.parse = noting_parse

class Large(SiteSpider):
    name, depth = "large", 1
"""


def test_no_large_page_is_parsed_on_the_reactors_thread(tmp_path):
    padding = f"<!--{'x' * LARGE_BYTES}-->"
    routes = {
        "/": hub("/list", "/last") + padding,
        "/list": list_page(extra=padding),
        "/last": hub() + padding,
    }
    (tmp_path / "large.py").write_text(SPIDER)
    with Server(routes) as server:
        result = crawl(tmp_path, spider="large.py", seeds=server.url())
    assert result.names == [NAMES]
    assert set(result.output.splitlines()) == {"True False"}


def test_a_small_page_waits_for_a_large_one_and_stays_on_the_reactors_thread():
    threads = []

    async def read_both():
        thread, pages = PageThread(), [Page("<p>" + "x" * size) for size in (LARGE_BYTES, 1)]
        work = (thread.run([page], lambda: threads.append(threading.current_thread())) for page in pages)
        await asyncio.gather(*work)

    asyncio.run(read_both())
    assert [thread is threading.current_thread() for thread in threads] == [False, True]
