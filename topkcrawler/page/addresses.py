"""A page's addresses: absolute links, the canonical URL, the site and the record's id."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin, urlsplit, urlunsplit

if TYPE_CHECKING:
    from tldextract import TLDExtract

# A record's id is a hash of its address without these, so adding one changes ids that users have stored.
_TRACKING_PREFIXES = ("utm_", "mtm_", "pk_", "hsa_")
_TRACKING_PARAMETERS = frozenset(
    "fbclid gclid gclsrc gbraid wbraid gad_source gad_campaignid dclid msclkid yclid twclid ttclid igshid "  # noqa: SIM905
    "srsltid mc_cid mc_eid mkt_tok _hsenc _hsmi __hstc __hssc __hsfp _ga _gl vero_id oly_anon_id oly_enc_id "
    "ref_src ncid cmpid s_cid phpsessid jsessionid".split()
)
_HOME_PATHS = ("", "/", "/index.html", "/index.htm", "/index.php")
_SECTION = re.compile(r"[a-z]+|[a-z]{2}[-_][a-z]{2}", re.IGNORECASE)
_SLUG = re.compile(r"(?!(?:single|one|view|show)[-_])\b[^\W\d_]{2,}[-_][^\W\d_]{2,}")
_SAVED_FROM = re.compile(
    rb"<!--\s*(?:saved from url=\(\d+\)|(?:Page saved with|Archive processed by) SingleFile\s+url:\s*)"
    rb"(https?://\S+?)(?:\s|-->)"
)
# The Wayback Machine and its like put a timestamp before the original address, and archive.today an id.
_ARCHIVED = re.compile(
    r"https?://(?:[^/?#]+(?:/[\w-]+){0,3}/\d{14}(?:[a-z]{2}_)?|web\.archive\.org/web/[\w*]+"
    r"|archive\.(?:today|ph|is|li|md)/(?:o/\w+|[\d.-]+))/(https?):/{1,2}(.+)"
)
_SAVED_FROM_REACH = 8192
# What browsers, in their several languages, add to a page's name for the folder of its parts.
_PARTS_FOLDER = re.compile(
    r"(.+)[_.-](?:files?|Dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki|soubory|tiedostot)"
)


def absolute_url(reference: str, base_url: str | None) -> str | None:
    """A link's address, or None for a broken one. Without a base, a relative link stays relative."""
    try:
        url = urljoin(base_url or "", reference.strip())
        urlsplit(url).port  # noqa: B018 (raises for a port that is no number)
    except ValueError:
        return None
    return url or None


def saved_address(html: bytes) -> str | None:
    """The address that a browser or SingleFile noted at the top of a page when it saved it."""
    noted = _SAVED_FROM.search(html, 0, _SAVED_FROM_REACH)
    url = absolute_url(noted[1].decode(errors="replace"), None) if noted else None
    return without_credentials(url) if url and is_web_url(url) else None


def beside_saved_page(url: str, base_url: str | None, file_url: str) -> str:
    """A picture's address, with one in the `_files` folder of a saved page given as the file that it is."""
    name = unquote(file_url.rpartition("/")[2]).rpartition(".")[0]
    relative = url.removeprefix(absolute_url(".", base_url) or "")
    folder, slash, _ = unquote(relative).partition("/")
    return absolute_url(relative, file_url) or url if slash and page_of_folder(folder) == name else url


def page_of_folder(folder: str) -> str | None:
    """For a folder in which a browser saved a page's parts, the page's name without its ending."""
    named = _PARTS_FOLDER.fullmatch(folder)
    return named[1] if named else None


def is_web_url(url: str | None) -> bool:
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def without_credentials(url: str) -> str:
    """The address without a user name and password."""
    if "@" not in url:
        return url
    parts = urlsplit(url)
    return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2])) if "@" in parts.netloc else url


def without_tracking(url: str) -> str:
    """The address without tracking parameters or fragment, and otherwise as it was."""
    address, _, query = url.partition("#")[0].partition("?")
    kept = [pair for pair in query.split("&") if pair and not _is_tracking(pair.partition("=")[0].lower())]
    return f"{address}?{'&'.join(kept)}" if kept else address


def _is_tracking(name: str) -> bool:
    return name in _TRACKING_PARAMETERS or name.startswith(_TRACKING_PREFIXES)


def original_url(url: str) -> str:
    """The address that a web archive's address is a copy of. Any other stays as it is."""
    return f"{copy[1]}://{copy[2]}" if (copy := _ARCHIVED.fullmatch(url)) else url


def site_of(url: str | None) -> str | None:
    """The registered domain, private suffixes counted, or the host where there is none."""
    if url is None or not is_web_url(url):
        return None
    return _site_of_host((urlsplit(url).hostname or "").rstrip("."))


@lru_cache(maxsize=4096)
def _site_of_host(host: str) -> str:
    parts = _suffix_list()(host)
    return f"{parts.domain}.{parts.suffix}" if parts.domain and parts.suffix else host


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    # Without these arguments it downloads the list and writes it to the user's cache.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def canonical_url(url: str | None, declared: Iterable[str]) -> str | None:
    """The first plausible of the addresses that a page declares, else the one that it was fetched from."""
    chosen = next((address for address in declared if _is_plausible(address, url)), url)
    return chosen and without_credentials(without_tracking(chosen))


def _is_plausible(declared: str, fetched: str | None) -> bool:
    if not is_web_url(declared):
        return False
    if fetched is None or not is_web_url(fetched):
        return not _is_home(declared)
    if site_of(declared) != site_of(fetched) or _is_section_of(declared, fetched):
        return False
    return _is_home(fetched) or not _is_home(declared)


def _is_section_of(declared: str, fetched: str) -> bool:
    """Whether a link names a folder such as /blog or /en/, in which the page has a slug of its own."""
    parts = urlsplit(without_tracking(declared))
    folder, path = parts.path.rstrip("/"), urlsplit(fetched).path.rstrip("/")
    is_section = not parts.query and _SECTION.fullmatch(folder.rpartition("/")[2])
    return bool(is_section and path.startswith(f"{folder}/") and _SLUG.search(path.rpartition("/")[2]))


def _is_home(url: str) -> bool:
    parts = urlsplit(without_tracking(url))
    return parts.path in _HOME_PATHS and not parts.query


def record_id(key: str) -> str:
    """The id of the record with this canonical URL. Users store it, so it must never change."""
    return hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:16]
