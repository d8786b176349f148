"""Finds the program to check, and refuses one that Aislinn can't drive."""
import mmap
import os
import re
import subprocess

from .errors import AislinnError
from .installation import library_environment, part

_LOADER = "/lib64/ld-linux-x86-64.so.2"
_MPI = "libmpi_abi.so"
_ELF = b"\x7fELF"
_ELF_64_BIT, _ELF_X86_64 = b"\x02", b"\x3e\x00"
_EXECUTABLE_TYPES = (b"\x02\x00", b"\x03\x00")
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".C")
_REBUILD = "build it with aislinn-cc or aislinn-c++"


def locate(name: str) -> str:
    """The path of a file, which is looked for in the current folder and then on PATH."""
    on_path = [] if "/" in name else [os.path.join(folder, name) for folder in os.get_exec_path()]
    path = next((path for path in (name, *on_path) if os.path.isfile(path)), None)
    if path is None and os.path.exists(name):
        raise AislinnError(f"'{name}' is {'a folder' if os.path.isdir(name) else 'a special file'}, not a program")
    if path is None:
        raise AislinnError(f"cannot find the program '{name}'" + (" in this folder or on PATH" if on_path else ""))
    return path


def find(name: str) -> str:
    """The absolute path of an executable."""
    path = locate(name)
    _check_format(name, path)
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def _check_format(name: str, path: str) -> None:
    with open(path, "rb") as file:
        header = file.read(20)
    if name.endswith(_SOURCE_SUFFIXES) and not header.startswith(_ELF):
        raise AislinnError(f"'{name}' is source code: first {_REBUILD}")
    if not os.access(path, os.X_OK):
        raise AislinnError(f"'{name}' is not executable")
    if not header.startswith(_ELF) or header[16:18] not in _EXECUTABLE_TYPES:
        raise AislinnError(f"'{name}' is not a Linux executable")
    if (header[4:5], header[18:20]) != (_ELF_64_BIT, _ELF_X86_64):
        raise AislinnError(f"'{name}' is not built for x86-64, the only processor that Aislinn supports")


class Libraries:
    """What a program loads, apart from MPI, and the variables with which it gets Aislinn's MPI library."""

    def __init__(self, places: dict[str, str]) -> None:
        self.paths = [place for library, place in places.items() if not library.startswith(_MPI)]
        # An RPATH comes before LD_LIBRARY_PATH.
        is_foreign = any(library.startswith(_MPI) and os.path.realpath(place) != os.path.realpath(part(f"lib/{_MPI}.1"))
                         for library, place in places.items())
        preloaded = [os.environ.get("LD_PRELOAD"), "libaislinn-mpi.so" * is_foreign]
        self.variables = {"LD_PRELOAD": ":".join(filter(None, preloaded))}


def check_libraries(name: str, path: str) -> Libraries:
    """Among the libraries that the program loads must be one with the standard MPI ABI."""
    environment = library_environment() | {"LD_TRACE_LOADED_OBJECTS": "1"}
    traced = subprocess.run([_LOADER, path], env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if traced.returncode > 0 and traced.stderr:
        cause = os.fsdecode(traced.stderr).strip().rpartition(": ")[2]
        raise AislinnError(f"'{name}' cannot be loaded: {cause}")
    libraries = dict(re.findall(r"^\t(.+?) => (.+?)(?: \(0x\w+\))?$", os.fsdecode(traced.stdout), re.MULTILINE))
    if not any(library.startswith(_MPI) for library in libraries):
        other = next((library for library in libraries if re.match(r"libmpi(ch)?\.so", library)), None)
        cause = f"is linked with {other}, which lacks the standard MPI ABI" if other else \
            "is not dynamically linked with an MPI library"
        raise AislinnError(f"'{name}' {cause}: {_REBUILD}")
    for library, place in libraries.items():
        if place == "not found":
            raise AislinnError(f"'{name}' needs {library}, which cannot be found: add its folder to LD_LIBRARY_PATH")
        if re.match(r"lib[at]san\.so", library):
            raise AislinnError(f"'{name}' uses a sanitizer ({library}), which cannot run under Valgrind: "
                               "build it without -fsanitize")
    return Libraries(libraries)


def _mentions_mpi(path: str) -> bool:
    """Far quicker than listing the symbols of a large library."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        return content.find(b"MPI_") >= 0


def unsupported_functions(files: list[str]) -> list[str]:
    """The MPI functions that the files import, and that would end a check as incomplete."""
    with open(part("share/unsupported.txt")) as file:
        unsupported = set(file.read().split())
    command = ["readelf", "--dyn-syms", "--wide", *filter(_mentions_mpi, files)]
    listing = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace").stdout
    return sorted(unsupported.intersection(re.findall(r" UND P?(MPI_\w+)", listing)))


def fingerprint(path: str) -> str:
    import hashlib  # not at the top, where it would delay the explorer's start
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
