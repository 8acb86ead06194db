"""The keys that the crawl puts into a request's `meta`."""

from collections.abc import Mapping
from typing import Any

from scrapy import Request


class Meta:
    """Stored jobs hold these keys, so a released one keeps its name and meaning. Values are plain."""

    # A linked page
    DEPTH = "topk_depth"
    """How many links lie between it and a seed. A seed has no such key."""
    SITE = "topk_site"
    """The site whose budget it counts against, and which its redirects may not leave."""
    ANY_SITE = "topk_any_site"
    """True for an entry of a sitemap or feed that the user seeded, whose redirects may leave the site."""
    FAMILY = "topk_family"
    """The calendar, search or pagination that it is part of, which may be a trap."""

    # A seed, and all that it leads to
    SEED_HOST = "topk_seed_host"
    """The seed's host, which may be a private one. None where the seed is not the user's own."""
    PROXY = "topk_proxy"
    """The `proxy` that the seed was scheduled with, as it was before Scrapy took its login out."""
    BARE = "topk_bare"
    """True for a seed given without a scheme, which is tried over http if https is refused."""
    ASKED_FOR = "topk_asked_for"
    """For `refresh` and web search, the address that was given, whatever it redirects to."""

    # A sitemap or feed
    SITEMAP = "topk_sitemap"
    """The site whose entries are taken from it, or None for those of any site."""
    GUESSED = "topk_guessed"
    """True for a sitemap that nothing names, so that it is no failure if there is none."""
    NESTING = "topk_nesting"
    """How many sitemap indexes led to it, plus one."""

    # A saved page
    SAVED = "topk_saved"
    """True for a page that is read from a file, and causes no network request."""
    ARCHIVE = "topk_archive"
    """The path of the file that may hold its further pages, styles and scripts."""
    TARGET = "topk_target"
    """The address that it was captured from. The request's own names its place in the file."""
    FETCHED_AT = "topk_fetched_at"
    """When it was captured."""
    BATCH = "topk_batch"
    """For a request that stands for several saved pages, the files that a worker process is to read."""

    # Any request
    REFERRER = "topk_referrer"
    """The page that asked for it as a further page, a stylesheet or a script."""
    PASS_GATE = "topk_pass_gate"
    """True if the title gate is to let its response by."""
    READ_BYTES = "topk_read_bytes"
    """How much of the body is wanted, where that is only its start."""
    CRAWL_DELAY = "topk_crawl_delay"
    """The seconds that its server's robots.txt asks for between requests."""


def is_seed(request: Request) -> bool:
    return Meta.DEPTH not in request.meta


def inherited_proxy(source: Request | None) -> dict[str, str | None]:
    """The meta by which a request takes the same way out as the one that led to it."""
    return {Meta.PROXY: source.meta[Meta.PROXY]} if source and Meta.PROXY in source.meta else {}


def is_first_try(request: Request) -> bool:
    """Whether it is neither a redirect nor a retry."""
    return "redirect_urls" not in request.meta and "retry_times" not in request.meta


def is_temporary_redirect(meta: Mapping[str, Any]) -> bool:
    """Whether the site calls any of the redirects that led to a request temporary."""
    return any(status in (302, 303, 307) for status in meta.get("redirect_reasons", ()))
