import gzip
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawler.crawl.downloads.compression import decode, zstd
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.errors import LimitError
from topkcrawler.middlewares.cutoff import CutOffPages

PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstd.compress}
LIMIT = 1024 * 1024

encodings = st.sampled_from(list(PACKERS))
bodies = st.builds(bytes.__mul__, st.binary(min_size=1, max_size=200), st.integers(1, 200))


@given(bodies, st.lists(encodings, max_size=2))
def test_a_whole_body_comes_back_as_it_was(body, applied):
    packed = body
    for encoding in applied:
        packed = PACKERS[encoding](packed)
    assert decode(packed, ", ".join(applied), LIMIT) == (body, True)


@given(bodies, encodings, st.data())
def test_a_body_that_is_cut_anywhere_gives_its_start_and_is_not_whole(body, encoding, data):
    packed = PACKERS[encoding](body)
    start, whole = decode(packed[: data.draw(st.integers(1, len(packed) - 1))], encoding, LIMIT)
    assert (body.startswith(start), whole) == (True, False)


@given(bodies, encodings)
def test_the_limit_is_exact(body, encoding):
    packed = PACKERS[encoding](body)
    assert decode(packed, encoding, len(body)).whole
    with pytest.raises(LimitError):
        decode(packed, encoding, len(body) - 1)


@pytest.mark.parametrize(("encoding", "left"), [("gzip", None), ("compress", b"compress")])
def test_a_body_that_was_checked_is_not_left_for_scrapy_to_decompress(encoding, left):
    body = PACKERS.get(encoding, bytes)(b"<html></html>")
    response = Response("https://a.example/", body=body, headers={"Content-Encoding": encoding})
    passed = CutOffPages(Crawler(ListSpider)).process_response(Request(response.url), response)
    assert (passed.body, passed.headers.get("Content-Encoding")) == (b"<html></html>", left)
