"""The locks' Windows side, against a stand-in for msvcrt that behaves as its documentation says."""

import os
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from topkcrawler.exporters import locks
from topkcrawler.exporters.jsonlines import LineFile


@pytest.fixture
def held(monkeypatch):
    """The stretches of bytes that are locked."""
    stretches = []

    def locking(descriptor, mode, length):
        start = os.lseek(descriptor, 0, os.SEEK_CUR)
        if mode == "unlock":
            stretches.remove((start, start + length))
        elif any(start < end and first < start + length for first, end in stretches):
            raise PermissionError
        else:
            stretches.append((start, start + length))

    monkeypatch.setitem(
        sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK="try", LK_UNLCK="unlock")
    )
    monkeypatch.setattr(locks, "sys", SimpleNamespace(platform="win32"))
    return stretches


@pytest.mark.parametrize("shared", [(True, True), (True, False), (False, True), (False, False)])
def test_only_sharers_hold_a_lock_together(tmp_path, held, shared):
    with ExitStack() as stack:
        stack.enter_context(locks.lock_file(tmp_path / "lock", shared=shared[0]))
        if not all(shared):
            stack.enter_context(pytest.raises(BlockingIOError))
        stack.enter_context(locks.lock_file(tmp_path / "lock", shared=shared[1]))
        assert len(held) == 2
    assert (held, list(tmp_path.iterdir())) == ([], [])


def test_a_line_waits_for_the_lock(tmp_path, held, monkeypatch):
    (path := tmp_path / "lists.jsonl").write_bytes(b"{}\n")
    with ExitStack() as other:
        other.enter_context(locks.locked(other.enter_context(path.open("ab")).fileno(), wait=False))
        monkeypatch.setattr(locks, "time", SimpleNamespace(sleep=lambda seconds: other.close()))
        LineFile(path).append(b"[]\n")
        assert held == []
    assert path.read_bytes() == b"{}\n[]\n"
