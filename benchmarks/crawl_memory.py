"""Peak memory of a 20,000-page crawl, beside a 2,000-page one: `python -m benchmarks.crawl_memory`."""

from benchmarks.corpus import corpus_parser
from benchmarks.crawling import RealPages, RealSite, crawl_site
from tests.server import Server


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--pages", type=int, default=2000, help="the size of the smaller crawl")
    args = parser.parse_args()
    pages, peaks = RealPages(args.corpus), []
    for size in (args.pages, 10 * args.pages):
        with Server(RealSite(pages, size)) as server:
            run = crawl_site(server.url())
        peaks.append(run.peak_mb)
        fetched, lists = run.stats["topk/fetched"], run.stats["topk/extracted"]
        print(f"{fetched:7,} pages, {lists:5,} lists: {run.peak_mb:.0f} MB")
    print(f"ratio {peaks[1] / peaks[0]:.2f} (target: at most 1.5)")


if __name__ == "__main__":
    main()
