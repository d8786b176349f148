"""Writes one of the files that come from the function table: generate.py OUTPUT, chosen by the output's name."""

import re
import sys
from itertools import groupby
from pathlib import Path
from textwrap import fill
from typing import Callable, Iterator

from table import FOLDER, Argument, Function, Parameter, read_functions

ABI = FOLDER.parent.parent / "protocol" / "abi.h"
NOTICE = "Generated from src/mpi/bindings/functions.tbl."


def declaration(parameter: Parameter, large: bool) -> str:
    c_type = parameter.kind.large_type if large else parameter.kind.c_type
    return c_type.replace("@", parameter.name) if "@" in c_type else f"{c_type} {parameter.name}".replace("* ", "*")


def prototype(function: Function, prefix: str = "") -> str:
    parameters = [declaration(parameter, function.large) for parameter in function.parameters]
    parameters += ["..."] * ("variadic" in function.flags)
    return f"{function.returns or 'int'} {prefix}{function.name}({', '.join(parameters) or 'void'})"


def public_header(functions: list[Function]) -> Iterator[str]:
    yield ABI.read_text()
    yield f"/* {NOTICE} */\n#ifndef AISLINN_MPI_H\n#define AISLINN_MPI_H"
    yield '#ifdef __cplusplus\nextern "C" {\n#endif'
    yield from (f"{prototype(function, prefix)};" for prefix in ("", "P") for function in functions)
    yield "#ifdef __cplusplus\n}\n#endif"
    yield "/* The ABI has only toint and fromint, so programs that use these also run under other libraries. */"
    for function in functions:
        if function.implementation == "mpi_convert" and function.name.endswith(("_c2f", "_f2c")):
            yield f"#define {function.name} {function.name.replace('c2f', 'toint').replace('f2c', 'fromint')}"
    yield "#endif"


def passed_type(argument: Argument) -> str:
    grouped = {"(": "const struct buffer *", "{": "const struct layout *"}
    return grouped.get(argument.bracket, argument.parameters[0].kind.passed_as)


def implementations_header(functions: list[Function]) -> Iterator[str]:
    yield f'// {NOTICE}\n#pragma once\n#include "mpi/calls/parameters.h"'
    declarations = []
    for function in functions:
        types = [passed_type(argument) for argument in function.arguments] + ["struct form"] * bool(function.mode)
        returns = "void"
        if function.returns:
            returns, types = "double" if function.returns == "double" else "intptr_t", ["intptr_t"] * len(types)
        if "unsupported" not in function.flags:
            declarations.append(f"{returns} {function.implementation}({', '.join(types) or 'void'});")
    yield from dict.fromkeys(declarations)


def passed_value(argument: Argument) -> str:
    first, *rest = (parameter.name for parameter in argument.parameters)
    if argument.bracket == "(":
        return f'&(struct buffer){{(char *){first}, {rest[0]}_, {rest[1]}_, "{first}"}}'
    if argument.bracket == "{":
        count, *displacements, datatype = argument.parameters[1:]
        members = [f".counts = NUMBERS({count.name})" if displacements else f".count = {count.name}"]
        members += [f".displacements = NUMBERS({parameter.name})" for parameter in displacements]
        members.append(f".{'types' if '*' in datatype.kind.c_type else 'type'} = {datatype.name}")
        members.append(f".typed_blocks = {int('*' in datatype.kind.c_type)}")
        displacement_name = "".join(parameter.name for parameter in displacements)
        names = f'"{first}", "{count.name}", "{displacement_name}", "{datatype.name}"'
        return f"&(struct layout){{(char *){first}, {names}, {', '.join(members)}}}"
    return f"{first}_"


def checks(function: Function) -> Iterator[str]:
    checked = [parameter for argument in function.arguments if argument.bracket != "{"
               for parameter in argument.parameters[argument.bracket == "(":]]
    for parameter in sorted(checked, key=lambda parameter: not parameter.kind.first):
        yield f"{parameter.kind.passed_as} {parameter.name}_ = {parameter.kind.check.replace('@', parameter.name)};"
    for parameter in function.form_parameters:
        yield f"(void){parameter.kind.check.replace('@', parameter.name)};"


def body(function: Function, number: int) -> Iterator[str]:
    if function.returns:
        values = ", ".join(f"(intptr_t){parameter.name}" for parameter in function.parameters)
        yield f"return ({function.returns}){function.implementation}({values});"
        return
    if "unsupported" in function.flags:
        yield from (f"(void){parameter.name};" for parameter in function.parameters)
        yield f"entry_refuse({number});"
        return
    shown = [f"SHOWN_{'BUFFER' if parameter.kind.show == 'BUFFER' else 'VALUE'}({parameter.name})"
             for parameter in function.parameters if parameter.kind.show != "NONE"]
    yield f"ENTER({', '.join([str(number), *shown])});"
    if "anytime" not in function.flags:
        yield "check_initialized();"
    yield from checks(function)
    passed = [passed_value(argument) for argument in function.arguments]
    if function.mode:
        passed.append(f"(struct form){{{function.mode}, {'request' if function.form_parameters else 'NULL'}}}")
    yield f"{function.implementation}({', '.join(passed)});"
    yield "return entry_point_leave(&entry);"


def entry_points(functions: list[Function]) -> Iterator[str]:
    yield f'// {NOTICE}\n#include "mpi/bindings/checks.h"\n#include "mpi/bindings/entry_point.h"'
    yield '#include "mpi/calls/implementations.h"'
    for number, function in enumerate(functions):
        yield f"\nEXPORTED {prototype(function, 'P')} {{"
        yield from (f"  {line}" for line in body(function, number))
        yield f'}}\nEXPORTED {prototype(function)} __attribute__((weak, alias("P{function.name}")));'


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
    "mpi.h": public_header,
    "implementations.h": implementations_header,
    "entry_points.c": entry_points,
    "function_table.c": function_table,
    "unsupported.txt": unsupported_list,
    "functions.md": manual_page,
}

if __name__ == "__main__":
    output = Path(sys.argv[1])
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(f"{line}\n" for line in WRITERS[output.name](read_functions())))
