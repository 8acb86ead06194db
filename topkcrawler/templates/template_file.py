"""The file that `templates --save` writes and TOPK_TEMPLATES reads."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import msgspec

from topkcrawler.errors import InputError
from topkcrawler.page.document import Page
from topkcrawler.templates.pages.boilerplate import Boilerplate
from topkcrawler.templates.pages.layout import layout_of, place_of
from topkcrawler.templates.pages.regions import candidate_regions, select_regions
from topkcrawler.textfiles import read_lines

FORMAT = "topkcrawler-templates"
VERSION = 1

_LEAST_SHARE = 0.25
_LEAST_BLOCKS = 3


class SavedBlock(msgspec.Struct, frozen=True):
    path: str
    """The last four tags of the path to its element."""
    text: str


class SavedTemplate(msgspec.Struct):
    cluster: int
    pages: int
    samples: list[str]
    blocks: list[SavedBlock]
    """Its boilerplate."""
    landmarks: list[SavedBlock]
    """Its other repeated text, which only helps to recognise its pages."""


class SavedTemplates:
    def __init__(self, templates: Sequence[SavedTemplate]) -> None:
        self.templates = list(templates)
        self._templates_of: defaultdict[SavedBlock, set[int]] = defaultdict(set)
        for index, template in enumerate(templates):
            for block in (*template.blocks, *template.landmarks):
                self._templates_of[block].add(index)
        self._texts = {block.text for block in self._templates_of}
        self._boilerplate = [frozenset(template.blocks) for template in templates]

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Raises InputError."""
        path = Path(path).expanduser()
        advice = "Make one with: topkcrawler templates SOURCE --save FILE"
        try:
            stored = json.loads("\n".join(read_lines(path)))
        except InputError as error:
            raise InputError(f"{error} {advice}") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is no templates file: it is not JSON ({error}). {advice}") from error
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise InputError(f"{path} is no templates file. {advice}")
        if isinstance(version := stored.get("version"), int) and version > VERSION:
            raise InputError(
                f"{path} was saved by a newer topkcrawler (format {version}). Upgrade to read it."
            )
        try:
            return cls(msgspec.convert(stored.get("templates"), list[SavedTemplate]))
        except msgspec.ValidationError as error:
            raise InputError(f"The templates file {path} is damaged: {error}. {advice}") from error

    def to_json(self) -> bytes:
        stored = {"format": FORMAT, "version": VERSION, "templates": self.templates}
        return msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n"

    def template_blocks(self, page: Page) -> set[int]:
        """The indexes in `page.whole.blocks` of its boilerplate: none, for a page of no saved template."""
        page = page.whole
        known = {
            block.index: SavedBlock(place_of(block), block.text)
            for block in page.blocks
            if block.text in self._texts
        }
        hits = Counter(index for block in set(known.values()) for index in self._templates_of.get(block, ()))
        matched = [index for index, count in hits.items() if count >= self._least_hits(index)]
        if not matched:
            return set()
        repeated = [False] * len(page.blocks)
        for index, block in known.items():
            repeated[index] = any(block in self._boilerplate[template] for template in matched)
        layout = layout_of(page.blocks)
        [region] = select_regions([candidate_regions(layout, repeated)])
        return Boilerplate(layout, repeated, region).lines(known_headings=True) if region else set()

    def _least_hits(self, index: int) -> float:
        """Most of a sidebar may have changed since it was saved, so a few of a template's blocks suffice."""
        template = self.templates[index]
        count = len(template.blocks) + len(template.landmarks)
        return min(count, max(_LEAST_BLOCKS, _LEAST_SHARE * count))
