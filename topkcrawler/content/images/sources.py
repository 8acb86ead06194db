"""The file that an <img> ends up showing, also where a script would load it."""

import re
from collections.abc import Iterator

from topkcrawler.page.blocks import Image
from topkcrawler.page.css.looks import look_of
from topkcrawler.page.tree import Element

_LAZY_SOURCE = re.compile(r"(?!.*(?:fallback|error|hover|pin|placeholder)).+-src|data-(?:original|lazy|url)")
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,(?=\s)|,?$|\s+(?:(\d{1,5}(?:\.\d+)?)[wx])?[^,]*)")
# For an address in lower case that starts with a slash: so it is several times faster to search for.
_DECORATIVE = re.compile(
    r"/(?:spacer|pixel|blank|transparent|gr[ae]y|clear|loading|loader|spinner|1x1)[\d_x-]{0,9}\.\w{3,4}$"
    r"|(?:placeholder|lazy(?:load)?|sprite|checkmark|pin-?it)[\W\d_]{0,12}(?:gif|png|svg|jpe?g|webp)\b"
    r"|/(?:emoji|smilies|banners|ads)/|/icons?/[^/]{1,60}\.svg|gravatar\.com|favicon|\.ico(?:\?|$)"
    r"|[/_-](?:arrows?|chevron|caret|bullet|divider|separator|tick|quote|stars?[\d_-]{1,4}|rating|button|btn)"
    r"(?:[_-](?:up|down|left|right|small|red|green|white|black|gr[ae]y))*[\d@x_-]{0,8}\.(?:gif|png|svg)"
)
_PIXELS = re.compile(r"(\d{1,5})(?:px)?")
_LONGEST_SOURCE_SET = 8000
_LARGEST_ICON = 32


def source_of(found: Image) -> str | None:
    """None for an image that is hidden, an icon or only a placeholder."""
    image, background = found
    if background:
        return background if _is_picture(background) else None
    attributes = dict(image.items())
    matches = (_PIXELS.fullmatch(attributes.get(side, "")) for side in ("width", "height"))
    size = min((int(match[1]) for match in matches if match), default=_LARGEST_ICON + 1)
    if 1 < size <= _LARGEST_ICON:
        return None
    # A script may give a hidden image or one of a single pixel its file, and then show it.
    is_shown = (
        size > 1 and "hidden" not in attributes and not look_of("img", "", attributes.get("style", "")).hidden
    )
    return next((source for source in _offers(image, attributes, is_shown) if _is_picture(source)), None)


def _offers(image: Element, attributes: dict[str, str], is_shown: bool) -> Iterator[str]:
    yield from (value for name, value in attributes.items() if "-" in name and _LAZY_SOURCE.fullmatch(name))
    yield from (_largest(value) for name, value in attributes.items() if name.endswith("-srcset"))
    if is_shown:
        yield attributes.get("src", "")
        yield _largest(attributes.get("srcset", ""))
        picture = next(image.iterancestors("picture"), None)
        for source in () if picture is None else picture.iter("source"):
            yield _largest(source.get("data-srcset") or source.get("srcset", ""))


def _is_picture(source: str) -> bool:
    if source.lstrip()[:5].lower() in ("", "#", "data:", "about", "blob:", "true", "false"):
        return False
    return not _DECORATIVE.search(f"/{source[-100:].lower()}")


def _largest(source_set: str) -> str:
    if source_set.startswith("data:"):
        return ""
    candidates = _CANDIDATE.findall(source_set[:_LONGEST_SOURCE_SET].strip())
    url: str = max(candidates, key=lambda candidate: float(candidate[1] or 1), default=[""])[0]
    return url
