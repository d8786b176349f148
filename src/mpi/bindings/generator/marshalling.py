"""The table of bindings/binding.h, and the entry points that go through the marshaller."""

from itertools import product
from typing import Iterator

from c_binding import has_body
from fortran_types import (SIZED, SIZED_RANKS, WIDE, element_type, fortran_parameters, fortran_type, gives_pointer,
                           has_ierror, in_f08_module, in_mpi_module, is_callback, is_handle)
from table import HANDLES, NOTICE, Function, Parameter

PROLOGUE = f'// {NOTICE}\n#include "mpi/bindings/marshal.h"\n#include "mpi/calls/implementations.h"'


def passing(parameter: Parameter) -> str:
    dialect = parameter.kind.dialect
    if dialect.fortran == "character":
        return "STRING"
    if dialect.meaning == "STATUS":
        return "STATUSES"
    if dialect.direction and not is_callback(parameter):
        return "NUMBERS"
    return "ADDRESS" if "*" in parameter.kind.c_type and not dialect.is_value else "VALUE"


def length(parameter: Parameter, function: Function) -> str:
    dialect = parameter.kind.dialect
    names = [each.name for each in function.parameters]
    if not dialect.dimensions or passing(parameter) == "STRING" or (dialect.meaning == "STATUS" and not dialect.length):
        return "LENGTH_SCALAR"
    name = dialect.length.lstrip("<")
    return str(names.index(name)) if name in names else "LENGTH_UNKNOWN"


def fortran_datatype(parameter: Parameter, function: Function) -> str:
    name = fortran_type(parameter, function.large)
    if is_handle(name) or name == "status":
        return "MPI_INTEGER"
    name = "aint" if name == "cptr" else name
    return f"MPI_{name.upper()}" if name in ("integer", "logical", *WIDE) else "NULL"


def conversion(parameter: Parameter, function: Function) -> str:
    dialect, c_type = parameter.kind.dialect, element_type(parameter, function.large)
    is_read = "const" in parameter.kind.c_type or passing(parameter) == "VALUE"
    direction = dialect.direction or ("IN" if is_read else "OUT")
    width = 4 if c_type == "int" or c_type.startswith("int(") else 8
    fortran_width = 8 if fortran_type(parameter, function.large) in WIDE else 4
    marks = (dialect.length.startswith("<"), dialect.fortran == "absent", parameter.kind.show != "NONE")
    return (f"{{PASS_{passing(parameter)}, MEANING_{dialect.meaning}, DIRECTION_{direction}, {width}, {fortran_width}, "
            f"{length(parameter, function)}, {', '.join(str(int(mark)) for mark in marks)}, "
            f"{fortran_datatype(parameter, function)}}}")


def binding_table(functions: list[Function]) -> Iterator[str]:
    yield f'// {NOTICE}\n#include "mpi/bindings/binding.h"\n#include "mpi/bindings/bodies.h"\n'
    yield "const struct binding bindings[] = {"
    for function in functions:
        if has_body(function):
            conversions = ",\n    ".join(conversion(each, function) for each in function.parameters)
            yield (f"  {{(void (*)(void))body_{function.name}, {len(function.parameters)}, {int(has_ierror(function))},"
                   f"\n   {{{conversions}}}}},")
        else:
            yield "  {0},"
    yield "};"


def exported(returns: str, names: list[str], count: int, statement: str) -> Iterator[str]:
    """A function of `count` words under each name, and under its profiling name."""
    parameters = ", ".join(f"intptr_t a{i}" for i in range(count)) or "void"
    first, *others = [("P" if name[0] == "M" else "p") + name for name in names]
    yield f"EXPORTED {returns} {first}({parameters}) {{ {statement} }}"
    yield from (f'EXPORTED __typeof__({first}) {name} __attribute__((weak, alias("{first}")));'
                for name in others + names)


def marshalled(names: list[str], number: int, language: str, count: int) -> Iterator[str]:
    words = ", ".join(f"a{i}" for i in range(count)) or "0"
    return exported("int", names, count, f"return MARSHAL({number}, LANGUAGE_{language}, {words});")


def computed(function: Function, names: list[str], word: str) -> Iterator[str]:
    """A function that returns a number, and can't fail."""
    words = ", ".join(word.format(f"a{i}") for i in range(len(function.parameters)))
    return exported("double" if function.returns == "double" else "intptr_t", names, len(function.parameters),
                    f"return {function.implementation}({words});")


def handle_conversion(function: Function) -> Iterator[str]:
    to_integer = function.returns == "int"
    meaning = (function.parameters[0].kind.c_type if to_integer else function.returns)[4:].upper()
    languages = "LANGUAGE_C, LANGUAGE_FORTRAN" if to_integer else "LANGUAGE_FORTRAN, LANGUAGE_C"
    return exported("intptr_t", [function.name], 1, f"return marshal_handle(MEANING_{meaning}, {languages}, a0);")


def foreign_entry_points(functions: list[Function]) -> Iterator[str]:
    yield PROLOGUE
    for number, function in enumerate(functions):
        if function.implementation == "mpi_convert":
            yield from handle_conversion(function)
        elif function.returns:
            yield from computed(function, [function.name], "{}")
        else:
            yield from marshalled([function.name], number, "C", len(function.parameters))


def fortran_words(function: Function) -> int:
    """How many arguments a subroutine gets, with the lengths of its strings."""
    parameters = fortran_parameters(function)
    return len(parameters) + has_ierror(function) + sum(passing(parameter) == "STRING" for parameter in parameters)


def fortran_entry_point(function: Function, number: int, language: str, names: list[str]) -> Iterator[str]:
    if function.returns:
        return computed(function, names, "*(intptr_t *){}")
    return marshalled(names, number, language, fortran_words(function))


def module_procedures() -> Iterator[str]:
    """What the modules would otherwise need object code for."""
    for handle, (name, operator) in product(HANDLES, (("equal", "=="), ("differs", "!="))):
        yield f"EXPORTED int mpi_{handle.lower()}_{name}_(const int *a, const int *b) {{ return *a {operator} *b; }}"
    for type_name, kind, size in SIZED:
        names = [f"mpi_sizeof_{type_name}{kind}_{rank}_" for rank in (*SIZED_RANKS, "any", "f08")]
        yield from exported("void", names, 3, f"(void)a0; *(int *)a1 = {size}; if (a2) *(int *)a2 = MPI_SUCCESS;")


def fortran_entry_points(functions: list[Function]) -> Iterator[str]:
    yield PROLOGUE
    for number, function in enumerate(functions):
        name = function.name.lower()
        if in_mpi_module(function):
            names = [f"{name}_"] + [f"{name}_cptr_"] * gives_pointer(function)
            yield from fortran_entry_point(function, number, "FORTRAN", names)
        if in_f08_module(function):
            yield from fortran_entry_point(function, number, "F08", [f"{name}_f08_"])
    yield from module_procedures()


def descriptor_entry_points(functions: list[Function]) -> Iterator[str]:
    """Those of mpi_f08 that have buffers, under the names that the standard gives them for descriptors."""
    yield f'{PROLOGUE}\n#include "mpi/bindings/descriptors.h"'
    for number, function in enumerate(functions):
        if in_f08_module(function) and any(each.kind.dialect.fortran == "choice" for each in function.parameters):
            count = fortran_words(function)
            words = ", ".join(f"a{i}" for i in range(count))
            yield from exported("int", [f"{function.name.lower()}_f08ts_"], count,
                                f"return MARSHAL_DESCRIPTORS({number}, {words});")
