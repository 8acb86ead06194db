"""The addresses that links and pictures are written with."""

import re

from topkcrawler.page.addresses import absolute_url, is_web_url, without_credentials

_SCHEME = re.compile(r"([a-z][a-z\d+.-]*):", re.IGNORECASE)
# For an address in lower case. Choices that all start with a literal are several times faster to search for.
_MEDIA_OR_SHARING = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|mp[34])(?:\?|$)|\?share=|&share=|addtoany\.com"
    r"|/(?:file:|image:|share(?:r\b|article|-offsite|\.php|\?|/url)|intent/(?:tweet|post|compose)|pin/create"
    r"|submit\?|/wa\.me/\?|/api\.whatsapp\.com|dialog/(?:share|feed|send)|bookmarklet/|maps/dir/)"
)
# Most addresses are so, and joining them to the base would be most of the time spent here.
_PLAIN_URL = re.compile(r"https?://[\w.-]*\w/[!-~]*")
# Another scheme, a title pasted after "http://", or a domain that has lost its ending.
_UNUSABLE = re.compile(
    rf"(?!https?:){_SCHEME.pattern}|https?://(?:[^/?#@ ]* [^/?#@]*|www\.[\w-]+\.)(?:[/?#]|$)", re.IGNORECASE
)
_BLANKS = "".join(map(chr, range(33)))
_UNPRINTED = re.compile(r"[\t\r\n]")


def web_address(reference: str, base_url: str | None) -> str | None:
    """The absolute address of a link or an image, unless it is broken, a script, an e-mail or inline data."""
    if _PLAIN_URL.fullmatch(reference):
        return reference
    reference = _UNPRINTED.sub("", reference).strip(_BLANKS)
    if not reference or _UNUSABLE.match(reference):
        return None
    if reference.startswith("//") and not (base_url or "").startswith("http"):
        reference = f"https:{reference}"
    url = absolute_url(reference, base_url)
    # The page's <base> is its author's too, and may name any scheme.
    if url is None or ((scheme := _SCHEME.match(url)) and scheme[1].lower() not in ("http", "https", "file")):
        return None
    return without_credentials(url) if is_web_url(url) or not url.startswith(("http:", "https:")) else None


def leads_away(href: str) -> bool:
    """Whether it is neither an anchor, nor a button for sharing or directions, nor a media file."""
    return bool(href) and href[0] != "#" and not _MEDIA_OR_SHARING.search(href.lower())


def page_of(url: str) -> str:
    return url.strip().partition("#")[0]
