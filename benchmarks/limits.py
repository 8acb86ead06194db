"""Input past each limit, crawled under a 1 GB cap on address space: `python -m benchmarks.limits`.

Each case stands beside one good page, which must still be extracted.
"""

import gzip
import itertools
import resource
import tempfile
from pathlib import Path

import brotli

from benchmarks.crawling import start
from tests.crawl.archives import record
from tests.server import Reply, Server, hub, list_page

CAP = 2**30
MEGABYTE = b" " * 2**20
AT_ONCE = 8


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))


def brotli_bomb() -> bytes:
    packer = brotli.Compressor(quality=1)
    return b"".join(packer.process(MEGABYTE) for _ in range(2048)) + packer.finish()


def slide(number: int) -> str:
    following = f'<a rel="next" href="/slides/{number + 1}">Next</a>'
    item = f"<h2>{number}. Laptop {number}</h2><p>It is light, well made and fairly priced.</p>"
    return f"<title>The 150 Best Laptops</title><main><h1>The 150 Best Laptops</h1>{item}{following}</main>"


def main() -> None:
    bomb = gzip.compress(MEGABYTE) * 2048
    huge_header = record("https://a.invalid/", "").replace(b"Content-Length: ", b"Content-Length: 99999999")
    files = {
        "large.html": list_page().encode() + MEGABYTE * 64,
        "bomb.html.gz": bomb,
        "bomb.warc": record("https://a.invalid/", bomb, headers="Content-Encoding: gzip\r\n"),
        "large.warc.gz": gzip.compress(huge_header + MEGABYTE * 256, 1),
        "deep.html": list_page(extra="<div>" * 1_000_000).encode(),
        "items.html": list_page("Top 6000 Laptops", [f"Laptop {n}" for n in range(6000)]).encode(),
    }
    replies = {
        "gzip": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "brotli": Reply(brotli_bomb(), headers={"Content-Encoding": "br"}),
        "endless": Reply(itertools.repeat(MEGABYTE)),
        "sitemap.xml.gz": Reply(bomb, content_type="application/gzip"),
    }
    routes = {f"/{name}": reply for name, reply in replies.items()}
    routes |= {f"/slides/{number}": slide(number) for number in range(1, 151)}
    routes["/links"] = hub(*(f"/none/{number}" for number in range(300_000)))
    failures = 0
    with tempfile.TemporaryDirectory() as name, Server(routes) as server:
        folder = Path(name)
        for file, content in {**files, "good.html": list_page().encode()}.items():
            (folder / file).write_bytes(content)
        cases = {"(the good page alone)": ""} | {file: str(folder / file) for file in files}
        cases |= {
            f"{name} x {AT_ONCE}": ",".join(server.url(f"/{name}?id={n}") for n in range(AT_ONCE))
            for name in replies
        }
        cases |= {"150 pages": server.url("/slides/1"), "300,000 links": server.url("/links")}
        for case, seeds in cases.items():
            depth = int(case.endswith("links"))
            flags = [f"-aseeds={folder / 'good.html'},{seeds}", f"-adepth={depth}", "-amax_pages=10"]
            run = start("crawl", "seeds", *flags, before=cap_memory)()
            counted = {
                key: n for key, n in run.stats.items() if key.startswith(("topk/skipped/", "topk/limit/"))
            }
            survived = not run.status and run.stats.get("topk/extracted") and "Traceback" not in run.log
            verdict = counted if survived and (counted or not seeds) else f"FAILED\n{run.log}"
            failures += isinstance(verdict, str)
            print(f"{case:22}{run.cpu_seconds:5.1f} CPU s{run.peak_mb:5.0f} MB  {verdict}")
    raise SystemExit(failures > 0)


if __name__ == "__main__":
    main()
