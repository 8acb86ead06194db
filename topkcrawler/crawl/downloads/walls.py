"""Detects bot checks and consent walls that are served instead of a page. It does not bypass them.

A wall has next to no text of its own. So an article about such checks is none, whatever it quotes, and
neither is an ordinary page that carries a vendor's script or a cookie banner.
"""

import html
import re
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapy.http import Response

from topkcrawler.crawl.page_results import Blocked

BOT_CHECK, CONSENT_WALL = "bot check", "consent wall"

# A header that a vendor sends with a check alone, and the values that mean one.
_HEADERS = {
    "cf-mitigated": ("Cloudflare", (b"challenge",)),
    "x-amzn-waf-action": ("AWS WAF", (b"challenge", b"captcha", b"block")),
    "x-vercel-mitigated": ("Vercel", (b"challenge", b"deny")),
    "sg-captcha": ("SiteGround", (b"challenge",)),
}
# Markup of the check itself, and not of the script that a vendor adds to every page.
# Each is searched for alone, since a pattern that starts with a fixed text is found many times faster.
_MARKUP = {
    "Cloudflare": ("_cf_chl_opt", "cf-browser-verification", "/orchestrate/(?:chl_|managed|jsch)"),
    "AWS WAF": ("gokuProps", r"AwsWafIntegration\.(?:checkForceRefresh|saveReferrer)"),
    "DataDome": (r"captcha-delivery\.com",),
    "HUMAN": ("px-captcha",),
    "Imperva": (r"_Incapsula_Resource\?[CS]WUDNSAI", "distil_r_captcha"),
    "Akamai": ("sec-if-cpt", "bm-verify"),
    "Sucuri": ("sucuri_cloudproxy_js",),
    "SiteGround": (r"/\.well-known/sgcaptcha",),
    "DDoS-Guard": (r"/\.well-known/ddos-guard/js-challenge",),
    "Anubis": ("anubis_challenge",),
    "Amazon": ("/errors/validateCaptcha",),
}
_CLOUDFLARE_ERROR = "cf-error-details"
_RATE_LIMIT = re.compile(r"rate.?limit|too many requests|\b1015\b")
_CHECK_HEADLINE = re.compile(
    r"just a moment|one moment,? please|attention required|pardon our interruption|client challenge"
    r"|access (?:to this page has been )?denied|(?:sorry, )?you have been blocked"
    r"|request (?:blocked|rejected)"
    r"|are you a (?:robot|human)|robot or human|(?:human|bot|robot|security|browser) (?:check|verification)"
    r"|(?:\w+ )?security checkpoint|(?:please )?verify(?:ing)? (?:that )?you(?: are|.re) (?:a )?human"
    r"|checking your browser.*|making sure you.re not a bot|captcha"
)
_CHECK_WORD = re.compile(r"browser|javascript|human|\b(?:ro)?bots?\b|captcha|verif|secur|block|permission")
_CHECK_SENTENCE = re.compile(
    r"^(?:(?:please )?(?:verify|confirm|prove) (?:that )?you(?: are|.re) (?:a human|human|not a (?:ro)?bot)"
    r"|(?:please )?enable javascript and cookies to continue|checking (?:your browser|if the site conn)"
    r"|our systems have detected unusual traffic|request unsuccessful\. incapsula)",
    re.MULTILINE,
)
_CONSENT_HEADLINE = re.compile(
    r"before you continue.*|(?:we (?:value|respect|care about) )?your privacy(?: choices| matters)?"
    r"|(?:cookie|privacy|gdpr) (?:consent|wall|gate)|consent(?: required)?|we use cookies"
    r"|.* is part of the .* family of brands|bevor sie .*(?:fortfahren|weitergehen)|avant d.accéder à .*"
)
_CONSENT_SENTENCE = re.compile(
    r"(?:accept|agree|consent)\b[^.\n]{0,80}\bto (?:continue|proceed)|to (?:continue|proceed)\b[^.\n]{0,80}"
    r"\b(?:accept|agree|consent)"
)
_CONSENT_WORD = re.compile(r"cookie|privacy|consent|accept|agree|reject|decline|partners|options|settings")
_ACCEPT = re.compile(
    r"<(?:button|input|a)\b[^<>]*(?:>(?:\s|<[^<>]*>){0,9}|value=.)(?:yes, )?(?:i |alle |tout )?"
    r"(?:accept|agree|allow|akzeptieren|zustimmen)",
    re.IGNORECASE,
)
_WALL_HOST = re.compile(r"(?:(?P<check>captcha)|consent|guce|myprivacy|cookiewall)\.[^.]+\.")
_WALL_PATH = re.compile(
    r"/(?:(?P<check>captcha|sorry/index|_sec/verify)|(?:cookie-?|gdpr-?)?consent|(?:cookie|privacy)-?(?:wall|gate))"
    r"(?:/|\.\w+$|$)",
    re.IGNORECASE,
)

