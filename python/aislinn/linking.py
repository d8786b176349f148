"""Finds which MPI ABI a program is built for, and refuses one whose libraries Aislinn can't stand in for."""
import functools
import json
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from typing import NamedTuple, NoReturn

from . import symbols
from .errors import AislinnError
from .installation import library_environment, part

_LINKER = "/lib64/ld-linux-x86-64.so.2"
_VERSION, _CXX_BINDINGS = "AISLINN_MPI_VERSION", "AISLINN_CXX_BINDINGS"
_REBUILD = "build it with aislinn-cc, or with the mpicc of Open MPI or MPICH"


class Abi(NamedTuple):
    key: str
    name: str
    library: str  # ours
    sonames: list[str]
    cxx_sonames: list[str]
    versions: dict[str, str]  # MPI_VERSION, by a part of the real library's file name


@functools.cache
def _abis() -> list[Abi]:
    with open(part("share/abis.json")) as file:
        return [Abi(**entry) for entry in json.load(file)]


@functools.cache
def _real_part(name: str) -> str:
    return os.path.realpath(part(name))


def _trace(path: str, variables: dict[str, str]) -> subprocess.CompletedProcess[bytes]:
    """Has the dynamic linker list a file's libraries. It runs none of them."""
    environment = library_environment() | variables | {"LD_TRACE_LOADED_OBJECTS": "1"}
    return subprocess.run([_LINKER, path], env=environment, stdin=subprocess.DEVNULL, capture_output=True)


def _places(traced: subprocess.CompletedProcess[bytes]) -> dict[str, str]:
    lines = re.findall(r"^\t(?:(.+?) => )?(.*/.*?|not found)(?: \(0x\w+\))?$", os.fsdecode(traced.stdout), re.MULTILINE)
    return {library or place: place for library, place in lines}


def _is_ours(path: str) -> bool:
    return path.startswith((_real_part("lib") + "/", _real_part("libexec") + "/"))


