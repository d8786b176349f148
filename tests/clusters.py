"""Starts checks as jobs of Debian's MPI libraries.

`PYTHONPATH=python python3 tests/clusters.py MPI K FOLDER` fills FOLDER like bin/, with an aislinn that has K explorers.
"""
import contextlib
import functools
import os
import select
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

from driving import BIN, PREFIX, Result

# Open MPI would talk of each status but 0, and linger for a second after it.
LAUNCHERS = {"mpich": ["mpiexec.mpich"],
             "openmpi": ["mpiexec.openmpi", "--oversubscribe", "--allow-run-as-root", "--bind-to", "none", "--quiet",
                         "--mca", "odls_base_sigkill_timeout", "0"]}


@functools.cache
def relay(mpi, prefix=PREFIX):
    environment = os.environ | {"AISLINN_PREFIX": str(prefix), "XDG_CACHE_HOME": str(Path(prefix).parent / "cache")}
    command = [BIN / "aislinn", "--cluster-explorer", f"mpicc.{mpi}"]
    return subprocess.check_output(command, env=environment, text=True).removesuffix("\n")


def command(mpi, explorers, *launcher_options, prefix=PREFIX):
    """The words that stand for `aislinn`."""
    return [*LAUNCHERS[mpi], *launcher_options, "-n", str(explorers), relay(mpi, prefix)]


def _processes():
    """The parent and the name of each living process."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            head, _, tail = path.read_text(errors="replace").rpartition(") ")
            state, parent = tail.split()[:2]
            if state != "Z":
                found[int(path.parent.name)] = int(parent), head.partition("(")[2]
    return found


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class Job:
    """A command that runs while a test does something to it. Leaving the `with` block ends what is left of it."""

    def __init__(self, words, folder, **keywords):
        self.folder = folder
        self.launcher = subprocess.Popen(words, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                         stderr=subprocess.PIPE, text=True, start_new_session=True, **keywords)
        self._seen = {}

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.processes()
        for process in self._left():
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        self.launcher.communicate()

    def _left(self):
        return [process for process, (_, name) in _processes().items() if self._seen.get(process) == name]

    def processes(self, name=""):
        """The launcher and its descendants, or those whose name begins so."""
        living, family = _processes(), [self.launcher.pid]
        for member in family:
            family += [process for process, (parent, _) in living.items() if parent == member]
        names = {process: living[process][1] for process in family if process in living}
        self._seen |= names
        return [process for process in names if names[process].startswith(name)]

    def relays(self):
        """By rank."""
        def rank(process):
            words = Path(f"/proc/{process}/environ").read_bytes().split(b"\0")
            return next(int(word.split(b"=")[1]) for word in words if word.startswith((b"PMI_RANK=", b"PMIX_RANK=")))
        return sorted(self.processes("aislinn-relay"), key=rank)

    def wait_for_output(self):
        """With --stdout=print, the search is then under way."""
        assert select.select([self.launcher.stdout], [], [], 30)[0]
        self.processes()  # while they are still its descendants

    def finish(self):
        """Also waits for all processes that have been seen, since none may stay behind."""
        self.processes()
        stdout, stderr = self.launcher.communicate(timeout=60)
        wait_for(lambda: not self._left())
        return Result(self.launcher.returncode, stdout, stderr, self.folder)


def write_commands(mpi, explorers, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for original in BIN.glob("aislinn*"):
        words = command(mpi, explorers) if original.name == "aislinn" else [str(original)]
        (folder / original.name).unlink(missing_ok=True)
        (folder / original.name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (folder / original.name).chmod(0o755)


if __name__ == "__main__":
    write_commands(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
