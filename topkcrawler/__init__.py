"""Turns the web's "10 best X" pages into data."""

from pathlib import Path

from topkcrawler.errors import InputError, LimitError, TopKError
from topkcrawler.items import Column, ListItem, Price, Scores, Title, TopKList, When, Where

__all__ = [
    "Column",
    "InputError",
    "LimitError",
    "ListItem",
    "Price",
    "Scores",
    "Title",
    "TopKError",
    "TopKList",
    "When",
    "Where",
]

# In a checkout, spiders/ and models/ stand beside the package; installed, they stand in it.
_checkout = Path(__file__).parent.parent
if not (Path(__file__).parent / "spiders").is_dir() and (_checkout / "scrapy.cfg").is_file():
    __path__.append(str(_checkout))
