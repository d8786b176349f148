"""mpif.h, and the sources of the modules mpi and mpi_f08. The modules need no object code."""

import re
from itertools import product
from textwrap import wrap
from typing import Iterator

from fortran_types import (SIZED, SIZED_RANKS, WIDE, fortran_parameters, fortran_type, gives_pointer, has_ierror,
                           in_f08_module, in_mpi_module, is_callback, is_handle)
from table import ABI, HANDLES, NOTICE, Function, Parameter

TYPES = {"integer": "integer", "aint": "integer(MPI_ADDRESS_KIND)", "count": "integer(MPI_COUNT_KIND)",
         "offset": "integer(MPI_OFFSET_KIND)", "logical": "logical", "character": "character(*)",
         "choice": "type(*)", "cptr": "type(c_ptr)", "status": "type(MPI_Status)", "f08status": "type(MPI_Status)",
         "double": "real(8)", "MPI_Aint": "integer(MPI_ADDRESS_KIND)", "byvalue": "type(c_ptr), value"}

# Each callback, as its parameters and their types.
COPY = "old{0}:{1} {2}_keyval extra_state:aint attribute_val_in:aint attribute_val_out:aint flag:logical ierror"
DELETE = "{0}:{1} {2}_keyval attribute_val:aint extra_state:aint ierror"
CONVERSION = "userbuf:byvalue datatype:MPI_Datatype count{} filebuf:byvalue position:offset extra_state:aint ierror"
CALLBACKS = {
    "MPI_User_function": "invec:byvalue inoutvec:byvalue len datatype:MPI_Datatype",
    "MPI_User_function_c": "invec:byvalue inoutvec:byvalue len:count datatype:MPI_Datatype",
    "MPI_Comm_copy_attr_function": COPY.format("comm", "MPI_Comm", "comm"),
    "MPI_Type_copy_attr_function": COPY.format("type", "MPI_Datatype", "type"),
    "MPI_Win_copy_attr_function": COPY.format("win", "MPI_Win", "win"),
    "MPI_Comm_delete_attr_function": DELETE.format("comm", "MPI_Comm", "comm"),
    "MPI_Type_delete_attr_function": DELETE.format("datatype", "MPI_Datatype", "type"),
    "MPI_Win_delete_attr_function": DELETE.format("win", "MPI_Win", "win"),
    **{f"MPI_{name}_errhandler_function": f"{name.lower()}:MPI_{name} error_code"
       for name in ("Comm", "Win", "File", "Session")},
    "MPI_Grequest_query_function": "extra_state:aint status:status ierror",
    "MPI_Grequest_free_function": "extra_state:aint ierror",
    "MPI_Grequest_cancel_function": "extra_state:aint complete:logical ierror",
    "MPI_Datarep_extent_function": "datatype:MPI_Datatype extent:aint extra_state:aint ierror",
    "MPI_Datarep_conversion_function": CONVERSION.format(""),
    "MPI_Datarep_conversion_function_c": CONVERSION.format(":count"),
}
PREDEFINED_CALLBACK = r"\(\((\w+_function\w*) \*\)\d\)"

# Each lies in a common block, by whose address the library knows it.
SENTINELS = {"BOTTOM": "integer {}", "IN_PLACE": "integer {}", "BUFFER_AUTOMATIC": "integer {}",
             "UNWEIGHTED": "integer {}(1)", "WEIGHTS_EMPTY": "integer {}(1)", "ERRCODES_IGNORE": "integer {}(1)",
             "ARGV_NULL": "character {}(1)", "ARGVS_NULL": "character {}(1,1)",
             "STATUS_IGNORE": "integer {}(MPI_STATUS_SIZE)", "STATUSES_IGNORE": "integer {}(MPI_STATUS_SIZE,1)"}
F08_SENTINELS = SENTINELS | {"STATUS_IGNORE": "type(MPI_Status) {}", "STATUSES_IGNORE": "type(MPI_Status) {}(1)"}


def defines(pattern: str) -> list[tuple[str, ...]]:
    return re.findall(rf"^#define (MPI_(?!T_)\w+) {pattern}$", ABI.read_text(), re.MULTILINE)


