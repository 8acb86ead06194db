"""Traits of where a block stands in the article, and of what stands under it."""

import re
from collections import Counter

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.traits import markup, names, wording
from topkcrawler.lists.traits.block_features import BlockFeatures, numbered_keys, shifted
from topkcrawler.page.tree import Element

_LONGEST_LEAD = 40
_DEEPEST_IN_THE_BODY = 4
_CURRENCY = re.compile(r"[$£€₹¥]")
_ARTICLE_ADDRESS = re.compile(r"/[^/?#]*(?:-[^/?#-]+){4}")


def recurring_lead(page: BlockFeatures) -> Array:
    """It starts as three blocks or more do, with a label such as "Price:"."""
    leads = [block.text[:_LONGEST_LEAD].partition(":") for block in page.blocks]
    counts = Counter([lead for lead, colon, _ in leads if colon])
    return np.array([bool(colon) and counts[lead] > 2 for lead, colon, _ in leads])


def sum_of_money(page: BlockFeatures) -> list[bool]:
    return [_CURRENCY.search(block.text) is not None for block in page.blocks]


def _addresses(page: BlockFeatures) -> list[str]:
    """Each block's first link."""
    addresses = [""] * len(page.blocks)
    for block in page.blocks:
        for run in block.runs:
            if run.link is not None:
                addresses[block.index] = run.link.get("href", "")
                break
    return addresses


def links_away(page: BlockFeatures) -> list[bool]:
    """Its first link leads to another host than most of the page's links do."""
    hosts = [address.split("/", 3)[2] if "//" in address[:8] else "" for address in page.cached(_addresses)]
    own = {"", *(host for host, _ in Counter(filter(None, hosts)).most_common(1))}
    return [host not in own for host in hosts]


def teaser(page: BlockFeatures) -> Array:
    """All of it is a link to another article of the site."""
    addresses = page.cached(_addresses)
    linked = [
        block.runs[0].link is not None and _ARTICLE_ADDRESS.search(addresses[block.index]) is not None
        for block in page.heads
    ]
    return page.of_heads(linked) * ~page[links_away]


def in_list(page: BlockFeatures) -> list[bool]:
    return [block.list_item is not None for block in page.blocks]


def in_table(page: BlockFeatures) -> list[bool]:
    cells = page.outline.cells
    return [block in cells for block in page.blocks]


def sponsored(page: BlockFeatures) -> list[bool]:
    adverts = page.outline.adverts
    return [block in adverts for block in page.blocks]


def _body(page: BlockFeatures) -> tuple[Element | None, int, int]:
    """The element that holds the most prose nearby, and the first and last block of that prose."""
    held: Counter[Element] = Counter()
    blocks: dict[Element, list[int]] = {}
    for index in np.flatnonzero(page[markup.prose] * page[markup.content_length]).tolist():
        block = page.blocks[index]
        for depth, element in zip(range(_DEEPEST_IN_THE_BODY), block.element.iterancestors(), strict=False):
            held[element] += round(len(block.text) * 0.8**depth)
            blocks.setdefault(element, []).append(index)
    if not held:
        return None, 0, len(page.blocks)
    body = max(held, key=held.__getitem__)
    return body, blocks[body][0], blocks[body][-1]


def before_body(page: BlockFeatures) -> Array:
    return np.log1p((page.cached(_body)[1] - np.arange(len(page.blocks))).clip(0)) / 3


def after_body(page: BlockFeatures) -> Array:
    return np.log1p((np.arange(len(page.blocks)) - page.cached(_body)[2]).clip(0)) / 3


def _over_children(page: BlockFeatures, values: Array) -> Array:
    """For each heading, the sum of the values of the headings right under it, labels aside."""
    return np.bincount(page.under + 1, values * page[wording.subheading], len(page.blocks) + 1)[1:]


def child_headings(page: BlockFeatures) -> Array:
    return np.log1p(_over_children(page, np.ones(len(page.blocks))))


def child_names(page: BlockFeatures) -> Array:
    """The headings right under it name things, so it may head a group of items and not one."""
    return np.log1p(_over_children(page, page[names.opens_with_name] * (1 - page[names.name_is_shared])))


def bare_heading(page: BlockFeatures) -> Array:
    """Another heading follows it at once."""
    return (page.level > 0) & (shifted(page.level, -1) > 0)


def only_child(page: BlockFeatures) -> Array:
    return (page[child_headings][page.under] < 1) & (page.level > 0)


def sibling(page: BlockFeatures) -> Array:
    """A key: equal for blocks of one parent."""
    return page.of_heads(numbered_keys([block.element.getparent() for block in page.heads]))
