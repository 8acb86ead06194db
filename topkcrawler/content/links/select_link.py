"""Each item's own link."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from topkcrawler.content.chooser import Chooser, Proposal, evidence
from topkcrawler.content.drafts import ItemDraft
from topkcrawler.content.links.destinations import unwrap_affiliate_url
from topkcrawler.content.links.hrefs import leads_away, page_of, web_address
from topkcrawler.content.names.headlines import is_titled
from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.trims import key_of
from topkcrawler.content.vocabulary import CALL_TO_ACTION
from topkcrawler.knowledge.wordlists import local_pattern
from topkcrawler.page.lines import Line, line_of
from topkcrawler.page.text import words
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone

# The sources are a link in the heading, on a short line, in prose, round the item's picture, in a box that is
# classed as an advert or a recommendation, and on its name in a summary table.
_CHOOSER = Chooser(
    {
        "heading": -0.25, "line": -0.5, "prose": -0.5, "picture": 2, "box": -4.5, "summary": 0.1,
        "on_name": 20, "is_name": 2, "most_of_name": 5, "its_site": 6, "button": 6,
        "price": 4, "address": 4, "mentions_name": 2, "call": 2, "named_in_address": 1.5, "offer": 1.5,
        "usual_text": 1, "usual_shop": 1, "word_of_name": 0.75, "home_page": 0.5, "citation": -8,
        "plainly_own": 0, "affiliate": 0,
    },
    agreement=0.25,
    convincing={"on_name", "plainly_own", "affiliate", "summary"},
    weak=0.6,
)  # fmt: skip

_LINK_LABEL = local_pattern("{label.links}")
# A list of the item's rivals, or one post on a social network, which an article quotes or embeds.
_ELSEWHERE = local_pattern(
    r"[/-](?:{title.rival_words}|vs)\b"
    r"|//(?:\w+\.)?(?:(?:twitter|x)\.com/\w+/status|instagram\.com/(?:p|reel)|reddit\.com/r/\w+/comments)/"
)
_HOST = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]+)", re.IGNORECASE)
_ARTICLE = re.compile(r"[/.](?:blog|docs|help|support|news|reviews?)[/.].", re.IGNORECASE)
_CAPITALISED = re.compile(r"\b[A-Z]\w{2,}")
_MOST_LINKS = 40
_MOST_WORDS = 8
_LONGEST_BUTTON_LINE = 120


class Link(NamedTuple):
    url: str
    is_affiliate: bool
    destination: str | None


class _Anchor(NamedTuple):
    source: str
    link: Link
    text: str
    wording: str
    """Its words but for those of the item's name."""
    line: Line
    host: str
    is_external: bool
    is_round_name: bool


def select_links(drafts: Sequence[Sequence[ItemDraft]]) -> list[Link | None]:
    """`drafts` holds, for each item, those of all its appearances on the page."""
    unread = [(anchor for draft in own for anchor in _anchors(draft)) for own in drafts]
    anchors = [list(islice(each, 1)) for each in unread]
    # No other link outweighs one round the name, so a list in which every item has that is read no further.
    if not all(first and first[0].is_round_name for first in anchors):
        anchors = [[*first, *rest] for first, rest in zip(anchors, unread, strict=True)]
    most = max(2, len(drafts) / 2)
    counts = Counter(key for own in anchors for key in {key for anchor in own for key in _keys(anchor)})
    usual = {key for key, count in counts.items() if count > most}
    terms = Counter(term for own in drafts for term in set(words(own[0].item.name)))
    return _CHOOSER.choose(
        [
            Proposal(anchor.link, anchor.source, _evidence(anchor, own[0].item.name, terms, usual))
            for anchor in found
            if ("page", page_of(anchor.link.url)) not in usual
        ]
        for own, found in zip(drafts, anchors, strict=True)
    )


def _keys(anchor: _Anchor) -> Iterator[tuple[str, str]]:
    yield from (("page", page_of(anchor.link.url)), ("text", anchor.wording))
    if anchor.is_external and anchor.line.is_link:
        yield "shop", anchor.host


def _links(draft: ItemDraft) -> Iterator[tuple[Element, str, Line]]:
    """Each link with its source and its line."""

    def read(source: str, lines: Iterable[Line]) -> Iterator[tuple[Element, str, Line]]:
        for line in lines:
            for run in line.runs:
                if run.link is not None:
                    is_long = line.is_sentence or len(line.text) >= _LONGEST_BUTTON_LINE
                    yield run.link, "prose" if is_long and source == "line" else source, line

    section, key = draft.section, key_of(draft.item.name)
    heads = [line for line in (draft.headline.name_line, section.head) if line]
    yield from read("heading", heads)
    own = {line.block: line for line in (*heads, *draft.lines)}
    yield from read("line", own.values())
    # A card's link may hold only its picture, or be stretched over it by CSS.
    for link in () if section.card is None else section.card.iter("a"):
        if next(link.iter("img"), None) is not None or key in key_of(link.get("aria-label", "")):
            yield link, "picture", section.head
    boxed = (b for b in section.blocks if b not in own and not b.zones & (Zone.BOILERPLATE | Zone.CAPTION))
    yield from read("box", (line_of(b) for b in boxed if any(run.link is not None for run in b.runs)))
    yield from read("summary", (line for row in draft.summary_rows for line in row.name_lines))


