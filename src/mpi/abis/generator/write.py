"""Writes one of the files that come from the tables of ABIs: write.py OUTPUT [OBJECT...], chosen by the output's name.

OUTPUT is ABI.c, ABI.ld, replacements.def or abis.json. The objects are those that ABI.ld gives further names to.
"""

import json
import re
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from typing import Iterator

from facts import FOLDER, Constant, Facts, read_all

STANDARD_NAMES = set(re.findall(r"#define (\w+)", (FOLDER.parent.parent / "protocol" / "abi.h").read_text()))
STANDARD_SONAME, STANDARD_LIBRARY = "libmpi_abi.so.1", "libaislinn-mpi.so"
NOTICE = "Generated from the tables in src/mpi/abis."


def c_value(value: str) -> str:
    if value == "-":
        return "NO_VALUE"
    return f"(int){value}" if re.match(r"-?\d", value) else f"(intptr_t){value}"


def constant_row(constant: Constant) -> str:
    ours = f"(intptr_t){constant.name}" if constant.name in STANDARD_NAMES else "NO_VALUE"
    return f'{{{ours}, {{{", ".join(map(c_value, constant.values))}}}, "{constant.name}"}},'


def values(facts: Facts) -> Iterator[str]:
    members = [f".{name.lower()} = {value}" for name, value in facts.pairs("numbers").items()]
    status = ", ".join(f".{name} = {value}" for name, value in facts.pairs("status").items())
    yield f"const struct abi abi = {{.handle_size = {facts.words('handle_size')[0]}, .status = {{{status}}},"
    yield f"  .version_varies = {int(bool(facts.words('versions')))}, {', '.join(members)}}};"
    yield "const struct family families[MEANING_TEXT_LENGTH + 1] = {"
    for meaning, constants in groupby(facts.constants(), lambda constant: constant.meaning):
        rows = list(map(constant_row, constants))
        yield f"  [MEANING_{meaning}] = {{{len(rows)}, (const struct constant[]){{"
        yield from (f"    {row}" for row in rows)
        yield "  }},"
    yield "};"


def gfortran_hash(text: str) -> int:
    """The number by which `select type` knows a derived type."""
    number = 0
    for byte in text.encode():
        number = (number * 65599 + byte) % 2**32
    return number % 10**8


def fortran_variables(facts: Facts) -> Iterator[str]:
    for (module,), name in facts.rows("module_types"):
        size = facts.pairs("status")["size"] if name == "Mpi_status" else "sizeof(int)"
        yield f"MODULE_TYPE({module}, {name}, {size}, {gfortran_hash(f'{module}_{name}')})"
    for prefix in facts.words("handle_variables"):
        for constant in facts.constants():
            if constant.object_size and constant.name.startswith("MPI_"):
                yield f"EXPORTED int {prefix}{constant.name.lower().removesuffix('_t')} = {constant.values[1]};"


def definitions(facts: Facts) -> Iterator[str]:
    yield f'// {NOTICE}\n#include "mpi/abis/exports.h"\n#include "mpi/abis/foreign.h"'
    yield from (f"EXPORTED _Alignas(16) char {name}[{size}];" for name, size in facts.objects().items())
    yield from (f'EXPORTED intptr_t pointer_{name} __asm__("{name}") = {c_value(value)};'
                for name, value in facts.pairs("pointers").items())
    yield from (f"UNMODELLED({name})" for name in facts.unmodelled())
    yield from fortran_variables(facts)
    yield from values(facts)


def aliases(facts: Facts, objects: list[str]) -> Iterator[str]:
    listing = subprocess.run(["nm", "-gj", "--defined-only", *objects], capture_output=True, text=True, check=True)
    defined = set(listing.stdout.split())
    names = {match.expand(name): match[0] for name, pattern in facts.pairs("renamed").items()
             for match in map(re.compile(pattern).fullmatch, sorted(defined)) if match}
    yield f"/* {NOTICE} */"
    yield from (f"{name} = {function};" for name, function in (names | facts.pairs("aliases")).items()
                if name not in defined)


def replacements() -> Iterator[str]:
    yield f'// {NOTICE}\nREPLACE("{STANDARD_SONAME}", "{STANDARD_LIBRARY}", false)'
    for facts in read_all():
        yield from (f'REPLACE("{soname}", "{facts.library}", false)' for soname in facts.words("libraries"))
        yield from (f'REPLACE("{soname}", "{ours}", true)' for soname, ours in facts.pairs("cxx_libraries").items())


def catalogue() -> Iterator[str]:
    """What the command line knows of each ABI."""
    entries = [{"key": "standard", "name": "the standard ABI", "library": STANDARD_LIBRARY,
                "sonames": [STANDARD_SONAME], "cxx_sonames": [], "versions": {}}]
    entries += [{"key": facts.key, "name": " ".join(facts.words("name")), "library": facts.library,
                 "sonames": facts.words("libraries"), "cxx_sonames": list(facts.pairs("cxx_libraries")),
                 "versions": facts.pairs("versions")} for facts in read_all()]
    yield json.dumps(entries, indent=2)


def lines_of(output: Path, objects: list[str]) -> Iterator[str]:
    if output.suffix == ".c":
        return definitions(Facts(output.stem))
    if output.suffix == ".ld":
        return aliases(Facts(output.stem), objects)
    return {"replacements.def": replacements, "abis.json": catalogue}[output.name]()


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines_of(path, sys.argv[2:])))
