"""Runs the PySpark job of docs/scale.md in local mode, beside one process: `python -m benchmarks.spark`.

It needs Java, and PySpark in this environment or in the one that --pyspark names. It fails unless both give
the same records.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.cores import crawl, read_records, write_sources
from benchmarks.corpus import corpus_parser
from benchmarks.crawling import RealPages
from tests.server import ROOT

_FILES = 4


class _EveryNth(RealPages):
    """Each file gets pages of its own, since the job does not look for repeats between files."""

    def __init__(self, pages: RealPages, part: int) -> None:
        self.lists, self.others = pages.lists[part::_FILES], pages.others[part::_FILES]


def documented_job() -> str:
    [job] = re.findall(
        r"```python\n(# lists_job\.py\n.*?)```", (ROOT / "docs/scale.md").read_text("utf-8"), re.S
    )
    return str(job)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--pages", type=int, default=4000)
    parser.add_argument("--pyspark", type=Path, default=sys.prefix, help="a virtual environment with PySpark")
    args = parser.parse_args()
    if not (submit := args.pyspark / "bin/spark-submit").exists():
        raise SystemExit(f"There is no {submit}. Install pyspark there, or name another environment.")
    [home] = args.pyspark.glob("lib/*/site-packages/pyspark")
    pages = RealPages(args.corpus)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (warcs := folder / "warcs").mkdir()
        for part in range(_FILES):
            (scratch := folder / str(part)).mkdir()
            made = write_sources(_EveryNth(pages, part), args.pages // _FILES, scratch, f"site{part}.invalid")
            made["WARC"].rename(warcs / f"{part}.warc.gz")
        (folder / "lists_job.py").write_text(documented_job())
        (folder / "warc.paths").write_text("".join(f"{path}\n" for path in sorted(warcs.iterdir())))
        one, wanted = crawl(warcs, 1)
        environment = {
            "SPARK_HOME": str(home),
            "PYSPARK_PYTHON": sys.executable,
            "SPARK_LOCAL_IP": "127.0.0.1",
        }
        began = time.monotonic()
        job = subprocess.run(
            [
                submit,
                "--master",
                "local[*]",
                "--conf",
                "spark.ui.enabled=false",
                "lists_job.py",
                "warc.paths",
                "out",
            ],
            cwd=folder,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        seconds = time.monotonic() - began
        if job.returncode:
            raise SystemExit(f"The job failed:\n{job.stdout}{job.stderr}")
        found = read_records(*(folder / "out").glob("part-*"))
    if found != wanted:
        raise SystemExit(f"{len(set(found) ^ set(wanted))} of {len(wanted)} records are in one run alone.")
    print(
        f"{one.stats['topk/fetched']:,} pages in {_FILES} WARC files, the same {len(found):,} records: "
        f"one process {one.seconds:.1f} s, Spark {seconds:.1f} s with its start-up, "
        f"ratio {seconds / one.seconds:.2f}"
    )


if __name__ == "__main__":
    main()
