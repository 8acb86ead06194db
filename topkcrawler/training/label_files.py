"""Reads a JSON Lines file of labels, and reports a bad line by its number."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from topkcrawler.errors import InputError, TopKError
from topkcrawler.textfiles import read_lines

Label = TypeVar("Label")


def read_labels(path: Path, label_of: Callable[[dict[str, Any]], Label]) -> list[Label]:
    labels = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            labels.append(label_of(_json_object(line)))
        except (TopKError, KeyError, ValueError, TypeError, OSError, EOFError, zlib.error) as error:
            cause = f"the field {error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
            raise InputError(f"{path}, line {number}: {cause}. See docs/training.md.") from error
    if not labels:
        raise InputError(f"{path} holds no labels. docs/training.md shows the form of the file.")
    return labels


def _json_object(line: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(row := json.loads(line), dict):
            return row
    raise InputError("expected one JSON object on the line")
