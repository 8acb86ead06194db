"""Time and memory of `topkcrawler templates` on 1,000 and on 10,000 pages.

python -m benchmarks.templates_scale --shared ../shared

The pages are the corpus's, each time with a third of their longer texts changed, so that they are no copies.
"""

import gzip
import os
import random
import re
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.corpus import corpus_parser

LONGER_TEXT = re.compile(rb">(?=[A-Z][a-z ,]{25})")


def write_pages(originals, folder, count):
    chance = random.Random(0)

    def changed(_):
        return b">" + bytes(chance.choices(b"abcdefghij", k=8)) + b" " if chance.random() < 1 / 3 else b">"

    for number, original in enumerate(islice(cycle(originals), count)):
        (folder / f"{number}.html.gz").write_bytes(gzip.compress(LONGER_TEXT.sub(changed, original), 1))


def measure(folder):
    """CPU seconds, peak megabytes and the first line of the output."""
    command = [sys.executable, "-c", "from topkcrawler.cli import main; main()", "templates", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The command failed on {folder}.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.partition("\n")[0]


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("--pages", type=int, default=10_000)
    options = parser.parse_args()
    originals = [html for _, html in options.corpus.pages("templates")]
    times, clusters = [], []
    for count in (options.pages // 10, options.pages):
        with tempfile.TemporaryDirectory() as folder:
            write_pages(originals, Path(folder), count)
            seconds, megabytes, summary = measure(folder)
        times.append(seconds)
        clusters.append(int(re.search(r"in ([\d,]+) cluster", summary)[1].replace(",", "")))
        print(f"{seconds:6.1f} s of CPU, {megabytes:5.0f} MB: {summary}", flush=True)
    print(f"Ten times the pages take {times[1] / times[0]:.1f} times the time,", end=" ")
    print(f"and give {clusters[1] / clusters[0]:.2f} times the clusters.")


if __name__ == "__main__":
    main()
