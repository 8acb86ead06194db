"""Where a link leads and whether it earns a commission, as far as its address tells. Nothing is requested."""

import re
from urllib.parse import SplitResult, unquote, urlsplit

from topkcrawler.page.addresses import is_web_url, site_of, without_credentials, without_tracking

_NETWORKS = frozenset(
    # Amazon, Awin, CJ, Impact, Partnerize, Rakuten, ShareASale, Skimlinks, Sovrn, and smaller ones.
    "amzn.to amzn.eu amazon-adsystem.com geni.us awin1.com tidd.ly zenaps.com anrdoezrs.net dpbolvw.net "  # noqa: SIM905
    "jdoqocy.com kqzyfj.com tkqlhce.com qksrv.net emjcd.com pxf.io sjv.io 7eer.net evyy.net ojrq.net prf.hn "
    "pjtra.com pjatr.com pntra.com pntrac.com pntrs.com gopjn.com linksynergy.com shareasale.com shrsl.com "
    "shareasale-analytics.com skimresources.com redirectingat.com fave.co viglink.com sovrn.co avantlink.com "
    "flexlinkspro.com flexoffers.com tradedoubler.com tradetracker.net webgains.com adtr.co clickbank.net "
    "grsm.io partnerlinks.io go2cloud.org rstyle.me shopstyle.it liketk.it shopmy.us howl.me howl.link "
    "narrativ.com bam-x.com georiot.com ebay.us cfjump.com admitad.com tp.media stay22.com effiliation.com "
    "adcell.com belboon.com daisycon.io ds1.nl".split()
)
_SHORTENERS = frozenset("bit.ly t.co tinyurl.com goo.gl ow.ly buff.ly rebrand.ly cutt.ly a.co lnk.to".split())  # noqa: SIM905
# Impact's and Everflow's links have these forms on any merchant's domain.
_NETWORK_PATH = re.compile(r"/c/\d{3,}/\d{3,}/\d{3,}|/aff_c\b|/click-\d{5,}-\d{5,}")
# A site's own redirects, which its plug-ins set up to count and to dress up affiliate links.
_CLOAKED_PATH = re.compile(r"/(?:go|goto|out|recommends?|refer|aff|affiliates?|redirect)/[^/]")
_AFFILIATE_PARAMETER = re.compile(
    r"(?:aff|affiliate|partner)(?:[_-]?(?:id|code|sub\d?))?|a_aid|afcode|rfsn|sca_ref|irclickid|irgwc|clickid"
    r"|cjevent|awc|sscid|ranmid|fpr|tap_[as]|campid|pscd|ps_partner_key|lmref|bta"
)
_COMPANION_PARAMETER = re.compile(r"ref_?|via|sub_?id\d?|a_bid|sca_source|mkcid|mkrid|mkevt|customid|toolid")
_AMAZON = re.compile(r"(?:^|\.)amazon\.")
_AMAZON_PARAMETERS = frozenset(
    "tag ascsubtag linkcode linkid camp creative creativeasin ie language asc_campaign asc_source "  # noqa: SIM905
    "asc_refurl".split()
)
_TARGET_PARAMETERS = frozenset(
    "url u murl ued urllink d dest destination destinationurl target to link redirect redirect_url out lurl "  # noqa: SIM905
    "rd_parm1 mpre gr_url deeplink dl r p q t".split()
)
_TARGET_IN_A_PATH = re.compile(r"[/:](https?(?:://|%3A%2F%2F).+)", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}(?:/|$)", re.IGNORECASE)
_MOST_HOPS = 4


def follow(url: str, page_url: str | None) -> tuple[bool, str | None]:
    """Whether an address is an affiliate's, and where it leads. That is None for a redirect that hides it."""
    if not url.startswith(("http:", "https:")):  # a saved page's link to another file
        return False, url
    is_affiliate = False
    for _ in range(_MOST_HOPS):
        parts = urlsplit(url)
        host = (parts.hostname or "").removeprefix("www.")
        query = [(name.lower(), value) for name, value in _parameters(parts.query)]
        is_network = (
            ".".join(host.split(".")[-2:]) in _NETWORKS or _NETWORK_PATH.match(parts.path) is not None
        )
        is_cloaked = _CLOAKED_PATH.search(parts.path) is not None and site_of(url) == site_of(page_url)
        is_affiliate |= is_network or is_cloaked or any(_marks_an_affiliate(*each, host) for each in query)
        if (target := _target(parts, query, is_network)) is None:
            is_opaque = is_network or is_cloaked or host in _SHORTENERS
            return is_affiliate, None if is_opaque else _untracked(url, host)
        url = target
    return is_affiliate, None


def _parameters(query: str) -> list[tuple[str, str]]:
    """Names and values, still quoted: decoding them all would take most of the time here."""
    return [pair.partition("=")[::2] for pair in query[:4000].split("&")] if query else []


def _marks_an_affiliate(name: str, value: str, host: str) -> bool:
    if name.startswith("utm_"):
        return value.lower().startswith("affiliat")
    return _AFFILIATE_PARAMETER.fullmatch(name) is not None or (
        name == "tag" and _AMAZON.search(host) is not None
    )


def _target(parts: SplitResult, query: list[tuple[str, str]], is_network: bool) -> str | None:
    """The address within an address."""
    targets = [unquote(value) for name, value in query if name in _TARGET_PARAMETERS]
    if inner := _TARGET_IN_A_PATH.search(parts.path):
        targets.append(f"{inner[1]}?{parts.query}" if "://" in inner[1] and parts.query else inner[1])
    for target in targets:
        target = unquote(target) if target[:8].lower().startswith(("http%3a", "https%3a")) else target
        if is_network and _BARE_HOST.match(target):
            target = f"https://{target}"
        if is_web_url(target) and target.isprintable():
            return without_credentials(target)
    return None


def _untracked(url: str, host: str) -> str:
    address, _, query = without_tracking(url).partition("?")
    is_amazon = _AMAZON.search(host) is not None
    kept = [
        pair
        for pair in query.split("&")
        if (name := pair.partition("=")[0].lower())
        and not (_AFFILIATE_PARAMETER.fullmatch(name) or _COMPANION_PARAMETER.fullmatch(name))
        and not (is_amazon and name in _AMAZON_PARAMETERS)
    ]
    address = address.partition("/ref=")[0] if is_amazon else address
    return f"{address}?{'&'.join(kept)}" if kept else address
