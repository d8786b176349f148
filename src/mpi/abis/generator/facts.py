r"""Reads the table of an ABI.

A row is "kind parameters: words", and an indented line continues it. In a word, a{b,c} stands for ab and ac,
and {1..3} for {1,2,3}.

    name                  what users call the ABI
    libraries             the sonames that our library stands in for
    cxx_libraries         SONAME=OURS, for the C++ bindings
    handle_size, status   members of struct abi
    numbers               more of them, by their names in mpi.h
    versions              SUFFIX=VERSION, where the real library's file name tells which MPI_VERSION its header has
    constants MEANING     NAME=C/FORTRAN/F08, without MPI_ in front. A language without a value has that of the one
                          before, and - is none. A use of a name that the standard ABI lacks makes a check incomplete
    constants MEANING SIZE PREFIX   likewise, where the value in C is the address of an object, named after PREFIX
    objects SIZE          variables of which only the address matters
    pointers              NAME=VALUE, for variables that hold an address
    aliases               NAME=FUNCTION, for further names of an exported function
    renamed               NAME=PATTERN: each function that matches the regular expression also has NAME, with \1 in it
    unmodelled            functions that link, and make a check incomplete when they are called
    extensions            likewise, each with MPIX_ in front and under its names in Fortran
    module_types MODULE   the derived types of a Fortran module
    handle_variables      the prefix of a Fortran variable for each predefined handle
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

FOLDER = Path(__file__).resolve().parent.parent
LANGUAGES = 3


def expand(word: str) -> list[str]:
    match = re.fullmatch(r"(.*?)\{([^{}]*)\}(.*)", word)
    if not match:
        return [word]
    first, dots, last = match[2].partition("..")
    choices = map(str, range(int(first), int(last) + 1)) if dots else match[2].split(",")
    return list(dict.fromkeys(each for choice in choices for each in expand(match[1] + choice + match[3])))


@dataclass(frozen=True)
class Constant:
    meaning: str
    name: str
    values: tuple[str, ...]  # by language: a number, a symbol with an offset, or -
    object_size: int  # 0 unless the value in C is the address of an object of its own


class Facts:
    def __init__(self, key: str) -> None:
        self.key, self.library = key, f"libaislinn-{key}.so"
        self._rows = []
        for line in (FOLDER / f"{key}.tbl").read_text().replace("\n  ", " ").splitlines():
            if line and not line.startswith("#"):
                head, _, tail = line.partition(":")
                self._rows.append((head.split(), [each for word in tail.split() for each in expand(word)]))

    def rows(self, kind: str) -> Iterator[tuple[list[str], str]]:
        """Each word of the rows of a kind, with its row's parameters."""
        return ((head[1:], word) for head, words in self._rows if head[0] == kind for word in words)

    def words(self, kind: str) -> list[str]:
        return [word for _, word in self.rows(kind)]

    def pairs(self, kind: str) -> dict[str, str]:
        return {name: value for name, _, value in (word.partition("=") for word in self.words(kind))}

    def constants(self) -> Iterator[Constant]:
        for (meaning, *objects), word in self.rows("constants"):
            name, _, listed = word.partition("=")
            size, prefix = objects or ("0", "")
            values = (prefix + listed).split("/")
            values += values[-1:] * (LANGUAGES - len(values))
            yield Constant(meaning, name if re.match("O?MPI", name) else f"MPI_{name}", tuple(values), int(size))

    def unmodelled(self) -> list[str]:
        names = self.words("unmodelled")
        for name in self.words("extensions"):
            names += expand(f"{{,P}}MPIX_{name}") + expand(f"{{,p}}mpix_{name.lower()}_{{,f08_,f08ts_}}")
        return names

    def objects(self) -> dict[str, int]:
        """The sizes of the exported variables that hold nothing."""
        sizes = {constant.values[0]: constant.object_size for constant in self.constants() if constant.object_size}
        return sizes | {name: int(size) for (size,), name in self.rows("objects")}


def read_all() -> list[Facts]:
    return [Facts(table.stem) for table in sorted(FOLDER.glob("*.tbl"))]
