"""Writes files so that a reader sees either the old content or all of the new."""
import contextlib
import os
from collections.abc import Iterator
from typing import IO

from .errors import AislinnError


def _temporary_beside(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.{os.urandom(6).hex()}")


@contextlib.contextmanager
def replacing(path: str, mode: int = 0o666) -> Iterator[IO[bytes]]:
    temporary = _temporary_beside(path)
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            yield file
        os.replace(temporary, path)
    except OSError as error:
        raise AislinnError(f"cannot write '{path}': {error.strerror}") from error
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)


def write(path: str, content: bytes, mode: int = 0o666) -> None:
    with replacing(path, mode) as file:
        file.write(content)


def ensure_writable(path: str, option: str = "--report-dir") -> None:
    """Finds out before a long search that its report could not be written. Makes the folder if need be."""
    folder = os.path.dirname(path) or "."
    if os.path.isdir(path):
        raise AislinnError(f"cannot write '{path}': it is a folder")
    try:
        os.makedirs(folder, exist_ok=True)
        probe = _temporary_beside(path)
        os.close(os.open(probe, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
        os.unlink(probe)
    except OSError as error:
        raise AislinnError(f"cannot write into the folder '{os.path.abspath(folder)}': {error.strerror}; "
                           f"name another with {option}") from error


@contextlib.contextmanager
def empty_folder(path: str | None) -> Iterator[int | None]:
    """A descriptor of the folder for --write-files, which is made if need be."""
    if path is None:
        yield None
        return
    try:
        os.makedirs(path, exist_ok=True)
        if os.listdir(path):
            raise AislinnError(f"--write-files never overwrites, and the folder '{path}' is not empty")
        descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise AislinnError(f"cannot write into the folder '{path}': {error.strerror}") from error
    try:
        yield descriptor
    finally:
        os.close(descriptor)
