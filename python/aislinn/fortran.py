"""What a Fortran compiler needs beside a C compiler's flags: the module files, and default kinds that fit MPI's.

A module file belongs to one version of one compiler. So the installation has only the modules' sources, and each
compiler's files are made when they are first needed.
"""
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator

from .errors import AislinnError
from .installation import part

# The modules' only code is what the compiler makes for their types, in case a program passes a handle to CLASS(*).
LIBRARY = "mpi_modules"
_MODULES = ("mpi", "mpi_f08")
_NAMES = "changes the names of MPI's routines"
_KINDS = "changes even the kinds that MPI's declarations spell out"
_REFUSED = {"-fno-underscoring": _NAMES, "-fsecond-underscore": _NAMES, "-finteger-4-integer-8": _KINDS,
            "-freal-8-real-4": _KINDS, "-freal-8-real-10": _KINDS, "-freal-8-real-16": _KINDS}


def _switches(arguments: list[str]) -> set[str]:
    """The -f options that are in force: of one and its contrary, the last."""
    last = {word.replace("-fno-", "-f", 1): word for word in arguments if word.startswith("-f")}
    if last.get("-ff2c") == "-ff2c":
        last.setdefault("-fsecond-underscore", "-fsecond-underscore")
    return set(last.values())


def check_options(arguments: list[str]) -> None:
    switches = _switches(arguments)
    for option in sorted(switches & _REFUSED.keys()):
        remedy = "leave it out" if option in arguments else "-ff2c implies it, so add -fno-second-underscore"
        raise AislinnError(f"{option} {_REFUSED[option]}: {remedy}")
    if "-fdefault-integer-8" in switches:
        print("==AN== WARNING: despite -fdefault-integer-8, MPI_INTEGER and MPI's integer arguments have 4 bytes, "
              "as in a library that was built without it", file=sys.stderr)


class Compiler:
    def __init__(self, command: str) -> None:
        """Raises OSError if it can't be run."""
        self.command = command
        self.version = subprocess.run([command, "--version"], stdin=subprocess.DEVNULL, capture_output=True,
                                      env=os.environ | {"LC_ALL": "C"}).stdout

    def gnu_release(self) -> int:
        """Such as 12, or 0 if it isn't gfortran."""
        found = re.match(rb"GNU Fortran .*\) (\d+)\.", self.version)
        return int(found[1]) if found else 0

    def modules(self) -> str:
        """The folder of its module files and of their LIBRARY."""
        sources = [part(f"share/fortran/{name}.f90") for name in _MODULES]
        identity = hashlib.sha256(self.version or os.fsencode(self.command))
        for source in sources:
            with open(source, "rb") as file:
                identity.update(file.read())
        failures = []
        for cache in _caches():
            folder = os.path.join(cache, f"modules-{identity.hexdigest()[:16]}")
            try:
                if not _is_complete(folder):
                    self._make(sources, folder)
                return folder
            except OSError as error:
                failures.append(f"'{cache}' ({error.strerror})")
        raise AislinnError(f"cannot keep the module files in {' or '.join(failures)}; name a folder in XDG_CACHE_HOME")

    def _make(self, sources: list[str], folder: str) -> None:
        """Of the compilers that a parallel make starts, one does the work and the others wait for it."""
        draft = folder + ".draft"
        os.makedirs(os.path.dirname(folder), exist_ok=True)
        with open(folder + ".lock", "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _is_complete(folder):
                return
            for remains in (draft, folder):
                shutil.rmtree(remains, ignore_errors=True)
            os.mkdir(draft)
            self._compile(sources, draft)
            os.rename(draft, folder)

    def _compile(self, sources: list[str], folder: str) -> None:
        compiler = os.path.abspath(shutil.which(self.command) or self.command)
        objects = [f"{name}.o" for name in _MODULES]
        for command in ([compiler, "-c", "-fPIC", *sources], ["ar", "rcs", f"lib{LIBRARY}.a", *objects]):
            process = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                     stderr=subprocess.STDOUT, text=True, errors="replace")
            if process.returncode:
                break
        if process.returncode or not _is_complete(folder):
            cause = next((line for line in process.stdout.splitlines() if "error" in line.lower()), "they are missing")
            raise AislinnError(f"'{self.command}' cannot make MPI's module files ({cause.strip()}); "
                               "name a gfortran in AISLINN_FC")


def _is_complete(folder: str) -> bool:
    names = [f"lib{LIBRARY}.a", *(f"{name}.mod" for name in _MODULES)]
    return all(os.path.exists(os.path.join(folder, name)) for name in names)


def _caches() -> Iterator[str]:
    """The user's cache, and for a home that can't be written, a temporary folder that nobody else may have filled."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    yield os.path.abspath(os.path.join(home, "aislinn"))
    temporary = os.path.abspath(os.path.join(os.environ.get("TMPDIR") or "/tmp", f"aislinn-{os.getuid()}"))
    try:
        os.makedirs(temporary, 0o700, exist_ok=True)
        status = os.lstat(temporary)
    except OSError:
        return
    if status.st_uid == os.getuid() and not status.st_mode & 0o022:
        yield temporary
