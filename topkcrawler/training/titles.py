"""Trains the title classifier's CRFs."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from sklearn_crfsuite import CRF

from topkcrawler.errors import InputError
from topkcrawler.knowledge.places import Places
from topkcrawler.titles.anchors import Anchor
from topkcrawler.titles.crf import FIELDS, NO, NUMBERS, RANKINGS, TITLES_FILE, YES, write_crfs
from topkcrawler.titles.reading import Reading
from topkcrawler.titles.tokens import tokens_within
from topkcrawler.training.labels import (
    LabelledTitle,
    occurrences,
    page_examples,
    read_labelled,
    read_page_examples,
    unseen,
)
from topkcrawler.training.patterns import generated_titles

__all__ = ["LabelledTitle", "page_examples", "read_labelled", "train_from_files", "train_titles", "unseen"]

# L1 and L2 penalties.
_PENALTIES = {NUMBERS: (0.0, 0.5), RANKINGS: (0.0, 2.0), FIELDS: (0.05, 0.2)}
_ITERATIONS = 80

Sequence = tuple[list[list[str]], list[str]]
"""Features and labels, position by position."""


def train_from_files(labels: Path, output: Path, lists: Path | None = None, pages: Path | None = None) -> str:
    """Learn from labelled titles and the titles of labelled pages, and hand back a one-line summary."""
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. Give --output a folder, which TOPK_MODELS can then name.")
    examples = read_labelled(labels) + (read_page_examples(lists, pages) if lists and pages else [])
    train_titles(examples, output)
    counted = sum(example.kind == "counted" for example in examples)
    return (
        f"Wrote {output / TITLES_FILE}, from {len(examples):,} labelled titles, {counted:,} of them with a k."
    )


def train_titles(examples: Iterable[LabelledTitle], folder: Path) -> None:
    """Write a model, learned from these titles and the generated ones, that `TitleClassifier.load` reads."""
    places = Places()
    sequences: dict[str, list[Sequence]] = {name: [] for name in _PENALTIES}
    for example in dict.fromkeys([*examples, *generated_titles()]):
        for name, sequence in _sequences(example, Reading(example.text, places)):
            sequences[name].append(sequence)
    write_crfs({name: _fit(sequences[name], *_PENALTIES[name]) for name in sequences}, folder)


def _sequences(example: LabelledTitle, reading: Reading) -> Iterator[tuple[str, Sequence]]:
    anchor = _true_anchor(example, reading)
    if example.kind == "counted" and anchor is None:
        return
    if reading.numbers:
        labels = [YES if number == anchor else NO for number in reading.numbers]
        yield NUMBERS, (reading.anchor_features(reading.numbers), labels)
    if reading.ranking_words and example.kind in ("uncounted", "none"):
        labels = [YES if word == anchor else NO for word in reading.ranking_words]
        yield RANKINGS, (reading.anchor_features(reading.ranking_words), labels)
    if anchor and example.concept:
        yield FIELDS, (reading.word_features(anchor), _field_labels(example, reading, anchor))


def _true_anchor(example: LabelledTitle, reading: Reading) -> Anchor | None:
    """Of several that fit the label, the one next to the concept."""
    if example.kind == "counted":
        anchors = [number for number in reading.numbers if number.k == example.k]
    else:
        anchors = reading.ranking_words if example.kind == "uncounted" else []
    spans = _spans(example.concept, reading)
    return min(anchors, key=lambda anchor: min((_gap(anchor, s) for s in spans), default=0), default=None)


def _field_labels(example: LabelledTitle, reading: Reading, anchor: Anchor) -> list[str]:
    labels = [NO] * len(reading.tokens)
    for name, piece in example.fields.items():
        for at in min(_spans(piece, reading), key=lambda span: _gap(anchor, span), default=()):
            labels[at] = name
    return labels


def _spans(piece: str | None, reading: Reading) -> list[range]:
    found = occurrences(piece, reading.text) if piece else []
    return [span for match in found if (span := tokens_within(reading.tokens, *match.span()))]


def _gap(anchor: Anchor, span: range) -> int:
    """Fields mostly follow their anchor, so words before it count as farther away."""
    return span.start - anchor.start if span.start >= anchor.start else 3 * abs(anchor.stop - span.stop)


def _fit(sequences: list[Sequence], l1: float, l2: float) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "model")
        crf = CRF(
            c1=l1, c2=l2, max_iterations=_ITERATIONS, all_possible_transitions=True, model_filename=str(file)
        )
        crf.fit([features for features, _ in sequences], [labels for _, labels in sequences])
        return file.read_bytes()
