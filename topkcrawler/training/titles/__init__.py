"""Builds models/titles.zip from labelled titles."""

from topkcrawler.training.titles.crfs import train_from_files, train_titles, train_without
from topkcrawler.training.titles.labelled_titles import LabelledTitle, page_examples, read_labelled, unseen

__all__ = [
    "LabelledTitle",
    "page_examples",
    "read_labelled",
    "train_from_files",
    "train_titles",
    "train_without",
    "unseen",
]
