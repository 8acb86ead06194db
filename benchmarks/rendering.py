"""A loopback crawl of real pages with TOPK_RENDER=auto, beside the same crawl with `never`.

python -m benchmarks.rendering

The corpus holds no stylesheets or script files, so each request for one is answered with 404.
"""

import json
from statistics import median

from scrapy import Request
from scrapy.http import Response

from benchmarks.corpus import corpus_parser
from benchmarks.crawling import RealPages, RealSite, Run, crawl_site
from tests.server import Server
from topkcrawler import settings


class OnlyLoopback:
    """A downloader middleware that stands in for the other hosts that the pages name."""

    def process_request(self, request: Request) -> Response | None:
        server = "/".join(request.meta.get("topk_referrer", request.url).split("/")[:3])
        return None if request.url.startswith(f"{server}/") else Response(request.url, status=404)


def show(mode: str, runs: list[Run]) -> float:
    seconds, stats = median(run.seconds for run in runs), runs[0].stats
    sizes, scripts, failed = (stats.get(f"topk/render/{name}", 0) for name in ("sizes", "scripts", "failed"))
    print(
        f"{mode:6} {seconds:5.1f} s, {stats['topk/fetched']:,} pages, {stats['topk/extracted']:,} lists; "
        f"rendered for font sizes {sizes}, for scripts {scripts}, failed {failed}"
    )
    return seconds


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    middlewares = json.dumps({**settings.DOWNLOADER_MIDDLEWARES, "benchmarks.rendering.OnlyLoopback": 1})
    runs: dict[str, list[Run]] = {"never": [], "auto": []}
    with Server(RealSite(RealPages(args.corpus), args.pages)) as server:
        for _ in range(args.rounds):
            for mode, done in runs.items():
                done.append(crawl_site(server.url(), TOPK_RENDER=mode, DOWNLOADER_MIDDLEWARES=middlewares))
    if "No browser" in runs["auto"][0].log:
        raise SystemExit("There is no browser to measure. Install Chromium.")
    never, auto = (show(mode, done) for mode, done in runs.items())
    never_cpu, auto_cpu = (median(run.cpu_seconds for run in done) for done in runs.values())
    print(f"ratio  {auto / never:.2f}, {auto_cpu / never_cpu:.2f} by CPU time (target: at most 1.5)")


if __name__ == "__main__":
    main()
