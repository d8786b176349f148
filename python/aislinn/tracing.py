"""Runs a wrapper natively, under ptrace, up to the moment at which it becomes the program that it wraps."""
import contextlib
import ctypes
import os
import resource
import signal
import struct
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from .errors import AislinnError

# From linux/ptrace.h, linux/wait.h and elf.h.
_TRACE_ME, _CONTINUE, _SET_OPTIONS = 0, 7, 0x4200
_OPTIONS = 0x2 | 0x4 | 0x8 | 0x10 | 0x100000  # fork, vfork, clone, exec; all are killed when the tracer ends
_EVENT_EXEC = 4
_ALL_OF_THIS_THREAD = 0x40000000 | 0x20000000
_AT_EXECFN = 31
_PATH_MAX = 4096

_ptrace = ctypes.CDLL(None, use_errno=True).ptrace
_ptrace.argtypes = [ctypes.c_long] * 4


@dataclass(frozen=True)
class Image:
    """A process just after exec, before any instruction of its new program."""
    path: str  # of the executable, which for a script is its interpreter
    name: str  # what exec was given
    arguments: list[str]
    environment: dict[str, str]
    folder: str
    stack_limit: int
    keeps_input: bool
    is_child: bool


def _read(process: int, name: str) -> bytes:
    with open(f"/proc/{process}/{name}", "rb") as file:
        return file.read()


def _words(process: int, name: str) -> list[str]:
    return [os.fsdecode(word) for word in _read(process, name).split(b"\0")[:-1]]


def _executed_name(process: int) -> str:
    address = next(value for kind, value in struct.iter_unpack("QQ", _read(process, "auxv")) if kind == _AT_EXECFN)
    with open(f"/proc/{process}/mem", "rb", buffering=0) as memory:
        return os.fsdecode(os.pread(memory.fileno(), _PATH_MAX, address).partition(b"\0")[0])


def _image(process: int, first: int, given_input: int) -> Image:
    folder, name = os.readlink(f"/proc/{process}/cwd"), _executed_name(process)
    called, *arguments = _words(process, "cmdline") or [name]
    # Links stay as they are named, since Python finds its virtual environment by them.
    executable = os.path.realpath(f"/proc/{process}/exe")
    named = (os.path.join(folder, each) for each in (name, called))
    path = next((each for each in named if os.path.realpath(each) == executable), executable)
    environment = {key: value for key, _, value in (word.partition("=") for word in _words(process, "environ"))}
    own_input = f"/proc/{process}/fd/0"
    keeps_input = os.path.exists(own_input) and os.path.samestat(os.stat(own_input), os.fstat(given_input))
    return Image(path, name, arguments, environment, folder, resource.prlimit(process, resource.RLIMIT_STACK)[0],
                 keeps_input, process != first)


def _follow(first: int, given_input: int, is_wanted: Callable[[Image], bool]) -> Image | int:
    started: set[int] = set()
    while True:
        process, status = os.waitpid(-1, _ALL_OF_THIS_THREAD)
        if not os.WIFSTOPPED(status):
            if process == first:
                return os.waitstatus_to_exitcode(status)
            continue
        if not started:
            _ptrace(_SET_OPTIONS, process, 0, _OPTIONS)
        if status >> 16 == _EVENT_EXEC:
            with contextlib.suppress(ProcessLookupError, FileNotFoundError, PermissionError):  # killed, or secret
                if is_wanted(image := _image(process, first, given_input)):
                    return image
        # The first stop of each process, and each event, is ptrace's own.
        _ptrace(_CONTINUE, process, 0, os.WSTOPSIG(status) if process in started and not status >> 16 else 0)
        started.add(process)


def _be_traced() -> None:
    if _ptrace(_TRACE_ME, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "ptrace")


def _trace(command: list[str], environment: dict[str, str], quiet: bool, is_wanted: Callable[[Image], bool],
           running: list[subprocess.Popen[bytes]]) -> Image | int:
    output = subprocess.DEVNULL if quiet else None
    with open(os.memfd_create("input"), "rb") as empty:
        try:
            running.append(subprocess.Popen(command, env=environment, stdin=empty, stdout=output, stderr=output,
                                            preexec_fn=_be_traced))
        except subprocess.SubprocessError as error:
            raise AislinnError(f"cannot follow '{command[0]}', since ptrace is not allowed here: "
                               "name the MPI program that it starts") from error
        return _follow(running[0].pid, empty.fileno(), is_wanted)


def run_until(command: list[str], environment: dict[str, str], is_wanted: Callable[[Image], bool],
              time_limit: float | None, quiet: bool) -> Image | int:
    """The first image that is wanted, or else the command's status. No process is left. Raises TimeoutError.

    The tracer is a thread of its own, so that it waits for no other child of this process.
    """
    running: list[subprocess.Popen[bytes]] = []
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(_trace, command, environment, quiet, is_wanted, running)
        try:
            return outcome.result(time_limit)
        finally:
            if running and not outcome.done():
                os.kill(running[0].pid, signal.SIGKILL)
