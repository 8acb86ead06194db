"""What a crawl needs to know of an address: its site, its origin and whether it is public."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from topkcrawler.page.addresses import site_of

_DEFAULT_PORTS = (None, 80, 443)
_NAT64 = ip_network("64:ff9b::/96")


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


@lru_cache(maxsize=256)
def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}"


def scope_of(url: str) -> str:
    """The site that a crawl stays within. A server on a port of its own is a site of its own."""
    return _scope_of_origin(origin_of(url))


@lru_cache(maxsize=4096)
def _scope_of_origin(origin: str) -> str:
    return f"{site_of(origin)}{_port_suffix(origin)}"


def server_of(url: str) -> str:
    """The name of the download slot that paces the requests to this address."""
    return host_of(url) + _port_suffix(url)


def _port_suffix(url: str) -> str:
    port = urlsplit(url).port
    return "" if port in _DEFAULT_PORTS else f":{port}"


@lru_cache(maxsize=4096)
def numeric_address(host: str) -> IPv4Address | IPv6Address | None:
    """The address that the host spells out, or None for a name."""
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = numeric_address(host)
    return address.is_loopback if address else host == "localhost" or host.endswith(".localhost")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast and not address.is_reserved
