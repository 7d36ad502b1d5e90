"""The folders that the batch tool reads, and the one in which it writes unfinished files."""
import fcntl
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_STAGING = ".batch-"


def visible_files(folder: Path, fail: Callable[[Path, str], None],
                  above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """In order, and through links, but for one that leads back to a folder on its own way."""
    if (real := folder.resolve()) in above:
        return
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        fail(folder, str(error.strerror))
        return
    for path in paths:
        try:
            path.stat()
        except OSError as error:  # A link to nothing, or a folder that may be listed but not entered.
            fail(path, str(error.strerror))
            continue
        if path.is_dir():
            yield from visible_files(path, fail, above | {real})
        elif path.is_file():
            yield path


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def staging(output: Path) -> Iterator[Path]:
    """A new hidden folder in `output`. Those that killed runs have left are removed.

    Each run holds a shared lock on `output`, so the one that can have it alone knows that the others are
    over.
    """
    output.mkdir(parents=True, exist_ok=True)
    with suppress(OSError), _locked(output, fcntl.LOCK_EX | fcntl.LOCK_NB):
        for left in output.glob(_STAGING + "[a-z0-9_]" * 8):
            shutil.rmtree(left, ignore_errors=True)
    with _locked(output, fcntl.LOCK_SH), tempfile.TemporaryDirectory(prefix=_STAGING, dir=output) as folder:
        yield Path(folder)
