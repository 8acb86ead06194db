"""The title model's file: three linear-chain CRFs in CRFsuite's format, in one zip."""

import io
import threading
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pycrfsuite

from topkcrawler.errors import InputError
from topkcrawler.modelfiles import read_model

TITLES_FILE = "titles.zip"

NUMBERS = "numbers"
"""Labels a title's numbers, in their order, YES (this is k) or NO."""
RANKINGS = "rankings"
"""Labels its ranking words YES (this heads a list) or NO."""
FIELDS = "fields"
"""Labels its words with a field's name, or NO."""
YES, NO = "yes", "no"

# A model is only right for the features that it was trained on: raise this when they change.
_VERSION = b"topkcrawler titles 1"


class Crf:
    def __init__(self, model: bytes) -> None:
        self._model = model  # the tagger reads these bytes in place
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)
        self.labels = frozenset(self._tagger.labels())
        self._lock = threading.Lock()

    @contextmanager
    def given(self, sequence: list[list[str]]) -> Iterator[Any]:
        """The tagger, set to this sequence. It holds one at a time, so threads take turns."""
        with self._lock:
            self._tagger.set(sequence)
            yield self._tagger

    def chances(self, sequence: list[list[str]]) -> list[float]:
        """The probability of YES at each position."""
        if YES not in self.labels:
            return [0.0] * len(sequence)
        with self.given(sequence) as tagger:
            return [tagger.marginal(YES, at) for at in range(len(sequence))]


def read_crfs(models: Path | None) -> dict[str, Crf]:
    try:
        with zipfile.ZipFile(io.BytesIO(read_model(TITLES_FILE, models))) as archive:
            if archive.comment != _VERSION:
                raise ValueError("it is of another version")
            return {name: Crf(archive.read(f"{name}.crfsuite")) for name in (NUMBERS, RANKINGS, FIELDS)}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise InputError(
            f"Cannot use {TITLES_FILE} in {models or 'the package'}: {error}. "
            "Build it again with `train titles`."
        ) from error


def write_crfs(crfs: Mapping[str, bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{TITLES_FILE}.part"
    with zipfile.ZipFile(draft, "w") as archive:
        archive.comment = _VERSION
        for name, model in crfs.items():
            # A ZipInfo has a fixed date, so the same labels give the same file.
            archive.writestr(zipfile.ZipInfo(f"{name}.crfsuite"), model, zipfile.ZIP_DEFLATED)
    draft.replace(folder / TITLES_FILE)
