"""Which functions Fortran has, and the types of their parameters there."""

import re

from table import HANDLES, Function, Parameter

INTEGERS = {"int": "integer", "MPI_Aint": "aint", "MPI_Count": "count", "MPI_Offset": "offset"}
WIDE = ("aint", "count", "offset", "cptr")

# What MPI_Sizeof takes, as type, kind and bytes; and the ranks that mpif.h spells out.
SIZED = [("character", 1, 1), ("logical", 4, 4), *(("integer", kind, kind) for kind in (1, 2, 4, 8)),
         *(("real", kind, kind) for kind in (4, 8, 16)), *(("complex", kind, 2 * kind) for kind in (4, 8, 16))]
SIZED_RANKS = range(8)


def element_type(parameter: Parameter, large: bool) -> str:
    """In C, without pointers and qualifiers."""
    return re.sub(r"const |[ *]", "", parameter.kind.large_type if large else parameter.kind.c_type)


def is_callback(parameter: Parameter) -> bool:
    return "_function" in parameter.kind.c_type


def fortran_type(parameter: Parameter, large: bool) -> str:
    """A word of kinds.tbl, or else the C type of a handle or callback."""
    c_type = element_type(parameter, large)
    return parameter.kind.dialect.fortran or INTEGERS.get(c_type, c_type)


def is_handle(type_name: str) -> bool:
    return type_name[4:] in HANDLES


def fortran_parameters(function: Function) -> list[Parameter]:
    return [parameter for parameter in function.parameters if parameter.kind.dialect.fortran != "absent"]


def has_ierror(function: Function) -> bool:
    return not function.returns and "noierror" not in function.flags


def in_fortran(function: Function) -> bool:
    return not ("conly" in function.flags or function.name.startswith("MPI_T_")
                or function.implementation == "mpi_convert")


def in_mpi_module(function: Function) -> bool:
    return in_fortran(function) and not function.name.endswith("_c")


def in_f08_module(function: Function) -> bool:
    return in_fortran(function) and not function.flags & {"removed", "deprecated"}


def gives_pointer(function: Function) -> bool:
    """Then the module mpi has a second form, with TYPE(C_PTR)."""
    return any(each.kind.dialect.fortran == "cptr" and each.kind.dialect.meaning == "PLAIN"
               for each in function.parameters)