def _anchors(draft: ItemDraft) -> Iterator[_Anchor]:
    key, terms = key_of(draft.item.name), words(draft.item.name)
    seen: set[Element] = set()
    for element, source, line in _links(draft):
        if element in seen or (len(seen) >= _MOST_LINKS and source != "picture"):
            continue
        seen.add(element)
        href, base_url = element.get("href", "").strip(), line.block.base_url or ""
        if source in ("line", "prose") and _ELSEWHERE[line.language].search(href, 0, 200):
            continue
        url = web_address(href, base_url or None) if leads_away(href) else None
        if url and page_of(url) != page_of(base_url):
            is_affiliate, destination = unwrap_affiliate_url(url, base_url)
            host = match[1].lower() if (match := _HOST.match(destination or url)) else ""
            own_link = Link(url, is_affiliate or "sponsored" in element.get("rel", "").lower(), destination)
            runs = () if source == "picture" else line.runs
            text = "".join([run.text for run in runs if run.link is element])[:200].strip()
            wording = " ".join([word for word in words(text) if word not in terms])
            is_round_name = source == "heading" and key in key_of(text)
            yield _Anchor(source, own_link, text, wording, line, host, host not in base_url, is_round_name)


def _evidence(anchor: _Anchor, name: str, counts: Counter[str], usual: set[tuple[str, str]]) -> list[str]:
    source, link, text, wording, line, host, is_external, is_round_name = anchor
    if source in ("picture", "summary") or is_round_name:
        return evidence(affiliate=link.is_affiliate, on_name=is_round_name)
    language, terms, said = line.language, words(name), words(text)
    key, shown, label = "".join(terms) or name, "".join(said), line.text[:50].partition(":")[0]
    # A tip or a sentence is no proper name, and its words lead to topics.
    is_proper = is_titled(name) and 0 < len(terms) <= _MOST_WORDS
    is_its_host = len(key) > 3 and key in map(key_of, (host, *host.split(".")[:-1]))
    is_its_site = is_its_host or _LINK_LABEL[language].fullmatch(label)
    others = len({*said} - {*terms})
    has_most = said and len({*said} & {*terms}) >= 0.6 * len({*terms}) and others <= max(3, len(terms))
    holds_name = said == terms[: len(said)] or (key in shown and len(said) - len(terms) <= _MOST_WORDS)
    # A long call that does not name the item promotes another article.
    calls = CALL_TO_ACTION[language].match(text) and (len(said) < _MOST_WORDS or key[:6] in shown)
    ends_line = line.text.rstrip(".!").endswith(text.rstrip(".!"))
    address = (link.destination or link.url)[:300].partition("?")[0].rstrip("/")
    steps = map(key_of, address.replace("_", "-").split("/")[3:])
    # Words in prose that neither name the item nor call to it lead to a topic, even on the item's site.
    is_passing = source == "prose" and not (has_most or calls or address.endswith(host))
    is_only_its_name = has_most and not text.islower() and (others < 2 or calls)
    capitalised = _CAPITALISED.findall(text)
    own_words = [word for word in capitalised if counts[word.casefold()] == 1 and word in name and is_proper]
    names_its_host = is_external and any(len(word) > 3 and word.casefold() in host for word in own_words)
    return evidence(
        on_name=source == "heading" and shown in key and len(shown) > 2,
        is_name=shown == key,
        most_of_name=has_most or shown == key,
        its_site=is_its_site,
        button=calls and source in ("heading", "line"),
        price=is_price_line(text, language),
        address=(line.is_link or source == "heading")
        and (text.startswith(("http", "www.")) or ("." in text and address.endswith(text.rstrip("/")))),
        home_page=is_its_site and address.endswith(host),
        citation=is_passing and _ARTICLE.search(address),
        mentions_name=is_proper and holds_name and not has_most and len(text) > 3 and not text.islower(),
        call=(source == "prose" and calls and ends_line and text[0].isupper())
        or (" " in text and _LINK_LABEL[language].fullmatch(text))
        or (label != line.text[:50] and label.count(" ") < 3 and CALL_TO_ACTION[language].match(label)),
        named_in_address=is_proper and is_external and (
            (len(terms[0]) > 3 and host.startswith(f"{terms[0]}."))
            or (len(key) > 7 and key_of(host).startswith(key))
            or any(key in step and len(step) < 2 * len(key) for step in steps)
        ),
        offer=is_proper and link.is_affiliate and (ends_line or len(line.text) <= _LONGEST_BUTTON_LINE),
        usual_text=wording and ("text", wording) in usual,
        usual_shop=("shop", host) in usual and line.is_link,
        word_of_name=own_words and len(capitalised) <= 3 and not line.is_link,
        plainly_own=is_proper and (((is_its_site or names_its_host) and not is_passing) or is_only_its_name),
        affiliate=link.is_affiliate,
    )  # fmt: skip