class Libraries:
    """What a program loads, and the variables with which it gets Aislinn's MPI library in place of its own."""

    def __init__(self, name: str, path: str) -> None:
        self._name, self._path = name, path
        self._files: dict[str, None] = {}  # by their real paths, in the order of loading
        self._symbols: dict[str, symbols.Symbols] = {}
        self._unread: list[str] = []
        auditors = [part("lib/libaislinn-loader.so"), os.environ.get("LD_AUDIT")]
        self.variables = {"LD_AUDIT": ":".join(filter(None, auditors)), "LD_PRELOAD": os.environ.get("LD_PRELOAD", "")}
        self._trace()
        if [abi.key for abi in self._used()] != ["standard"] or self._absent:
            self._prepare()

    @property
    def paths(self) -> list[str]:
        """Of the libraries, apart from Aislinn's."""
        return [path for path in self._files if not _is_ours(path)][1:]

    def unsupported_functions(self) -> list[str]:
        """The MPI functions that the files import, and that would end a check as incomplete."""
        self._refuse_other_libraries()
        with open(part("share/unsupported.txt")) as file:
            unsupported = {name.lower(): name for name in file.read().split()}
        names = (re.fullmatch(r"p?(.*?)(_f08\w*|_*)", name.lower()) for name in self._imported())
        return sorted({unsupported[name[1]] for name in names if name and name[1] in unsupported})

    def confirm(self, loaded: Sequence[str], is_ok: bool) -> str | None:
        """Judges the files that the ranks have really loaded, and returns the key of their ABI."""
        files = (path for path in loaded if os.path.isfile(path) and os.path.getsize(path))
        if any(path in self._read() for path in self._add(files)) or len(self._used()) > 1:
            self._refuse_other_libraries()
            self._refuse_missing_symbols()
        if is_ok and not self._used():
            raise AislinnError(f"'{self._name}' is not dynamically linked with an MPI library, and has loaded none: "
                               f"{_REBUILD}")
        return next((abi.key for abi in self._used()), None)

    def _add(self, paths: Iterable[str]) -> list[str]:
        """Returns the files that are new."""
        new = [path for path in dict.fromkeys(os.path.realpath(path) for path in paths) if path not in self._files]
        self._files |= dict.fromkeys(new)
        self._unread += new
        return new

    def _read(self, ours: bool = False) -> dict[str, symbols.Symbols]:
        wanted = [path for path in self._unread if ours or not _is_ours(path)]
        self._unread = [path for path in self._unread if path not in wanted]
        self._symbols |= symbols.of_mpi(wanted, os.path.realpath(self._path))
        return {path: table for path, table in self._symbols.items() if ours or not _is_ours(path)}

    def _imported(self) -> dict[str, str]:
        return {name: path for path, table in reversed(self._read().items()) for name in table.imported}

    def _called(self, path: str) -> str:
        return f"'{self._name if path == os.path.realpath(self._path) else path}'"

    def _used(self) -> list[Abi]:
        return [abi for abi in _abis() if _real_part(f"lib/{abi.library}") in self._files]

    def _trace(self) -> None:
        traced = _trace(self._path, self.variables)
        if traced.returncode > 0 and traced.stderr:
            cause = os.fsdecode(traced.stderr).strip().rpartition(": ")[2]
            raise AislinnError(f"'{self._name}' cannot be loaded: {cause}")
        places = _places(traced)
        self._absent = [library for library, place in places.items() if place == "not found"]
        self._add([self._path, *(place for place in places.values() if place != "not found")])
        if sanitizer := next((library for library in places if re.match(r"lib[at]san\.so", library)), None):
            raise AislinnError(f"'{self._name}' uses a sanitizer ({sanitizer}), which cannot run under Valgrind: "
                               "build it without -fsanitize")

    def _prepare(self) -> None:
        self._refuse_other_libraries()
        self._refuse_absent_libraries()
        if not self._used():
            self._refuse_without_mpi()
            return
        abi, = self._used()
        if any("3MPI" in name or "_cxx_" in name for name in self._missing_symbols()):
            self.variables[_CXX_BINDINGS] = "1"
            self._trace()
            self._refuse_absent_libraries()
        self._refuse_missing_symbols()
        if abi.versions:
            self._find_version(abi)

    def _find_version(self, abi: Abi) -> None:
        if _VERSION in os.environ:
            if not re.fullmatch(r"[1-9]\.[0-9]", os.environ[_VERSION]):
                raise AislinnError(f"{_VERSION} is '{os.environ[_VERSION]}', but must be a version of MPI, such as 4.1")
            return
        real = [os.path.basename(os.path.realpath(place))
                for library, place in _places(_trace(self._path, {})).items() if library in abi.sonames]
        for suffix, version in abi.versions.items():
            if any(f"{suffix}." in name for name in real):
                self.variables[_VERSION] = version

    def _user_of(self, sonames: Sequence[str]) -> str:
        """Names a file that needs one of the libraries."""
        return next((f"{self._called(path)} needs {soname}" for path, table in self._read().items()
                     for soname in table.needed if os.path.basename(soname) in sonames),
                    f"'{self._name}' loads {sonames[0]}")

    def _refuse_unknown(self, user: str) -> NoReturn:
        raise AislinnError(f"{user}, an MPI library whose ABI Aislinn doesn't know: {_REBUILD}")

    def _refuse_static(self) -> NoReturn:
        raise AislinnError(f"'{self._name}' has MPI linked in statically, so Aislinn can't take its place: link it "
                           "with the shared MPI library, or build it with aislinn-cc")

    def _refuse_other_libraries(self) -> None:
        """A profiler defines MPI_Init too, but not PMPI_Init, and leaves the work to an MPI library."""
        used = self._used()
        for path, table in self._read().items():
            if "PMPI_Init" in table.defined or (not used and "MPI_Init" in table.defined):
                if path == os.path.realpath(self._path):
                    self._refuse_static()
                self._refuse_unknown(f"'{self._name}' loads '{path}'")
            if any("_f08ts_" in name for name in table.imported) and not symbols.mentions(path, b"gfortran"):
                raise AislinnError(f"{self._called(path)} passes mpi_f08 the array descriptors of another compiler "
                                   "than gfortran: build it with aislinn-fc")
        if len(used) > 1:
            users = " but ".join(f"{self._user_of(abi.sonames + abi.cxx_sonames)} ({abi.name})" for abi in used)
            raise AislinnError(f"two MPI ABIs are mixed, since {users}: build all parts with the mpicc of one "
                               "MPI library")

    def _refuse_absent_libraries(self) -> None:
        for library in self._absent:
            if any(library in abi.cxx_sonames for abi in _abis()):
                raise AislinnError(f"'{self._name}' uses the C++ bindings of MPI-2, which need {library}: install it, "
                                   "or add its folder to LD_LIBRARY_PATH")
            if re.match(r"libmpi(ch)?(_\w+)?\.so", library):
                self._refuse_unknown(self._user_of([library]))
            raise AislinnError(f"'{self._name}' needs {library}, which cannot be found: add its folder to "
                               "LD_LIBRARY_PATH")

    def _refuse_without_mpi(self) -> None:
        if symbols.contains_mpi(self._path):
            self._refuse_static()
        if not any(map(symbols.loads_libraries, self._files)):
            raise AislinnError(f"'{self._name}' is not dynamically linked with an MPI library: {_REBUILD}")

    def _missing_symbols(self) -> dict[str, str]:
        defined = set().union(*(table.defined for table in self._read(ours=True).values()))
        return {name: path for name, path in self._imported().items() if name not in defined}

    def _refuse_missing_symbols(self) -> None:
        """The file would fail to load, which is no fault of the program."""
        if self._used() and (missing := self._missing_symbols()):
            name = min(missing)
            raise AislinnError(f"{self._called(missing[name])} imports {name}, which Aislinn's library for "
                               f"{self._used()[0].name} lacks: {_REBUILD}")
