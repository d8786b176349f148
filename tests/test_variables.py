"""Buffers are compared with variables in the builds that people have, and what can't be compared is said."""
import os
import re
import shutil
import subprocess

import pytest
from driving import BIN, CASES, PREFIX

FOLDER = CASES / "variables"
LIBRARY = [f"-I{PREFIX}/include", f"-L{PREFIX}/lib", f"-Wl,-rpath,{PREFIX}/lib", "-lmpi_abi"]
# The compiler, whether aislinn-cc drives it, and its flags.
BUILDS = {
    "gcc-O3-lto": ("gcc", True, ["-O3", "-flto"]),
    "gcc-O2-split": ("gcc", True, ["-O2", "-gsplit-dwarf"]),
    "gcc-O0-alone": ("gcc", False, ["-O0"]),
    "gcc-O2-alone": ("gcc", False, ["-O2"]),
    "gcc-O2-lto-dwarf4-alone": ("gcc", False, ["-O2", "-flto", "-gdwarf-4"]),
    "clang-O0-split": ("clang", True, ["-O0", "-gsplit-dwarf"]),
    "clang-O2": ("clang", True, ["-O2"]),
    "clang-O2-alone": ("clang", False, ["-O2"]),
    "clang-O2-lto": ("clang", True, ["-O2", "-flto"]),
}
# With each program, the arguments that are tried, and the key and a word of each finding; None for no finding.
SAMPLE = {
    "optimised.c": {"right": None, "inlined": ("mpi/variable-type", "total")},
    "arguments.c": {"parameter": ("mpi/variable-type", "limit"), "pushed": ("mpi/variable-type", "sums")},
    "lifetimes.c": {"right": None, "helper": ("mem/pending-buffer-lost", "value")},
    "heap-types.c": {"member": ("mpi/variable-type", "weights")},
    "heap-suitable.c": {"": None},
}
WRONG = "long total = 0; MPI_Bcast(&total, 1, MPI_INT, 0, MPI_COMM_WORLD);"


@pytest.fixture
def compile_as(tmp_path):
    def run(name, source):
        compiler, wrapped, flags = BUILDS[name]
        if source.suffix == ".cpp":
            compiler = {"gcc": "g++", "clang": "clang++"}[compiler]
        command = [BIN / "aislinn-cc" if wrapped else compiler, "-g", *flags, source, "-o", "program"]
        subprocess.run(command + LIBRARY * (not wrapped), cwd=tmp_path, env=os.environ | {"AISLINN_CC": compiler},
                       check=True)
        return tmp_path / "program"
    return run


def unknowns(report):
    return {bound.kind: bound for bound in report.bounds if bound.kind.startswith("variables/")}


@pytest.mark.parametrize("source", SAMPLE)
@pytest.mark.parametrize("name", BUILDS)
def test_each_build_has_the_same_findings(compile_as, verify, name, source):
    program = compile_as(name, FOLDER / source)
    for argument, expected in SAMPLE[source].items():
        found = [(finding.key, finding.message) for finding in verify("-p=2", program, argument).findings]
        if expected:
            assert found and found[0][0] == expected[0] and expected[1] in found[0][1], (argument, found)
        else:
            assert found == [], argument


@pytest.mark.parametrize("name", ["gcc-O2-alone", "clang-O2-alone"])
def test_shared_slots_raise_no_alarm(compile_as, verify, name):
    assert verify("-p=2", compile_as(name, FOLDER / "shared-slots.cpp")).findings == []


def test_gcc_shares_large_slots_even_without_optimising(compile_as, verify):
    report = verify("-p=1", compile_as("gcc-O0-alone", FOLDER / "literal-in-block.c"))
    assert report.findings == [] and "variables/unknown" in unknowns(report)


def test_a_whole_string_literal_is_no_bound(compile_as, verify):
    assert unknowns(verify("-p=1", compile_as("gcc-O2-alone", FOLDER / "string-literal.c"), "6")) == {}


def test_without_its_source_a_doubtful_variable_is_a_bound(compile_as, verify, tmp_path):
    source = tmp_path / "optimised.c"
    shutil.copy(FOLDER / source.name, source)
    program = compile_as("gcc-O2-alone", source)
    source.unlink()
    report = verify("-p=2", program, "inlined")
    assert report.ok and "variables/unknown" in unknowns(report)


def test_a_separate_debug_file_is_read_and_a_missing_one_is_said(build, verify, tmp_path):
    program = build(WRONG, "-O2")
    subprocess.run("objcopy --only-keep-debug program program.debug && "
                   "objcopy --strip-debug --add-gnu-debuglink=program.debug program", shell=True, cwd=tmp_path,
                   check=True)
    [finding] = verify("-p=1", program).findings
    assert (finding.key, finding.locations[0].line) == ("mpi/variable-type", 11)
    (tmp_path / "program.debug").unlink()
    report = verify("-p=1", program)
    assert report.ok and list(unknowns(report)["variables/no-debug-info"].subjects) == ["program"]


@pytest.mark.parametrize("flag", ["-g", "-g0"])
def test_a_library_that_is_loaded_later(build, verify, tmp_path, flag):
    (tmp_path / "part.c").write_text(f"#include <mpi.h>\nvoid share(void) {{ {WRONG} }}\n")
    library = build(tmp_path / "part.c", "-shared", "-fPIC", flag, name="libpart.so")
    program = build(f'((void (*)(void))dlsym(dlopen("{library}", RTLD_NOW), "share"))();', "-includedlfcn.h")
    report = verify("-p=1", program)
    if flag == "-g":
        assert [finding.key for finding in report.findings] == ["mpi/variable-type"]
    else:
        assert report.ok and list(unknowns(report)["variables/no-debug-info"].subjects) == ["libpart.so"]


def test_unknown_buffers_are_counted_and_placed(aislinn, build):
    program = build("\n".join(["MPI_Bcast(&(int){0}, 1, MPI_INT, 0, MPI_COMM_WORLD);"] * 5))
    assert re.search(r"variables are unknown .* \(5 places, at \S*program.c:11, ", aislinn("-p=1", program).stderr)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_known_buffers_get_no_line(build, verify, level):
    program = build("""
        double *field = calloc(4, sizeof *field);
        char *bytes = calloc(4, 1);
        MPI_Request request;
        MPI_Bcast(field, 4, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        MPI_Bcast(bytes, 4, MPI_BYTE, 0, MPI_COMM_WORLD);
        MPI_Ibcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        free(field);
        free(bytes);
    """, level)
    report = verify("-p=2", program)
    assert report.ok and unknowns(report) == {}
