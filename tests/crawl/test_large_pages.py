"""Work on a large page must leave the reactor free for the other downloads."""

from tests.server import NAMES, Server, crawl, hub, list_page
from topkcrawler.crawl.shared import LARGE_BYTES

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
