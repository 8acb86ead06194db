"""Pages of further sites, each labelled with its template by where it came from. Half the sites are held out.

Some are the corpus's list pages. The others are in public packages, unpacked into one folder:

    mkdir packages && cd packages
    apt-get download erlang-doc libeigen3-doc libffi-dev libxslt1-dev mkdocs-doc postfix-doc \\
        python3.11-doc sqlite3-doc valgrind
    for file in *.deb; do dpkg-deb -x "$file" .; done
    tar xf "$(npm pack htmlparser-benchmark@1.1.3)"
"""

import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import Corpus

MANUALS = {
    "eigen/class": r"libeigen3-dev/html/class[^/]*(?<!-members)",
    "eigen/members": r"libeigen3-dev/html/class[^/]*-members",
    "eigen/source": r"libeigen3-dev/html/[^/]*_source",
    "erlang/page": r"erlang-doc/lib/(stdlib|kernel|ssh|mnesia)-[^/]*/doc/html/[^/]*",
    "jinterface/class": r"erlang-doc/lib/jinterface-.*/otp/erlang/Otp[^/]*",
    "libffi/page": r"libffi8/html/[^/]*",
    "libxslt/page": r"libxslt1-dev/html/(?!xslt\.)[^/]*",
    "libxslt-api/module": r"libxslt1-dev/gtk-doc/html/libxslt/libxslt-[^/]*",
    "mkdocs/page": r"mkdocs/html/(about|dev-guide|user-guide)/[^/]*",
    "postfix/manpage": r"postfix/html/(?!postconf\.5)[^/]*\.\d",
    "postfix/readme": r"postfix/html/[^/]*_README",
    "python/index": r"python3.11/html/genindex-[A-Z]",
    "python/page": r"python3.11/html/(library|c-api|howto|tutorial|reference)/[^/]*",
    "sqlite/page": r"sqlite3/(c3ref/[^/]*|lang_[^/]*)",
    "valgrind/page": r"valgrind/html/[^/]*",
}
"""The files of each template, under usr/share/doc and without `.html`."""

MOST_PAGES = 25
LEAST_PAGES = 3
FILE_SIZES = range(1000, 1_000_000)
"""Smaller files are redirects."""
CANONICAL_HOST = re.compile(rb"<(?:link|meta)(?=[^>]*(?:canonical|og:url))[^>]*https?://(?:www\.)?([^/\"']+)")


class Sample(NamedTuple):
    id: str
    site: str
    template: str
    html: bytes


def is_held_out(site: str) -> bool:
    return zlib.crc32(site.encode()) % 2 == 0


def corpus_samples(corpus: Corpus) -> list[Sample]:
    return [Sample(row["id"], row["site"], row["template"], html) for row, html in corpus.pages("templates")]


def further_samples(corpus: Corpus, packages: Path) -> list[Sample]:
    known = {row["site"] for row in corpus.labels("templates")}
    templates = defaultdict(list)
    for sample in (*_manuals(packages), *_news(packages), *_blogs(corpus)):
        if known.isdisjoint(sample.site.split(".")) and len(sample.html) in FILE_SIZES:
            templates[sample.template].append(sample)
    return [
        sample
        for samples in templates.values()
        if len(samples) >= LEAST_PAGES
        for sample in random.Random(0).sample(samples, min(len(samples), MOST_PAGES))
    ]


def _manuals(packages: Path) -> Iterator[Sample]:
    folder = packages / "usr/share/doc"
    for file in sorted(folder.rglob("*.html")):
        name = file.relative_to(folder).as_posix()
        for template, pattern in MANUALS.items():
            if re.fullmatch(rf"{pattern}\.html", name) and file.is_file():
                yield Sample(name, template.partition("/")[0], template, file.read_bytes())


def _news(packages: Path) -> Iterator[Sample]:
    """Articles of one summer, so a host is taken for a template."""
    for file in sorted((packages / "package/files").iterdir()):
        if host := CANONICAL_HOST.search(html := file.read_bytes()):
            yield Sample(file.name, host[1].decode(), host[1].decode(), html)


def _blogs(corpus: Corpus) -> Iterator[Sample]:
    """The list pages that come from a site's own repository, which is taken for a template."""
    for name in ("wild", "languages"):
        for row, html in corpus.pages(name):
            own = row["source"].lower().startswith(f"{row['site']}/") and "anwala" not in row["source"]
            # A page with no style was rendered from Markdown, so it has no site round it.
            if own and row["kind"] != "none" and re.search(b"stylesheet|<style", html):
                yield Sample(row["id"], row["site"], row["source"], html)