_LARGEST_WALL = 1024 * 1024
_MOST_PARAGRAPHS = 30
_MOST_LINKS = 60
# In characters, outside links. One sentence is weaker evidence than a headline, so it needs a barer page.
_MOST_TEXT = 3000
_MOST_TEXT_BESIDE_A_SENTENCE = 600
_PIECE = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|svg)\b[^<]*+(?><(?!/\1)[^<]*+)*+(?:</\1)?"
    r"|<(?P<end>/?)(?P<tag>[a-z]\w*)[^<>]*>?|(?P<text>[^<]+)",
    re.IGNORECASE | re.DOTALL,
)
_INLINE_TAGS = frozenset({"b", "code", "em", "i", "q", "span", "strong"})
_TITLE_PARTS = re.compile(r" [|–—·-] ")


class _BarePage(NamedTuple):
    title: str
    headline: str
    """Its <h1>, or without one its first heading."""
    text: str
    """What stands outside links, in lower case, with a line for each block."""
    markup: str
    """Its tags and scripts."""


def wall_in(response: Response) -> Blocked | None:
    """The outcome if the response is a bot check or a consent wall, else None."""
    for name, (vendor, values) in _HEADERS.items():
        if (response.headers.get(name) or b"").strip().lower() in values:
            return _blocked(BOT_CHECK, f"{vendor}'s bot check", response)
    # Cloudflare's page for a server that is down looks much like its page for a blocked visitor.
    is_error = response.status in (404, 410) or (response.status >= 500 and response.status != 503)
    if is_error or (page := _bare_page(response.body)) is None:
        return None
    vendors = [name for name, marks in _MARKUP.items() if any(re.search(mark, page.markup) for mark in marks)]
    # A rate limit passes, so it is retried. Cloudflare's (error 1015) is laid out like its block page.
    if response.status == 429 and _RATE_LIMIT.search(page.text) and not vendors:
        return None
    if vendor := "Cloudflare" if _CLOUDFLARE_ERROR in page.markup else next(iter(vendors), ""):
        return _blocked(BOT_CHECK, f"{vendor}'s bot check", response, page.title)
    parts = [*_TITLE_PARTS.split(page.title), page.headline]
    headlines = [part.lower().strip(" .…!?") for part in parts]
    has_least_text = len(page.text) <= _MOST_TEXT_BESIDE_A_SENTENCE and "<article" not in page.markup
    if (any(map(_CHECK_HEADLINE.fullmatch, headlines)) and _CHECK_WORD.search(page.text)) or (
        has_least_text and _CHECK_SENTENCE.search(page.text)
    ):
        return _blocked(BOT_CHECK, "A bot check", response, page.title)
    # Beside a headline, such a page says nothing that is not about consent.
    other_lines = sum(not _CONSENT_WORD.search(line) for line in page.text.splitlines() if line)
    asks = any(map(_CONSENT_HEADLINE.fullmatch, headlines)) or (
        has_least_text and other_lines <= 1 and _CONSENT_SENTENCE.search(page.text)
    )
    if asks and _ACCEPT.search(response.body.decode(errors="replace")):
        return _blocked(CONSENT_WALL, "A consent wall", response, page.title)
    return None


def wall_at(url: str, status: int) -> Blocked | None:
    """The outcome if a redirect to this URL leads to a wall. A path counts only with a (return) query."""
    parts = urlsplit(url)
    found = _WALL_HOST.match(parts.netloc) or (_WALL_PATH.search(parts.path) if parts.query else None)
    if found is None:
        return None
    kind = BOT_CHECK if found["check"] else CONSENT_WALL
    return Blocked(kind, f"It redirects to a {kind} at {parts.hostname}.", status=status)


def _blocked(kind: str, name: str, response: Response, title: str = "") -> Blocked:
    return Blocked(kind, f"{name} stands in its place.", status=response.status, title=title or None)


def _has_more(body: bytes, tag: bytes, most: int) -> bool:
    """Unlike `count`, it reads no further than it must."""
    return any(islice(re.finditer(tag, body), most, None))


def _bare_page(body: bytes) -> _BarePage | None:
    """None for a page with more text than a wall has. Counting tags tells that of most, and quickly."""
    if (
        len(body) > _LARGEST_WALL
        or _has_more(body, b"</a>", _MOST_LINKS)
        or _has_more(body, b"</p>", _MOST_PARAGRAPHS)
    ):
        return None
    text, markup, opened = "", [], ""
    firsts: dict[str, str] = {}
    for piece in _PIECE.finditer(body.decode(errors="replace")):
        if piece["text"] is None:
            markup.append(piece[0])
            if (tag := (piece["tag"] or "").lower()) and tag not in _INLINE_TAGS:
                opened = "" if piece["end"] else tag
                text += "" if text.endswith("\n") else "\n"
        elif opened != "a" and (words := " ".join(html.unescape(piece["text"]).split())):
            firsts.setdefault(opened, words)
            text += "" if opened == "title" else f"{words.lower()} "
            if len(text) > _MOST_TEXT:
                return None
    headline = firsts.get("h1") or firsts.get("h2") or firsts.get("h3") or ""
    return _BarePage(firsts.get("title", ""), headline, text, "".join(markup))
