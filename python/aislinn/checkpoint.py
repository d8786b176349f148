"""The file of --checkpoint and --resume: a zip archive with a description of the check, the journal and frontiers."""
import collections
import contextlib
import hashlib
import json
import os
import resource
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from . import files, program
from .console import Console
from .errors import AislinnError
from .explorer import Explorer, Message
from .installation import part
from .text import to_native, to_text

FORMAT = 1
_HEAD, _JOURNAL, _INPUTS, _OPEN_WORK = "checkpoint.json", "journal", "inputs", "open-work-"
_INTERVAL = 300  # seconds between two saves, or ten times what the last one took
_SETTLING = 5
_CHUNK = 1 << 20
_MAY_DIFFER = ("workers", "time_limit", "memory_limit", "max_states", "stdout_samples", "stderr_samples")
_BUILD = ("libexec/aislinn-explore", "libexec/aislinn-amd64-linux", "lib/libmpi_abi.so.1", "lib/libaislinn-guest.so",
          "lib/libaislinn-mpich.so", "lib/libaislinn-openmpi.so", "lib/libaislinn-python.so")
_MEMBERS = {"build": str, "check": dict, "environment": dict, "advances": int}


def _build() -> str:
    """Only the Aislinn that has written a journal can read it, and only from the same place."""
    parts = "".join(path + program.fingerprint(path) for path in map(part, _BUILD))
    return hashlib.sha256(os.fsencode(parts)).hexdigest()


def describe(command: Sequence[str], settings: Message) -> Message:
    """What must be the same when it is resumed. The keys are for the user."""
    return {"executable": [to_text(command[0]), program.fingerprint(command[0])],
            "list of arguments": list(map(to_text, command[1:])), "working folder": to_text(os.getcwd()),
            "limit of the stack": list(resource.getrlimit(resource.RLIMIT_STACK)),
            "limit of the address space": resource.getrlimit(resource.RLIMIT_AS)[0],
            "settings": {name: value for name, value in settings.items() if name not in _MAY_DIFFER}}


def _difference(stored: Message, present: Message) -> str | None:
    for name, value in present.items():
        if stored.get(name) == value:
            continue
        if name != "settings" or not isinstance(old := stored.get(name), dict):
            return f"it was written with another {name}"
        setting = min(key for key in old | value if old.get(key) != value.get(key))
        return f"its setting '{setting}' is {json.dumps(old.get(setting))}, and not {json.dumps(value.get(setting))}"
    return None


@dataclass
class _Piece:
    """Some bytes of a file without a name."""
    file: IO[bytes]
    start: int
    size: int

    def copy(self, archive: zipfile.ZipFile, name: str) -> None:
        with archive.open(name, "w", force_zip64=True) as member:
            for done in range(0, self.size, _CHUNK):
                member.write(os.pread(self.file.fileno(), min(_CHUNK, self.size - done), self.start + done))


