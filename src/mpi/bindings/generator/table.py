"""Reads kinds.tbl and functions.tbl, and expands each row into the functions that it stands for."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator

FOLDER = Path(__file__).resolve().parent.parent
ABI = FOLDER.parent.parent / "protocol" / "abi.h"
NOTICE = "Generated from src/mpi/bindings/functions.tbl."
HANDLES = ("Comm", "Datatype", "Errhandler", "File", "Group", "Info", "Message", "Op", "Request", "Session", "Win")
DIRECTIONS = {"": "IN", "*": "OUT", "&": "INOUT"}


@dataclass(frozen=True)
class Dialect:
    """What other languages and ABIs need to know of a kind."""

    meaning: str = "PLAIN"
    fortran: str = ""  # its type there, unless that follows from C's
    dimensions: str = ""  # in Fortran, if it is an array
    direction: str = ""  # of a pointer to values
    length: str = ""  # of an array of them, as the table has it
    is_value: bool = False  # though C has a pointer


@dataclass(frozen=True)
class Kind:
    """One row of kinds.tbl, or a pointer to or an array of such a kind."""

    c_type: str
    large_type: str
    show: str
    passed_as: str
    check: str
    first: bool = False
    dialect: Dialect = Dialect()


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind


@dataclass(frozen=True)
class Argument:
    """What an implementation gets: one parameter, a "(" buffer or a "{" layout."""

    bracket: str
    parameters: tuple[Parameter, ...]


@dataclass(frozen=True)
class Function:
    name: str
    section: str
    base: str
    flags: frozenset[str]
    implementation: str
    returns: str
    arguments: tuple[Argument, ...]
    form_parameters: tuple[Parameter, ...] = ()
    mode: str = ""
    large: bool = False

    @property
    def parameters(self) -> list[Parameter]:
        return [parameter for argument in self.arguments for parameter in argument.parameters] + [*self.form_parameters]


def parse_dialect(text: str, c_type: str) -> Dialect:
    dialect = Dialect(c_type[4:].upper() if c_type[4:] in HANDLES else "PLAIN")
    for word in text.split():
        if word.isupper():
            dialect = replace(dialect, meaning=word)
        elif word in ("in", "out"):
            dialect = replace(dialect, direction=word.upper())
        elif word == "value":
            dialect = replace(dialect, is_value=True)
        else:
            fortran, _, dimensions = word.rstrip(")").partition("(")
            dialect = replace(dialect, fortran=fortran, dimensions=dimensions)
    return dialect


def read_kinds() -> dict[str, Kind]:
    kinds = {}
    for line in (FOLDER / "kinds.tbl").read_text().splitlines():
        if line and not line.startswith("#"):
            name, types, show, dialect, passed_as, check = (cell.strip() for cell in line.split("|"))
            c_type, _, large_type = types.partition(" / ")
            kinds[name.rstrip(" !")] = Kind(c_type, large_type or c_type, show, passed_as, check, name.endswith("!"),
                                            parse_dialect(dialect, c_type))
    return kinds


def parse_kind(text: str, kinds: dict[str, Kind]) -> Kind:
    match = re.fullmatch(r"(\w+)(?:\[([*<]?[\w.(),]*)\])?([*&]?)(\??)", text)
    if not match or not (match[1] in kinds or match[1].startswith("MPI_")):
        raise ValueError(f"functions.tbl: unknown kind '{text}'")
    name, length, writable, optional = match.groups()
    kind = kinds.get(name, Kind(name, name, "NONE", name, "@"))
    if length is None and not writable:
        return kind
    pointer = "{} *" if writable else "const {} *"
    c_type, large_type = pointer.format(kind.c_type), pointer.format(kind.large_type)
    dialect = replace(kind.dialect, direction=DIRECTIONS[writable], length=length or "",
                      dimensions="" if length is None else "*")
    if length and length.startswith("<"):
        length = ""
    check = "" if optional or length == "" else f'check_array(@, {length or 1}, "@"), '
    if length:
        check += f'CHECK_ELEMENTS(@, {length}, {"USE_STORE" if writable else "USE_LOAD"}, "@"), '
    if kind.passed_as == "int64_t":
        return Kind(c_type, large_type, "NONE", "struct numbers", f"({check}NUMBERS(@))", dialect=dialect)
    return Kind(c_type, large_type, "NONE", c_type, f"({check}@)", dialect=dialect)


def parse_parameter(text: str, kinds: dict[str, Kind]) -> Parameter:
    name, _, kind = text.partition(":")
    return Parameter(name, parse_kind(kind or name, kinds))


def parse_row(row: str, section: str, kinds: dict[str, Kind]) -> Function:
    head, _, tail = row.partition(":")
    short_name, *flags = head.split()
    if tail.endswith("..."):
        tail, flags = tail[:-3], [*flags, "variadic"]
    implementation = next((flag[1:] for flag in flags if flag.startswith("=")), short_name.lower())
    returns = next((flag[2:] for flag in flags if flag.startswith("->")), "")
    arguments = tuple(
        Argument(bracket, tuple(parse_parameter(word, kinds) for word in (grouped or single).split()))
        for bracket, grouped, single in re.findall(r"([({])(.*?)[)}]|(\S+)", tail)
    )
    name = f"MPI_{short_name}"
    returns = kinds[returns].c_type if returns in kinds else returns
    return Function(name, section, name, frozenset(flags), f"mpi_{implementation}", returns, arguments)


def forms(function: Function, kinds: dict[str, Kind]) -> Iterator[Function]:
    if not function.flags & {"collective", "send"}:
        yield function
        return
    request = (parse_parameter("request:request*", kinds),)
    info = (parse_parameter("info", kinds),) if "collective" in function.flags else ()
    yield replace(function, mode="JOIN_BLOCKING")
    yield replace(function, mode="JOIN_NONBLOCKING", name=f"MPI_I{function.name[4:].lower()}", form_parameters=request)
    yield replace(function, mode="JOIN_PERSISTENT", name=f"{function.name}_init", form_parameters=info + request)


def read_functions() -> list[Function]:
    kinds = read_kinds()
    functions = []
    section = ""
    for line in (FOLDER / "functions.tbl").read_text().replace("\n  ", " ").splitlines():
        if line.startswith("#"):
            section = line[2:]
        elif line:
            for function in forms(parse_row(line, section, kinds), kinds):
                functions.append(function)
                if "c" in function.flags:
                    functions.append(replace(function, name=f"{function.name}_c", large=True))
    return functions
