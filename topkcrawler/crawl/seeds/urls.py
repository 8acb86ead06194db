"""Tells a URL or a bare domain from other text."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from w3lib.url import safe_url_string

from topkcrawler.crawl.downloads.hosts import is_loopback, numeric_address
from topkcrawler.page.addresses import site_of, without_credentials, without_tracking

_SCHEME = re.compile(r"https?://", re.IGNORECASE)
_HOST_NAME = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63})*\.?")
# Names that never appear in the public suffix list.
_PRIVATE_SUFFIXES = (".test", ".example", ".invalid", ".local", ".internal", ".lan")


@dataclass(frozen=True, slots=True)
class UrlSeed:
    url: str
    """Without user name and password."""
    bare: bool = False
    """Whether the scheme is a guess."""
    login: tuple[str, str] | None = field(default=None, repr=False)
    trusted: bool = True
    """Whether the user named it, so that its host may be a private one."""


def url_seed(text: str) -> UrlSeed | None:
    """The seed that the text spells, if it is an http(s) URL or a domain with or without a path."""
    text = text.strip()
    bare = not _SCHEME.match(text)
    if bare and (" " in text or not text):
        return None
    try:
        parts = urlsplit(f"//{text}" if bare else text)
        host, port = parts.hostname or "", parts.port
        if not (numeric_address(host) or _HOST_NAME.fullmatch(host)):
            return None
        if bare and (parts.username is not None or not _is_domain(host.rstrip("."))):
            return None
        plain = port not in (None, 443) or (port is None and is_loopback(host))
        scheme = parts.scheme or ("http" if plain else "https")
        whole = parts._replace(scheme=scheme, path=parts.path or "/").geturl()
        url = safe_url_string(without_tracking(without_credentials(whole)))
    except ValueError:
        return None
    login = (unquote(parts.username or ""), unquote(parts.password or "")) if "@" in parts.netloc else None
    return UrlSeed(url, bare, login)


def _is_domain(host: str) -> bool:
    """Whether a host without a scheme is one, and not a file's name such as seeds.txt."""
    if numeric_address(host) or is_loopback(host) or host.endswith(_PRIVATE_SUFFIXES):
        return True
    return "." in host and site_of(f"http://a.b.{host}") != f"a.b.{host}"
