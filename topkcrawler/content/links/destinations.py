"""Where a link leads and whether it earns a commission, as far as its address tells. Nothing is requested."""

import re
import tomllib
from functools import lru_cache
from importlib import resources
from typing import Any
from urllib.parse import unquote

from topkcrawler.content.links.hrefs import page_of, web_address
from topkcrawler.page.addresses import is_web_url, original_url, site_of, without_tracking

_FORMS = tomllib.loads((resources.files("topkcrawler.knowledge") / "affiliate_links.toml").read_text("utf-8"))
_SHOPS = [(re.compile(shop["host"]), shop) for shop in _FORMS["shops"]]
_NETWORK_HOSTS = tuple(f".{host}" for host in _FORMS["network_hosts"])
_SHORTENER_HOSTS = tuple(f".{host}" for host in _FORMS["shortener_hosts"])
_NETWORK_PATH, _CLOAKED_PATH, _AFFILIATE_PARAMETER, _COMPANION_PARAMETER = (
    re.compile("|".join(_FORMS[f"{name}_patterns"]))
    for name in ("network", "cloaked", "affiliate", "companion")
)
_PARTS = re.compile(r"//(?:[^/?#@]*+@)*+([^/?#:]*)[^/?#]*([^?#]*)\??([^#]*)|$")
_PARAMETER = re.compile(r"([^&=]+)=?([^&]*)")
_TARGET_IN_A_PATH = re.compile(r"[/:](https?(?:://|%3A%2F%2F).+)", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}(?:/|$)", re.IGNORECASE)
_MOST_HOPS = 4


@lru_cache(maxsize=64)
def unwrap_affiliate_url(url: str, page_url: str | None) -> tuple[bool, str | None]:
    """Whether an address is an affiliate's, and where it leads. That is None for a redirect that hides it."""
    if not url.startswith(("http:", "https:")):  # a saved page's link to another file
        return False, url
    is_affiliate = False
    url = copied if (copied := original_url(url)) is not url and is_web_url(copied) else url
    for _ in range(_MOST_HOPS):
        # urlsplit and parse_qsl would take most of the time here.
        host, path, query = _PARTS.findall(url)[0]
        pairs = [(name.lower(), value) for name, value in _PARAMETER.findall(query, 0, 4000)]
        host, asked = host.lower().removeprefix("www."), f"{path}?{query[:4000]}"
        shop: dict[str, Any] = next((shop for hosts, shop in _SHOPS if hosts.search(host)), {})
        is_network = f".{host}".endswith(_NETWORK_HOSTS) or bool(_NETWORK_PATH.match(asked))
        is_cloaked = _CLOAKED_PATH.search(path) and site_of(url) == site_of(original_url(page_url or ""))
        is_marked = (shop and re.search(shop["mark"], asked)) or any(_marks_an_affiliate(*x) for x in pairs)
        is_affiliate |= bool(is_network or is_cloaked or is_marked)
        targets = [unquote(value) for name, value in pairs if name in _FORMS["target_parameters"]]
        if inner := _TARGET_IN_A_PATH.search(path):
            targets.append(f"{inner[1]}?{query}" if "://" in inner[1] and query else inner[1])
        if (target := _first_address(targets, is_network)) is None:
            is_opaque = is_network or is_cloaked or f".{host}".endswith(_SHORTENER_HOSTS)
            return is_affiliate, None if is_opaque else _untracked(url, shop)
        url = target
    return is_affiliate, None


def _marks_an_affiliate(name: str, value: str) -> bool:
    is_campaign = name[:4] == "utm_" and value[:8].lower() == "affiliat"
    return is_campaign or bool(_AFFILIATE_PARAMETER.fullmatch(name))


def _first_address(targets: list[str], is_network: bool) -> str | None:
    for target in targets:
        target = unquote(target) if target[:8].lower().startswith(("http%3a", "https%3a")) else target
        if is_network and _BARE_HOST.match(target):
            target = f"https://{target}"
        if is_web_url(target) and target.isprintable():
            return web_address(target, None)
    return None


def _untracked(url: str, shop: dict[str, Any]) -> str:
    if "tracking" in shop:
        url = re.sub(shop["tracking"], shop.get("replacement", ""), url)
    address, _, query = (without_tracking(url) if "?" in url else page_of(url)).partition("?")
    kept = [
        pair
        for pair in query.split("&")
        if (name := pair.partition("=")[0].lower())
        and not (_AFFILIATE_PARAMETER.fullmatch(name) or _COMPANION_PARAMETER.fullmatch(name))
        and name not in shop.get("parameters", ())
    ]
    return f"{address}?{'&'.join(kept)}" if kept else address
