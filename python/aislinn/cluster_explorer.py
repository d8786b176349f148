"""--cluster-explorer: builds the relay (src/relay) with the user's MPI, for this installation and its Python."""
import glob
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile

from .errors import AislinnError
from .installation import PACKAGE, PREFIX, part

_NAME = "aislinn-relay"
_FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", "-O2", "-I."]
_OWN_HEADER = b"#define AISLINN_MPI_H"
_ADVICE = "name the C compiler of the cluster's MPI, such as mpicc"


def _places() -> str:
    """The source of what src/relay/places.h declares."""
    code = (f"import sys; sys.path[0] = {os.path.dirname(PACKAGE)!a}; from aislinn import installation; "
            f"installation.PREFIX = {PREFIX!a}; from aislinn.relay import main; sys.exit(main())")
    places = {"explorer": part("libexec/aislinn-explore"), "python": sys.executable, "command_line": code}
    escaped = {name: "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) for name, text in places.items()}
    return "".join(f'const char places_{name}[] = "{text}";\n' for name, text in escaped.items())


class _Build:
    """In a copy of the sources, where no name has a space, which some of MPI's wrappers would split it at."""

    def __init__(self, compiler: str, folder: str) -> None:
        found = shutil.which(compiler)
        if found is None:
            problem = f"'{compiler}' is not a program" if os.path.exists(compiler) else f"cannot find '{compiler}'"
            raise AislinnError(f"{problem}: {_ADVICE}")
        self._name, self._compiler, self._folder = compiler, os.path.abspath(found), folder
        sources = part("share/src")
        self._texts = {"relay/places.c": _places().encode()}
        for name in sorted(glob.glob("*/*.[ch]", root_dir=sources)):
            with open(os.path.join(sources, name), "rb") as file:
                self._texts[name] = file.read()
        for name, text in self._texts.items():
            os.makedirs(os.path.join(folder, os.path.dirname(name)), exist_ok=True)
            with open(os.path.join(folder, name), "wb") as copy:
                copy.write(text)

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run([self._compiler, *arguments], cwd=self._folder, stdin=subprocess.DEVNULL,
                                  capture_output=True, env=os.environ | {"LC_ALL": "C"})
        except OSError as error:
            raise AislinnError(f"cannot run '{self._name}': {error.strerror}") from error

    def _failure(self, process: subprocess.CompletedProcess[bytes]) -> AislinnError:
        lines = os.fsdecode(process.stderr).strip().splitlines()
        causes = [line for line in lines if "error" in line.lower() or "undefined" in line] or lines
        cause = causes[0].strip() if causes else f"it ends with status {process.returncode}, and has made nothing"
        return AislinnError(f"'{self._name}' cannot build an MPI program ({cause}): {_ADVICE}")

    def identity(self) -> str:
        """One wrapper may stand for several libraries, as the loaded modules say. Its mpi.h and -show tell which."""
        header = self._run(*_FLAGS, "-E", "-dD", "relay/post.c")
        if header.returncode:
            raise self._failure(header)
        if _OWN_HEADER in header.stdout:
            raise AislinnError(f"'{self._name}' builds programs to be checked, and has no real MPI: {_ADVICE}")
        lines = [line for line in header.stdout.splitlines() if os.fsencode(self._folder) not in line]
        parts = [os.fsencode(self._compiler), self._run("-show").stdout, *lines, *self._texts.values()]
        return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]

    def link(self) -> str:
        process = self._run(*_FLAGS, *(name for name in self._texts if name.endswith(".c")), "-o", _NAME)
        if process.returncode or not os.path.exists(path := os.path.join(self._folder, _NAME)):
            raise self._failure(process)
        return path


def make(compiler: str) -> str:
    """The relay's path. No temporary folder stands in for the cache, since other nodes wouldn't see it."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    cache = os.path.abspath(os.path.join(home, "aislinn"))
    try:
        os.makedirs(cache, exist_ok=True)
        draft = tempfile.TemporaryDirectory(prefix=".draft-", dir=cache)
    except OSError as error:
        raise AislinnError(f"cannot write into '{cache}': {error.strerror}; name another in XDG_CACHE_HOME") from error
    with draft:
        build = _Build(compiler, draft.name)
        path = os.path.join(cache, f"cluster-{build.identity()}", _NAME)
        if not os.path.exists(path):
            made = build.link()
            os.makedirs(os.path.dirname(path), exist_ok=True)
            os.replace(made, path)
    return path
