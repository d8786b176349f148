"""The tables in src/mpi/abis against the installed headers and libraries, and programs that are built with those.

Debian has Open MPI 4 and MPICH 4. OTHER_OPEN_MPI and OTHER_MPI may hold the prefixes of others, as in `.ci/run`.
"""
import os
import re
import runpy
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from driving import PREFIX, ROOT

Facts = runpy.run_path(ROOT / "src" / "mpi" / "abis" / "generator" / "facts.py")["Facts"]
HERE = Path(__file__).parent
STANDARD = (ROOT / "src" / "protocol" / "abi.h").read_text()
# These have changed between versions: the first had an object of its own, and the second has given up its number.
CHANGED = {"MPI_C_COMPLEX", "MPIX_COMM_TYPE_NEIGHBORHOOD"}
# Constants that no supported function takes or gives, and other names for those that one does.
NOT_CONVERTED = re.compile(r"MPI_(T_(?!ERR)|F_|F08_|ARGVS?_NULL|ERRCODES_|ABI_|LONG_LONG_INT|"
                           r"MAX_(DATAREP|PORT|PSET|STRINGTAG)|\w*_FN)")


def output(*command, **keywords):
    process = subprocess.run(command, capture_output=True, text=True, **keywords)
    assert process.returncode == 0, process.stderr
    return process.stdout


@dataclass
class Installation:
    key: str
    prefix: Path | None  # None for Debian's

    def build(self, wrapper, *arguments, **keywords):
        path = self.prefix / "bin" / wrapper if self.prefix else f"{wrapper}.{self.key}"
        compilers = {"OMPI_CC": "gcc", "OMPI_FC": "gfortran", "MPICH_CC": "gcc", "MPICH_FC": "gfortran"}
        runpath = [f"-Wl,-rpath,{self.prefix}/lib"] * bool(self.prefix)
        return output(path, "-g", "-w", *runpath, *arguments, env=os.environ | compilers, **keywords)

    def libraries(self):
        folder = self.prefix / "lib" if self.prefix else Path("/usr/lib/x86_64-linux-gnu")
        return [folder / name for name in Facts(self.key).words("libraries") if (folder / name).exists()]

    def need_modules(self):
        if self.prefix and self.key == "mpich":
            pytest.skip("its modules are for a newer gfortran")


def other(key, variable):
    return pytest.param(Installation(key, Path(os.environ.get(variable, ""))), id=f"other-{key}",
                        marks=pytest.mark.skipif(variable not in os.environ, reason=f"{variable} is not set"))


@pytest.fixture(params=[*(pytest.param(Installation(key, None), id=key) for key in ("openmpi", "mpich")),
                        other("openmpi", "OTHER_OPEN_MPI"), other("mpich", "OTHER_MPI")])
def mpi(request):
    return request.param


def symbols(*arguments):
    """The address and size of each symbol, and whether it is a function."""
    listing = output("nm", "-S", "--defined-only", *arguments)
    rows = re.findall(r"^(\w+) (?:(\w{16}) )?(\w) (\w+)", listing, re.MULTILINE)
    return [(name, int(address, 16), int(size or "0", 16), kind in "TW") for address, size, kind, name in rows]


def run_probe(probe):
    """The numbers that it prints by name, and a function that evaluates a value of the table in its address space."""
    addresses = {name: address for name, address, _, _ in symbols(probe)}

    def evaluate(value):
        symbol, _, offset = value.partition("+")
        if symbol in addresses:
            return addresses[symbol] + int(offset or "0")
        return (int(value, 0) + 2**31) % 2**32 - 2**31
    return {name: int(number) for name, number in map(str.split, output(probe).splitlines())}, evaluate


def test_constants_and_layouts_in_c(mpi, tmp_path):
    facts = Facts(mpi.key)
    (tmp_path / "header.c").write_text("#include <mpi.h>\n")
    header = mpi.build("mpicc", "-E", "-dD", "-DOMPI_OMIT_MPI1_COMPAT_DECLS=0", tmp_path / "header.c")
    declared = set(re.findall(r"\w+", header)) - CHANGED - set(facts.pairs("pointers"))
    table = {constant.name: constant.values[0] for constant in facts.constants()}
    table |= {f"MPI_{name}": value for name, value in facts.pairs("numbers").items()} | {"MPI_UNDEFINED": "-32766"}
    standard = set(re.findall(r"#define (MPI_\w+)", STANDARD))
    assert {name for name in standard & declared - set(table) if not NOT_CONVERTED.match(name)} == set()

    wanted = {name: value for name, value in table.items() if name in declared}
    for name in ("MPI_VERSION", "MPI_SUBVERSION") * bool(facts.words("versions")):
        del wanted[name]
    status = facts.pairs("status")
    wanted |= {f"offsetof(MPI_Status,MPI_{name.upper()})": status[name] for name in ("source", "tag", "error")}
    wanted |= {"sizeof(MPI_Status)": status["size"], "sizeof(MPI_Fint)": "4"}
    wanted |= {f"sizeof(MPI_{name})": "8" for name in ("Aint", "Count", "Offset", "File")}
    wanted |= {f"sizeof(MPI_{name})": facts.words("handle_size")[0]
               for name in "Comm Datatype Errhandler Group Info Message Op Request Win".split()}
    lines = "".join(f'printf("%s %ld\\n", "{name}", (long)({name}));\n' for name in wanted)
    includes = "".join(f"#include <{name}.h>\n" for name in ("mpi", "stddef", "stdio"))
    (tmp_path / "probe.c").write_text(f"{includes}int main(void) {{{lines}}}")
    mpi.build("mpicc", "-no-pie", "-DOMPI_OMIT_MPI1_COMPAT_DECLS=0", "probe.c", "-o", "probe", cwd=tmp_path)
    printed, evaluate = run_probe(tmp_path / "probe")
    if printed.get("MPI_INTEGER16") == printed["MPI_DATATYPE_NULL"]:
        wanted["MPI_INTEGER16"] = wanted["MPI_DATATYPE_NULL"]
    assert len(printed) > 230
    assert printed == {name: evaluate(value) for name, value in wanted.items()}