class Checkpoint:
    """The members of one check's archive. They lie beside the checkpoint, where there is room for them."""

    def __init__(self, check: Message, path: str | None, console: Console) -> None:
        self._path, self._console = path, console
        self._journal, self._stored, self._open_work = self._scratch(), self._scratch(), self._scratch()
        self._pieces: dict[str, _Piece] = {}
        self._resumed = ""
        self._head: Message = {"format": FORMAT, "build": _build(), "check": check, "environment": {}, "advances": 0}
        self._due = time.monotonic() + _INTERVAL

    def _scratch(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=None if self._path is None else os.path.dirname(self._path))

    def close(self) -> None:
        for file in (self._journal, self._stored, self._open_work, *(piece.file for piece in self._pieces.values())):
            with contextlib.suppress(OSError):  # it would try once more to write what had no room
                file.close()

    def _extract(self, archive: zipfile.ZipFile, name: str, file: IO[bytes]) -> _Piece:
        start = file.tell()
        with archive.open(name) as member:
            shutil.copyfileobj(member, file, _CHUNK)
        file.flush()
        return _Piece(file, start, file.tell() - start)

    def load(self, path: str) -> None:
        self._resumed = path
        try:
            with zipfile.ZipFile(path) as archive:
                head = self._checked(json.loads(archive.read(_HEAD)))
                self._pieces = {name: self._extract(archive, name, self._open_work)
                                for name in archive.namelist() if name.startswith(_OPEN_WORK)}
                if head["build"] != self._head["build"]:
                    self._console.warning(f"'{path}' is from another build of Aislinn, so " + (
                        "the search goes on with its open work, and then visits its other states again"
                        if self._pieces else "its search, which was still small, starts anew"))
                    return
                self._extract(archive, _JOURNAL, self._journal)
                self._pieces |= {name: self._extract(archive, name, self._stored)
                                 for name in archive.namelist() if name not in (_HEAD, _JOURNAL, *self._pieces)}
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, NotImplementedError) as error:
            raise AislinnError(f"cannot resume '{path}': it is damaged, or no checkpoint") from error
        except AislinnError as error:
            raise AislinnError(f"cannot resume '{path}': {error}") from error
        self._head = head

    def _checked(self, head: object) -> Message:
        if not isinstance(head, dict) or not isinstance(head["format"], int):
            raise ValueError
        if head["format"] > FORMAT:
            raise AislinnError(f"it has the format {head['format']}, and so is from a newer Aislinn")
        if not all(isinstance(head[name], kind) for name, kind in _MEMBERS.items()):
            raise ValueError
        if difference := _difference(head["check"], self._head["check"]):
            raise AislinnError(difference)
        return head

    def settings(self) -> Message:
        return {"journal_fd": self._journal.fileno(), "advances_known": self._head["advances"],
                "frontiers_fd": self._stored.fileno(), "open_work_fd": self._open_work.fileno(),
                "saves": self._path is not None}

    def environment(self, present: dict[str, str]) -> dict[str, str]:
        """That of the first run, since it lies in the ranks' memory."""
        if not self._head["environment"]:
            self._head["environment"] = {to_text(name): to_text(value) for name, value in present.items()}
        return {to_native(name): to_native(value) for name, value in self._head["environment"].items()}

    def follow(self, explorer: Explorer) -> Message:
        """In place of its `finish`. The search is saved if it was stopped, also if the explorer was killed."""
        document = explorer.finish(self._show)
        if "refusal" in document:
            raise AislinnError(f"cannot resume '{self._resumed}': {document['refusal']}")
        if document.get("stats", {}).pop("frontier_dropped", False):
            self._console.warning(f"The states in '{self._resumed}' could not be reached again, so the search went "
                                  "through them anew")
        if self._path is not None and document.get("cut_short", True) and self._save():
            self._console.info(f"Checkpoint written into '{self._path}'")
        return document

    def _show(self, event: Message) -> None:
        if event["event"] == "piece":
            self._take_piece(event["name"], event["size"], event["stream"])
            return
        self._console.show(event)
        self._head["advances"] = max(self._head["advances"], event.get("advances", 0))
        if (start := time.monotonic()) >= self._due and self._path is not None:
            self._save()
            self._due = start + max(_INTERVAL, 10 * (time.monotonic() - start))

    def _take_piece(self, name: str, size: int, stream: IO[bytes]) -> None:
        """A frontier is saved in a moment, or when the check ends. One that is cut short replaces nothing."""
        chunks = (stream.read(min(_CHUNK, size - done)) for done in range(0, size, _CHUNK))
        try:
            with contextlib.ExitStack() as owner:
                file = owner.enter_context(self._scratch())
                file.writelines(chunks)
                file.flush()
                if file.tell() != size:
                    return
                owner.pop_all()
        except OSError as error:
            self._console.warning(f"The checkpoint is no longer kept up: {error.strerror}")
            self._path = None
            collections.deque(chunks, maxlen=0)
            return
        if name in self._pieces and self._pieces[name].file not in (self._stored, self._open_work):
            self._pieces[name].file.close()
        self._pieces[name] = _Piece(file, 0, size)
        if name != _INPUTS:
            self._due = time.monotonic() + _SETTLING

    def _save(self) -> bool:
        """A failure costs neither the search nor its report."""
        assert self._path is not None
        try:
            self._write(self._path)
        except AislinnError as error:
            self._console.warning(f"The checkpoint was not saved: {error}")
            return False
        return True

    def _write(self, path: str) -> None:
        """The explorer may go on writing meanwhile. The file holds the environment, and so is for its owner alone."""
        journal = _Piece(self._journal, 0, os.fstat(self._journal.fileno()).st_size)
        with files.replacing(path, 0o600) as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(_HEAD, json.dumps(self._head))
                for name, piece in ({_JOURNAL: journal} | self._pieces).items():
                    piece.copy(archive, name)
            file.flush()
            os.fsync(file.fileno())


@contextlib.contextmanager
def kept(path: str | None, resumed: str | None, check: Message, console: Console) -> Iterator[Checkpoint]:
    if path is not None:
        files.ensure_writable(path, "--checkpoint")
    with contextlib.closing(Checkpoint(check, path, console)) as checkpoint:
        if resumed is not None:
            checkpoint.load(resumed)
        yield checkpoint
