"""The file of --checkpoint and --resume: a zip archive with a description of the check and the explorer's journal."""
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
from typing import IO

from . import files, program
from .console import Console
from .errors import AislinnError
from .explorer import Explorer, Message
from .installation import part
from .text import to_native, to_text

FORMAT = 1
_HEAD, _JOURNAL = "checkpoint.json", "journal"
_INTERVAL = 300  # seconds between two saves, or ten times what the last one took
_PIECE = 1 << 20
_MAY_DIFFER = ("workers", "time_limit", "memory_limit", "max_states", "stdout_samples", "stderr_samples")
_BUILD = ("libexec/aislinn-explore", "libexec/aislinn-amd64-linux", "lib/libmpi_abi.so.1", "lib/libaislinn-guest.so")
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


class Checkpoint:
    """The journal of one check, in a file without a name."""

    def __init__(self, journal: IO[bytes], check: Message, path: str | None, console: Console) -> None:
        self._journal, self._path, self._console = journal, path, console
        self._resumed = ""
        self._head: Message = {"format": FORMAT, "build": _build(), "check": check, "environment": {}, "advances": 0}
        self._due = time.monotonic() + _INTERVAL

    def load(self, path: str) -> None:
        self._resumed = path
        try:
            with zipfile.ZipFile(path) as archive:
                head = self._checked(json.loads(archive.read(_HEAD)))
                if head["build"] != self._head["build"]:
                    self._console.warning(f"'{path}' is from another build of Aislinn, so the search starts anew")
                    return
                with archive.open(_JOURNAL) as journal:
                    shutil.copyfileobj(journal, self._journal, _PIECE)
                self._journal.flush()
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
        return {"journal_fd": self._journal.fileno(), "advances_known": self._head["advances"]}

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
        if document.get("cut_short", True) and self._save():
            self._console.info(f"Checkpoint written into '{self._path}'")
        return document

    def _show(self, event: Message) -> None:
        self._console.show(event)
        self._head["advances"] = max(self._head["advances"], event.get("advances", 0))
        if (start := time.monotonic()) >= self._due:
            self._save()
            self._due = time.monotonic() + max(_INTERVAL, 10 * (time.monotonic() - start))

    def _save(self) -> bool:
        """A failure costs neither the search nor its report."""
        try:
            if self._path is not None:
                self._write(self._path)
        except AislinnError as error:
            self._console.warning(f"The checkpoint was not saved: {error}")
            return False
        return self._path is not None

    def _write(self, path: str) -> None:
        """The explorer may go on writing meanwhile. The file holds the environment, and so is for its owner alone."""
        source = self._journal.fileno()
        size = os.fstat(source).st_size
        with files.replacing(path, 0o600) as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(_HEAD, json.dumps(self._head))
                with archive.open(_JOURNAL, "w", force_zip64=True) as journal:
                    for offset in range(0, size, _PIECE):
                        journal.write(os.pread(source, min(_PIECE, size - offset), offset))
            file.flush()
            os.fsync(file.fileno())


@contextlib.contextmanager
def kept(path: str | None, resumed: str | None, check: Message, console: Console) -> Iterator[Checkpoint]:
    """The journal lies beside the checkpoint, where there is room for it."""
    if path is not None:
        files.ensure_writable(path, "--checkpoint")
    with tempfile.TemporaryFile(dir=None if path is None else os.path.dirname(path)) as journal:
        checkpoint = Checkpoint(journal, check, path, console)
        if resumed is not None:
            checkpoint.load(resumed)
        yield checkpoint
