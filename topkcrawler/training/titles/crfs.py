"""Trains the title classifier's CRFs."""

import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from sklearn_crfsuite import CRF

from topkcrawler.errors import InputError
from topkcrawler.knowledge.places import Places
from topkcrawler.titles.anchors import Anchor
from topkcrawler.titles.crf import FIELDS, NO, NUMBERS, RANKINGS, TITLES_FILE, YES, write_crfs
from topkcrawler.titles.fields import times_and_places
from topkcrawler.titles.glossary import glossary_of
from topkcrawler.titles.parsed import ParsedTitle
from topkcrawler.titles.phrases import without_qualifier
from topkcrawler.titles.tokens import tokens_within
from topkcrawler.training.labelled_pages import LabelledPage, fold_of, read_labelled_pages
from topkcrawler.training.titles.labelled_titles import (
    LabelledTitle,
    occurrences,
    page_examples,
    read_labelled,
    unseen,
)
from topkcrawler.training.titles.patterns import generated_titles

# L1 and L2 penalties.
_PENALTIES = {NUMBERS: (0.0, 0.5), RANKINGS: (0.0, 2.0), FIELDS: (0.05, 0.2)}
_ITERATIONS = 80

LabelledSequence = tuple[list[list[str]], list[str]]
"""Features and labels, position by position."""


def train_from_files(
    labels: list[Path], output: Path, lists: list[Path] | None = None, pages: list[Path] | None = None
) -> str:
    """Learn from labelled titles and the titles of labelled pages, and hand back a one-line summary."""
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. Give --output a folder, which TOPK_MODELS can then name.")
    labelled = read_labelled_pages(lists, pages, with_items=False) if lists and pages else []
    examples = [title for file in labels for title in read_labelled(file)] + _titles_of(labelled)
    train_titles(examples, output)
    counted = sum(example.kind == "counted" for example in examples)
    return (
        f"Wrote {output / TITLES_FILE}, from {len(examples):,} labelled titles, {counted:,} of them with a k."
    )


def train_without(
    fold: int, folder: Path, pages: Collection[LabelledPage], titles: list[LabelledTitle]
) -> None:
    """Write a model that has seen no title of the fold's sites, not even among the lone `titles`."""
    held_out = [text for page in pages if fold_of(page.site) == fold for text in page.titles]
    others = _titles_of(page for page in pages if fold_of(page.site) != fold)
    train_titles(unseen(titles + others, held_out), folder)


def _titles_of(pages: Iterable[LabelledPage]) -> list[LabelledTitle]:
    return [title for page in pages for title in page_examples(page.row, page.titles)]


def train_titles(examples: Iterable[LabelledTitle], folder: Path) -> None:
    """Write a model, learned from these titles and the generated ones, that `TitleClassifier.load` reads."""
    places = Places()
    sequences: dict[str, list[LabelledSequence]] = {name: [] for name in _PENALTIES}
    for example in dict.fromkeys([*examples, *generated_titles()]):
        for name, sequence in _sequences(
            example, ParsedTitle(example.text, places, glossary_of(example.text))
        ):
            sequences[name].append(sequence)
    write_crfs({name: _fit(sequences[name], *_PENALTIES[name]) for name in sequences}, folder)


def _sequences(example: LabelledTitle, reading: ParsedTitle) -> Iterator[tuple[str, LabelledSequence]]:
    anchor = _true_anchor(example, reading)
    if example.kind == "counted" and anchor is None:
        return
    if reading.numbers:
        labels = [YES if number == anchor else NO for number in reading.numbers]
        yield NUMBERS, (reading.anchor_features(reading.numbers), labels)
    if reading.selection_words and example.kind in ("uncounted", "none"):
        labels = [YES if word == anchor else NO for word in reading.selection_words]
        yield RANKINGS, (reading.anchor_features(reading.selection_words), labels)
    if anchor and example.concept:
        yield FIELDS, (reading.word_features(anchor), _field_labels(example, reading, anchor))


def _true_anchor(example: LabelledTitle, reading: ParsedTitle) -> Anchor | None:
    """Of several that fit the label, the one next to the concept."""
    if example.kind == "counted":
        anchors = [number for number in reading.numbers if number.k == example.k]
    else:
        anchors = reading.selection_words if example.kind == "uncounted" else []
    spans = _spans(example.concept, reading)
    return min(anchors, key=lambda anchor: min((_gap(anchor, s) for s in spans), default=0), default=None)


def _field_labels(example: LabelledTitle, reading: ParsedTitle, anchor: Anchor) -> list[str]:
    spans = {
        name: min(_spans(piece, reading), key=lambda span: _gap(anchor, span), default=range(0))
        for name, piece in example.fields.items()
    }
    labels = [NO] * len(reading.tokens)
    for name, span in (_completed(spans, reading, anchor) if example.is_loose else spans).items():
        labels[span.start : span.stop] = [name] * len(span)
    return labels


def _completed(spans: dict[str, range], reading: ParsedTitle, anchor: Anchor) -> dict[str, range]:
    """A loose label as a strict one would be. As it stands, it would teach that a year is no time."""
    noun_first = bool(reading.glossary and reading.glossary.noun_first)
    spans = spans | {
        "concept": without_qualifier(reading.tokens, reading.roles, spans["concept"], noun_first)
    }
    for name, proposed in times_and_places(reading, anchor).items():
        taken = set().union(*spans.values())
        spans.setdefault(name, next(filter(taken.isdisjoint, proposed), range(0)))
    return spans


def _spans(piece: str | None, reading: ParsedTitle) -> list[range]:
    found = occurrences(piece, reading.text) if piece else []
    return [span for match in found if (span := tokens_within(reading.tokens, *match.span()))]


def _gap(anchor: Anchor, span: range) -> int:
    """Fields mostly follow their anchor, so words before it count as farther away."""
    return span.start - anchor.start if span.start >= anchor.start else 3 * abs(anchor.stop - span.stop)


def _fit(sequences: list[LabelledSequence], l1: float, l2: float) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "model")
        crf = CRF(
            c1=l1, c2=l2, max_iterations=_ITERATIONS, all_possible_transitions=True, model_filename=str(file)
        )
        crf.fit([features for features, _ in sequences], [labels for _, labels in sequences])
        return file.read_bytes()
