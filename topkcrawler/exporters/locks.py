"""Locks between processes, which end when their holder dies."""

import os
import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# Windows forbids reading the bytes that are locked, so these lie far beyond any file's end. It has no shared
# lock: a sharer takes one of the bytes, and a sole holder all of them.
_FIRST_BYTE = 2**43
_BYTES = 2**30
_SECONDS_BETWEEN_TRIES = 0.01


@contextmanager
def locked(descriptor: int, *, wait: bool, shared: bool = False) -> Iterator[None]:
    """Lock an open file. Without `wait`, BlockingIOError if it is taken. The file's position is lost."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        yield
        return
    import msvcrt

    start, length = (_FIRST_BYTE + random.randrange(_BYTES), 1) if shared else (_FIRST_BYTE, _BYTES)
    while True:
        os.lseek(descriptor, start, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, length)
            break
        except PermissionError:
            if not wait:
                raise BlockingIOError from None
            time.sleep(_SECONDS_BETWEEN_TRIES)
    try:
        yield
    finally:
        os.lseek(descriptor, start, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, length)


@contextmanager
def lock_file(path: Path, *, shared: bool) -> Iterator[None]:
    """Hold a file that exists only to be locked, and that its last holder removes. Raises BlockingIOError."""
    while True:
        with path.open("ab") as file, locked(file.fileno(), wait=False, shared=shared):
            # The last holder may have removed it between the opening and the locking.
            if os.fstat(file.fileno()).st_nlink:
                yield
                break
    with suppress(OSError):
        if sys.platform == "win32":
            path.unlink()  # which fails while another has it open
        else:
            with path.open("rb+") as last, locked(last.fileno(), wait=False):
                if os.fstat(last.fileno()).st_nlink:
                    path.unlink()
