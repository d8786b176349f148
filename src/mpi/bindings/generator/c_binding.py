"""The C binding of the standard ABI, and the bodies that all bindings share."""

from typing import Iterator

from table import ABI, NOTICE, Argument, Function, Parameter


def declaration(parameter: Parameter, large: bool) -> str:
    c_type = parameter.kind.large_type if large else parameter.kind.c_type
    return c_type.replace("@", parameter.name) if "@" in c_type else f"{c_type} {parameter.name}".replace("* ", "*")


def declarations(function: Function) -> list[str]:
    return [declaration(parameter, function.large) for parameter in function.parameters]


def prototype(function: Function, prefix: str = "") -> str:
    parameters = declarations(function) + ["..."] * ("variadic" in function.flags)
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
    lines = []
    for function in functions:
        types = [passed_type(argument) for argument in function.arguments] + ["struct form"] * bool(function.mode)
        returns = "void"
        if "blind" in function.flags:
            types = []
        if function.returns:
            returns, types = "double" if function.returns == "double" else "intptr_t", ["intptr_t"] * len(types)
        if "unsupported" not in function.flags:
            lines.append(f"{returns} {function.implementation}({', '.join(types) or 'void'});")
    yield from dict.fromkeys(lines)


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


def has_body(function: Function) -> bool:
    return not function.returns and "unsupported" not in function.flags


def body_prototype(function: Function) -> str:
    return f"void body_{function.name}({', '.join(declarations(function)) or 'void'})"


def thread_use(function: Function) -> str:
    if function.name == "MPI_Finalize":
        return "THREAD_USE_FINAL"
    uses = {"anytime": "FREE", "anythread": "FREE", "query": "QUERY", "waits": "WAITING"}
    return "THREAD_USE_" + next((use for flag, use in uses.items() if flag in function.flags), "ACTING")


def body(function: Function) -> Iterator[str]:
    yield f"if (guest_has_threads()) threads_enter({thread_use(function)});"
    if "anytime" not in function.flags:
        yield "check_initialized();"
    if "blind" in function.flags:
        yield from (f"(void){parameter.name};" for parameter in function.parameters)
        yield f"{function.implementation}();"
        return
    yield from checks(function)
    passed = [passed_value(argument) for argument in function.arguments]
    if function.mode:
        passed.append(f"(struct form){{{function.mode}, {'request' if function.form_parameters else 'NULL'}}}")
    yield f"{function.implementation}({', '.join(passed)});"


def bodies_header(functions: list[Function]) -> Iterator[str]:
    yield f'// {NOTICE}\n#pragma once\n#include "mpi/calls/parameters.h"'
    yield from (f"{body_prototype(function)};" for function in filter(has_body, functions))


def bodies(functions: list[Function]) -> Iterator[str]:
    yield f'// {NOTICE}\n#include "mpi/bindings/bodies.h"\n#include "mpi/bindings/checks.h"'
    yield '#include "mpi/calls/implementations.h"'
    for function in filter(has_body, functions):
        yield f"\n{body_prototype(function)} {{"
        yield from (f"  {line}" for line in body(function))
        yield "}"


def entry_point(function: Function, number: int) -> Iterator[str]:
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
    yield f"body_{function.name}({', '.join(parameter.name for parameter in function.parameters)});"
    yield "return entry_point_leave(&entry);"


def entry_points(functions: list[Function]) -> Iterator[str]:
    yield f'// {NOTICE}\n#include "mpi/bindings/bodies.h"\n#include "mpi/bindings/entry_point.h"'
    yield '#include "mpi/calls/implementations.h"'
    for number, function in enumerate(functions):
        yield f"\nEXPORTED {prototype(function, 'P')} {{"
        yield from (f"  {line}" for line in entry_point(function, number))
        yield f'}}\nEXPORTED {prototype(function)} __attribute__((weak, alias("P{function.name}")));'
