"""Output that appears whole or not at all."""

import os
import re
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from textfeat.errors import InputError, UsageError

_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}


def check_output(path: str | os.PathLike[str], inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that cannot or must not be written, before any work is spent on it."""
    path = Path(path)
    with writing(path):
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Name a file to write.")
        if path.is_file():
            for source in inputs:
                inside = source.is_dir() and path.resolve().is_relative_to(source.resolve())
                if inside or (source.exists() and path.samefile(source)):
                    raise UsageError(f"{path} is part of the input. Name another file to write.")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
        if not is_stream(path):
            # Only trying tells: permissions say nothing of read-only disks or overlong names.
            trial = _beside(Path(os.path.realpath(path)))
            trial.touch()
            trial.unlink()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended without an error."""
    path = Path(path)
    with writing(path):
        if is_stream(path):
            # Opening a redirected /dev/stdout anew would overwrite what it already holds.
            standard = _STANDARD_STREAMS.get(str(path))
            with os.fdopen(os.dup(standard), "wb") if standard else path.open("ab") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))  # A link stays a link.
        draft = _beside(target)
        try:
            with draft.open("xb") as file:
                with suppress(OSError):
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def scratch_for(output: Path | None) -> Iterator[Path]:
    """A private folder that is gone when the block ends.

    It is on the output's disk, since the temporary folder is often small, or in memory.
    """
    if output is None or (is_stream(output) and not output.is_dir()):
        place = Path(tempfile.gettempdir(), "textfeat")
    else:
        place = output / "textfeat" if output.is_dir() else output
    with writing(output or place):
        folder = _beside(Path(os.path.realpath(place)))
        folder.mkdir(0o700)
        try:
            yield folder
        finally:
            # Renamed first, so that work which is still running can add nothing to it.
            shutil.rmtree(folder.rename(folder.with_suffix(".gone")), ignore_errors=True)


def _beside(target: Path) -> Path:
    """Hidden, so that a draft left by a killed process is never read as part of a corpus."""
    return target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")


def is_stream(path: Path) -> bool:
    """A device, a pipe or an open descriptor: written to, never replaced."""
    if str(path) in _STANDARD_STREAMS or re.fullmatch(r"/(dev|proc/\w+)/fd/\d+", str(path)):
        return True
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


@contextmanager
def writing(path: Path | None) -> Iterator[None]:
    """Turn a failure to write a file, or standard output for None, into an InputError."""
    try:
        yield
    except BrokenPipeError:
        raise  # A reader that has seen enough is no fault.
    except OSError as error:
        cause = error.strerror or str(error)
        if path and isinstance(error, FileNotFoundError) and not path.parent.exists():
            cause = f"there is no folder {path.parent}"
        raise InputError(f"Cannot write {path or 'standard output'}: {cause}.") from error