@pytest.mark.parametrize("language, use", [(1, "implicit none\ninclude 'mpif.h'"), (2, "use mpi_f08\nimplicit none")],
                         ids=["mpif.h", "mpi_f08"])
def test_constants_and_sentinels_in_fortran(mpi, tmp_path, language, use):
    if language == 2:
        mpi.need_modules()
    facts = Facts(mpi.key)
    expressions = {}
    for constant in facts.constants():
        if constant.name.startswith("MPI_") and constant.values[language] != "-":
            form = "loc({})" if constant.meaning in ("BUFFER", "STATUS", "WEIGHTS") else "transfer({}, 0)"
            expressions[constant.name] = form.format(constant.name), constant.values[language]
    expressions["MPI_STATUS_SIZE"] = "4 * MPI_STATUS_SIZE", facts.pairs("status")["size"]

    def build(names):
        lines = "".join(f"print *, '{name}', {expressions[name][0]}\n" for name in names)
        (tmp_path / "probe.f90").write_text(f"program probe\n{use}\n{lines}end\n")
        mpi.build("mpifort", "-no-pie", "-fmax-errors=0", "probe.f90", "-o", "probe", cwd=tmp_path)
    try:
        build(expressions)
    except AssertionError as error:
        absent = {name.upper() for name in re.findall(r"Symbol .(\w+). at \(1\) has no IMPLICIT type", str(error))}
        build(set(expressions) - absent)
    printed, evaluate = run_probe(tmp_path / "probe")
    lacked = [name for name in printed if name[-1].isdigit() and printed[name] == printed["MPI_DATATYPE_NULL"]]
    assert len(printed) > 200
    assert [name for name in printed if printed[name] != evaluate(expressions[name][1])] == lacked


def test_what_programs_import_is_exported_with_its_size(mpi):
    public = re.compile(r"P?MPIX?_(?!\w+_f(08)?$)(T_)?[A-Z][a-z]\w+|P?MPI_T_[a-z]\w+|OMPI_C_\w+|p?mpir?_\w+[a-z0-9]_")
    ours = {name: size for name, _, size, _ in symbols("-D", PREFIX / "lib" / f"libaislinn-{mpi.key}.so")}
    theirs = symbols("-D", *mpi.libraries())
    assert len(theirs) > 3000
    assert sorted({name for name, *_ in theirs if public.fullmatch(name) and name not in ours}) == []
    # The dynamic linker complains of a larger object than the one that an executable has room for.
    smallest = {name: size for name, _, size, is_function in sorted(theirs, key=lambda row: -row[2]) if not is_function}
    assert len(smallest.keys() & ours.keys()) > 50
    assert [name for name in smallest.keys() & ours.keys() if ours[name] > smallest[name]] == []


def test_a_c_program_gets_its_own_constants(mpi, verify, tmp_path):
    mpi.build("mpicc", HERE / "dialect.c", "-o", tmp_path / "x")
    report = verify("-p=2", tmp_path / "x")
    assert (report.verdict, report.program.abi, report.bounds) == ("ok", mpi.key, [])
    assert [finding.message.split(",")[0] for finding in report.findings] == [
        "MPI_Bcast: root is 5", "MPI_Send: dest is -5", "MPI_Recv: tag is -2"]


@pytest.mark.parametrize("binding", ["HEADER", "MODULE", "F08"])
def test_a_fortran_program_gets_its_own_constants(mpi, verify, tmp_path, binding):
    if binding != "HEADER":
        mpi.need_modules()
    mpi.build("mpifort", f"-D{binding}", "-fallow-argument-mismatch", HERE / "dialect.F90", "-o", tmp_path / "x")
    report = verify("-p=2", tmp_path / "x")
    assert (report.verdict, report.program.abi, report.findings) == ("ok", mpi.key, [])


def test_the_same_program_for_the_standard_abi(build, verify):
    report = verify("-p=2", build(HERE / "dialect.c"))
    assert (report.verdict, report.program.abi, len(report.findings)) == ("ok", "standard", 3)