def constants(f08: bool) -> Iterator[tuple[str, str, str]]:
    """Each as its type, name and value."""
    numbers = {name: int(value) for name, value in defines(r"\(?(-?\d+)\)?")}
    numbers |= {f"MPI_{name}": numbers.pop(f"MPI_F_{name}") + 1 for name in ("SOURCE", "TAG", "ERROR")}
    numbers |= {"MPI_STATUS_SIZE": numbers.pop("MPI_F_STATUS_SIZE"), "MPI_INTEGER_KIND": 4, "MPI_ADDRESS_KIND": 8,
                "MPI_OFFSET_KIND": 8, "MPI_COUNT_KIND": 8}
    yield from (("integer", name, str(value)) for name, value in numbers.items())
    yield TYPES["offset"], "MPI_DISPLACEMENT_CURRENT", "-1"
    yield from (("logical", name, ".false.") for name in ("MPI_SUBARRAYS_SUPPORTED", "MPI_ASYNC_PROTECTS_NONBLOCKING"))
    handles = {name: (kind, int(value, 16)) for name, kind, value in defines(r"\(\((\w+)\)(0x\w+)\)")}
    handles |= {name: handles[other] for name, other in defines(r"(MPI_\w+)")}
    for name, (kind, value) in handles.items():
        yield (f"type({kind})", name, f"{kind}({value})") if f08 else ("integer", name, str(value))


def specifications(f08: bool) -> Iterator[str]:
    """Constants and sentinels, in lines that suit fixed and free form alike."""
    for type_name, name, value in constants(f08):
        yield from (f"{type_name} {name}", f"parameter ({name}={value})")
    for name, declared in (F08_SENTINELS if f08 else SENTINELS).items():
        yield from (declared.format(f"MPI_{name}"), f"common /mpi_abi_{name.lower()}/ MPI_{name}")


def predefined_callbacks() -> Iterator[str]:
    yield from (f"external {name}" for name, _ in defines(PREDEFINED_CALLBACK) if not name.endswith("_C"))


def sizeof_interface(ranks: list[tuple[str, str]], ierror: str) -> Iterator[str]:
    for prefix in ("", "P"):
        yield f"interface {prefix}MPI_Sizeof"
        for (type_name, kind, _), (suffix, shape) in product(SIZED, ranks):
            yield f"subroutine {prefix}MPI_Sizeof_{type_name}{kind}_{suffix}(x, size, ierror)"
            yield from (f"{type_name}({'*' if type_name == 'character' else kind}) x{shape}", "integer size", ierror)
            yield "end subroutine"
        yield "end interface"


def include_file(functions: list[Function]) -> Iterator[str]:
    lines = [*specifications(False), *predefined_callbacks()]
    for function, prefix in product(functions, ("", "P")):
        if function.returns and in_mpi_module(function):
            lines += [f"{TYPES[function.returns]} {prefix}{function.name}", f"external {prefix}{function.name}"]
    shapes = [(str(rank), f"({'1,' * (rank - 1)}*)" * bool(rank)) for rank in SIZED_RANKS]
    lines += sizeof_interface(shapes, "integer ierror")
    yield f"! {NOTICE}"
    yield from (f"      {line}" for line in lines)


def spelled(type_name: str) -> str:
    return f"type({type_name})" if is_handle(type_name) else TYPES[type_name]


def declaration(parameter: Parameter, large: bool, f08: bool, cptr: bool) -> Iterator[str]:
    """Results get no intent, since a call may leave some of them as they are."""
    name, dialect, type_name = parameter.name, parameter.kind.dialect, fortran_type(parameter, large)
    if is_callback(parameter):
        yield f"procedure({type_name}) :: {name}" if f08 else f"external {name}"
        return
    dimensions = [dialect.dimensions] * bool(dialect.dimensions and not (dialect.length and type_name == "character"))
    if not f08 and type_name == "status":
        type_name, dimensions = "integer", ["MPI_STATUS_SIZE", *dimensions]
    elif not f08 and type_name == "cptr" and not cptr:
        type_name = "choice" if dialect.meaning == "BUFFER" else "aint"
    elif not f08 and is_handle(type_name):
        type_name = "integer"
    if type_name == "choice":
        yield f"!GCC$ ATTRIBUTES NO_ARG_CHECK :: {name}"
        dimensions = ["*"]
    is_read = dialect.direction == "IN" or dialect.is_value or "*" not in parameter.kind.c_type
    shape = f"({','.join(dimensions)})" * bool(dimensions)
    yield f"{spelled(type_name)}{', intent(in)' * is_read} :: {name}{shape}"


