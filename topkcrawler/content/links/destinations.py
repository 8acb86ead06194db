"""Where a link leads and whether it earns a commission, as far as its address tells. Nothing is requested."""

import re
import tomllib
from importlib import resources
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from topkcrawler.page.addresses import (
    is_web_url,
    original_url,
    site_of,
    without_credentials,
    without_tracking,
)

_FORMS = tomllib.loads((resources.files("topkcrawler.knowledge") / "affiliate_links.toml").read_text("utf-8"))
_SHOPS = [(re.compile(shop["host"]), shop) for shop in _FORMS["shops"]]
_NETWORK_HOSTS = tuple(f".{host}" for host in _FORMS["network_hosts"])
_NETWORK_PATH, _CLOAKED_PATH, _AFFILIATE_PARAMETER, _COMPANION_PARAMETER = (
    re.compile("|".join(_FORMS[f"{name}_patterns"]))
    for name in ("network", "cloaked", "affiliate", "companion")
)
_TARGET_IN_A_PATH = re.compile(r"[/:](https?(?:://|%3A%2F%2F).+)", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}(?:/|$)", re.IGNORECASE)
_MOST_HOPS = 4


def unwrap_affiliate_url(url: str, page_url: str | None) -> tuple[bool, str | None]:
    """Whether an address is an affiliate's, and where it leads. That is None for a redirect that hides it."""
    if not url.startswith(("http:", "https:")):  # a saved page's link to another file
        return False, url
    is_affiliate = False
    url = copied if (copied := original_url(url)) is not url and is_web_url(copied) else url
    for _ in range(_MOST_HOPS):
        parts = urlsplit(url)
        host, path = (parts.hostname or "").removeprefix("www."), f"{parts.path}?{parts.query[:4000]}"
        # Decoding all values would take most of the time here.
        pairs = (pair.partition("=") for pair in parts.query[:4000].split("&") if pair)
        query = [(name.lower(), value) for name, _, value in pairs]
        shop: dict[str, Any] = next((shop for hosts, shop in _SHOPS if hosts.search(host)), {})
        is_network = f".{host}".endswith(_NETWORK_HOSTS) or bool(_NETWORK_PATH.match(path))
        is_cloaked = _CLOAKED_PATH.search(parts.path) and site_of(url) == site_of(
            original_url(page_url or "")
        )
        is_marked = (shop and re.search(shop["mark"], path)) or any(_marks_an_affiliate(*x) for x in query)
        is_affiliate |= bool(is_network or is_cloaked or is_marked)
        if (target := _target(parts, query, is_network)) is None:
            is_opaque = is_network or is_cloaked or host in _FORMS["shortener_hosts"]
            return is_affiliate, None if is_opaque else _untracked(url, shop)
        url = target
    return is_affiliate, None


def _marks_an_affiliate(name: str, value: str) -> bool:
    is_campaign = name[:4] == "utm_" and value[:8].lower() == "affiliat"
    return is_campaign or bool(_AFFILIATE_PARAMETER.fullmatch(name))


def _target(parts: SplitResult, query: list[tuple[str, str]], is_network: bool) -> str | None:
    """The address within an address."""
    targets = [unquote(value) for name, value in query if name in _FORMS["target_parameters"]]
    if inner := _TARGET_IN_A_PATH.search(parts.path):
        targets.append(f"{inner[1]}?{parts.query}" if "://" in inner[1] and parts.query else inner[1])
    for target in targets:
        target = unquote(target) if target[:8].lower().startswith(("http%3a", "https%3a")) else target
        if is_network and _BARE_HOST.match(target):
            target = f"https://{target}"
        if is_web_url(target) and target.isprintable():
            return without_credentials(target)
    return None


def _untracked(url: str, shop: dict[str, Any]) -> str:
    address, _, query = without_tracking(url).partition("?")
    kept = [
        pair
        for pair in query.split("&")
        if (name := pair.partition("=")[0].lower())
        and not (_AFFILIATE_PARAMETER.fullmatch(name) or _COMPANION_PARAMETER.fullmatch(name))
        and name not in shop.get("parameters", ())
    ]
    if "tracking" in shop:
        address = re.sub(shop["tracking"], shop.get("replacement", ""), address)
    return f"{address}?{'&'.join(kept)}" if kept else address
