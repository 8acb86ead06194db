"""Labels that hold their item's name, as "Aster pricing" and "Pros of Aster" do, and so never recur."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from topkcrawler.content.sections.section import Section
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.lines import Line

_AFTER_A_NAME = local_pattern(r"(?:{label.possessive_words})?:? (?P<label>\w.*)")
_BEFORE_A_NAME = local_pattern(r"(?P<label>.+?) {label.before_names} $")
_LONGEST_LABEL = 70
_MOST_WORDS = 3


def without_names_in_labels(sections: Sequence[Section], names: Sequence[str]) -> list[Section]:
    """Copies in which a line that is the same label in several items, but for the name, is that label."""
    found = [
        {
            line: label
            for line in section.body
            if len(line.text) <= _LONGEST_LABEL and _may_be_a_label(line)
            if (label := _without_name(line.text, name, line.language))
        }
        for section, name in zip(sections, names, strict=True)
    ]
    counts = Counter(label for labels in found for label in {label.casefold() for label in labels.values()})
    recurring = {x: label for own in found for x, label in own.items() if counts[label.casefold()] > 1}
    return [
        replace(section, body=[replace(x, text=recurring[x]) if x in recurring else x for x in section.body])
        if recurring
        else section
        for section in sections
    ]


def _may_be_a_label(line: Line) -> bool:
    is_set_off = line.block.level or line.text[-1] == ":" or (line.runs[0].bold and line.is_bold)
    return bool(is_set_off) and not line.is_link


def _without_name(text: str, name: str, language: Language) -> str:
    colon, text = ":" * text.endswith(":"), text.rstrip(":")
    for form in dict.fromkeys((name, name.partition(" ")[0])):
        match: re.Match[str] | None = None
        if text.startswith(form):
            match = _AFTER_A_NAME[language].fullmatch(text, len(form))
        elif text.endswith(form):
            match = _BEFORE_A_NAME[language].match(text.removesuffix(form))
        if match and (label := match["label"]).count(" ") < _MOST_WORDS:
            return label[0].upper() + label[1:] + colon
    return ""