def procedure(name: str, parameters: list[str], declarations: list[str], returns: str = "") -> Iterator[str]:
    word = "function" if returns else "subroutine"
    yield " &\n  ".join(wrap(f"{word} {name}({', '.join(parameters)})", 100))
    yield from ("import", *declarations, *[f"{returns} :: {name}"] * bool(returns), f"end {word}")


def interface_body(function: Function, name: str, f08: bool, cptr: bool = False) -> Iterator[str]:
    parameters = fortran_parameters(function)
    names = [each.name for each in parameters] + ["ierror"] * has_ierror(function)
    declarations = [line for each in parameters for line in declaration(each, function.large, f08, cptr)]
    declarations += [f"integer{', optional' * f08} :: ierror"] * has_ierror(function)
    return procedure(name, names, declarations, TYPES.get(function.returns, ""))


def callback_interfaces() -> Iterator[str]:
    yield "abstract interface"
    for name, text in CALLBACKS.items():
        parameters = {each: kind or "integer" for each, _, kind in (word.partition(":") for word in text.split())}
        yield from procedure(name, [*parameters], [f"{spelled(kind)} :: {each}" for each, kind in parameters.items()])
    yield "end interface"
    yield from (f"procedure({kind}) :: {name}" for name, kind in defines(PREDEFINED_CALLBACK) if kind in CALLBACKS)


def sync_interface(suffix: str) -> Iterator[str]:
    for name in ("MPI_F_sync_reg", "PMPI_F_sync_reg"):
        yield f"interface {name}"
        yield from procedure(name + suffix, ["buf"], ["!GCC$ ATTRIBUTES NO_ARG_CHECK :: buf", "type(*) :: buf(*)"])
        yield "end interface"


def handles_module() -> Iterator[str]:
    yield f"! {NOTICE}\nmodule mpi_handles\nimplicit none"
    yield from (f"type, bind(c) :: MPI_{handle}\ninteger :: MPI_VAL\nend type" for handle in HANDLES)
    yield "type, bind(c) :: MPI_Status\ninteger :: MPI_SOURCE, MPI_TAG, MPI_ERROR, MPI_internal(5)\nend type"
    for name, operator in (("equal", "=="), ("differs", "/=")):
        yield f"interface operator({operator})"
        for handle in HANDLES:
            yield f"elemental logical function MPI_{handle}_{name}(a, b)\nimport"
            yield f"type(MPI_{handle}), intent(in) :: a, b\nend function"
        yield "end interface"
    yield "end module"


def module_head(name: str, f08: bool) -> Iterator[str]:
    yield from handles_module()
    yield f"module {name}\nuse mpi_handles\nuse, intrinsic :: iso_c_binding, only: c_ptr\nimplicit none\nprivate c_ptr"
    yield from specifications(f08)
    yield from callback_interfaces() if f08 else predefined_callbacks()
    yield from sizeof_interface([("f08" if f08 else "any", "(..)")], f"integer{', optional' * f08} :: ierror")
    yield from sync_interface("_f08" * f08)


def mpi_module(functions: list[Function]) -> Iterator[str]:
    """Interfaces are generic only where they must be, so an element may stand for an array."""
    yield from module_head("mpi", False)
    for function, prefix in product(filter(in_mpi_module, functions), ("", "P")):
        name = prefix + function.name
        yield f"interface {name * gives_pointer(function)}"
        yield from interface_body(function, name, False)
        if gives_pointer(function):
            yield from interface_body(function, f"{name}_cptr", False, cptr=True)
        yield "end interface"
    yield "end module"


def generics(functions: list[Function]) -> dict[str, list[Function]]:
    """A large-count form shares its function's name, unless only a callback would tell them apart."""
    groups: dict[str, dict[tuple[str, ...], Function]] = {}
    for function in filter(in_f08_module, functions):
        name = function.name if any(map(is_callback, function.parameters)) else function.name.removesuffix("_c")
        types = (fortran_type(each, function.large) for each in function.parameters)
        groups.setdefault(name, {}).setdefault(tuple("wide" if each in WIDE else each for each in types), function)
    return {name: list(group.values()) for name, group in groups.items()}


def f08_module(functions: list[Function]) -> Iterator[str]:
    yield from module_head("mpi_f08", True)
    for (name, group), prefix in product(generics(functions).items(), ("", "P")):
        yield f"interface {prefix}{name}"
        for function in group:
            yield from interface_body(function, f"{prefix}{function.name}_f08", True)
        yield "end interface"
    yield "end module"
