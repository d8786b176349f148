"""What executables and libraries need and offer of MPI, from their symbol tables."""
import mmap
import re
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

# MPI's own names, those of its Fortran modules and C++ classes, and what Open MPI's header leads to.
_OF_MPI = r"(?:[PpOo]?(?:MPI|mpi)\w*|opal_\w+|__mpi_\w+|_Z\w{1,3}3MPI\w+)"
_SYMBOL = r" (GLOBAL|WEAK|LOCAL) +\w+ +(\w+) ({})(?:@.*)?$"


class Symbols(NamedTuple):
    needed: list[str]  # the sonames of its libraries
    imported: set[str]  # apart from weak references
    defined: set[str]


def mentions(path: str, *words: bytes) -> bool:
    """Far quicker than listing the symbols of a large library."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        return any(content.find(word) >= 0 for word in words)


def _read(path: str, names: str, *tables: str) -> Symbols:
    listing = subprocess.run(["readelf", "--dynamic", "--dyn-syms", *tables, "--wide", path], stdin=subprocess.DEVNULL,
                             capture_output=True, text=True, errors="surrogateescape").stdout
    symbols = re.findall(_SYMBOL.format(names), listing, re.MULTILINE)
    copied = set(re.findall(rf"R_X86_64_COPY +\w+ ({names}) ", listing))
    return Symbols(re.findall(r"\(NEEDED\).*?\[(.*)\]", listing),
                   {name for binding, section, name in symbols if section == "UND" and binding == "GLOBAL"} | copied,
                   {name for _, section, name in symbols if section != "UND"} - copied)


def of_mpi(paths: Iterable[str], executable: str) -> dict[str, Symbols]:
    """Leaves out the files that have nothing to do with MPI. An executable imports variables as copies."""
    return {path: _read(path, _OF_MPI, *["--relocs"] * (path == executable))
            for path in paths if mentions(path, b"MPI_", b"mpi_", b"libmpi")}


def loads_libraries(path: str) -> bool:
    return mentions(path, b"dlopen") and bool(_read(path, "dlopen").imported)


def contains_mpi(path: str) -> bool:
    """Whether an MPI library is linked into the executable. A stripped one still has the names in its messages."""
    return mentions(path, b"MPIR_Init_thread", b"ompi_mpi_init") or (
        mentions(path, b"MPI_Init", b"mpi_init_") and bool(_read(path, "P?MPI_Init|mpi_init_", "--syms").defined))
