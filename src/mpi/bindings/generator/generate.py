"""Writes one of the files that come from the function table: generate.py OUTPUT, chosen by the output's name."""

import re
import sys
from itertools import groupby
from pathlib import Path
from textwrap import fill
from typing import Callable, Iterator

import c_binding
import fortran_binding
import marshalling
from table import ABI, NOTICE, Function, read_functions


def function_table(functions: list[Function]) -> Iterator[str]:
    numbers = {function.name: number for number, function in enumerate(functions)}
    yield f'// {NOTICE}\n#include "protocol/function_table.h"\n\nconst struct function_row function_rows[] = {{'
    for function in functions:
        parameters = "".join(f'{{"{each.name}", SHOW_{each.kind.show}}}, ' for each in function.parameters)
        yield (f'  {{"{function.name}", {numbers[function.base]}, {int(function.large)}, '
               f"(const struct parameter_row[]){{{parameters}{{0}}}}}},")
    yield f"}};\nconst size_t function_row_count = {len(functions)};\n\nconst struct handle_row handle_rows[] = {{"
    for name, value in re.findall(r"#define (\w+) \(\(\w+\)(0x\w+)\)", ABI.read_text()):
        yield f'  {{"{name}", {value}}},'
    yield "  {0},\n};"


def unsupported_list(functions: list[Function]) -> Iterator[str]:
    yield from (function.name for function in functions if "unsupported" in function.flags)


def manual_page(functions: list[Function]) -> Iterator[str]:
    yield f"# MPI functions\n\n<!-- {NOTICE} Update it with `make docs/functions.md`. -->\n"
    yield "Each function is declared and links as `MPI_` and as `PMPI_`. A star marks those with a large-count form."
    yield "A call to one that is not supported ends the search as `incomplete`."
    large = {function.name[:-2] for function in functions if function.name.endswith("_c")}
    for title, supported in (("Supported", True), ("Not supported", False)):
        yield f"\n## {title}"
        listed = [function for function in functions
                  if ("unsupported" not in function.flags) == supported and not function.name.endswith("_c")]
        for section, members in groupby(listed, lambda function: function.section):
            names = ", ".join(f"`{function.name}`" + "\\*" * (function.name in large) for function in members)
            yield "\n" + fill(f"**{section}:** {names}", 120)


WRITERS: dict[str, Callable[[list[Function]], Iterator[str]]] = {
    "mpi.h": c_binding.public_header,
    "implementations.h": c_binding.implementations_header,
    "bodies.h": c_binding.bodies_header,
    "bodies.c": c_binding.bodies,
    "entry_points.c": c_binding.entry_points,
    "binding_table.c": marshalling.binding_table,
    "foreign_entry_points.c": marshalling.foreign_entry_points,
    "fortran_entry_points.c": marshalling.fortran_entry_points,
    "descriptor_entry_points.c": marshalling.descriptor_entry_points,
    "mpif.h": fortran_binding.include_file,
    "mpi.f90": fortran_binding.mpi_module,
    "mpi_f08.f90": fortran_binding.f08_module,
    "function_table.c": function_table,
    "unsupported.txt": unsupported_list,
    "functions.md": manual_page,
}

if __name__ == "__main__":
    output = Path(sys.argv[1])
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(f"{line}\n" for line in WRITERS[output.name](read_functions())))
