"""Fortran's buffers and calls are judged alike in the builds that people have, and what can't be judged is said."""
import re
import shutil

import pytest
from driving import CASES

FOLDER = CASES / "fortran"
FLAGS = ["-fallow-argument-mismatch", "-fcray-pointer", "-w"]
KEYS = {"type": "mpi/variable-type", "size": "mpi/variable-too-small", "kind": "fortran/argument-kind"}
# The last undoes what aislinn-fc adds, as a build with find_package(MPI) does.
BUILDS = ["-O0", "-O3", "-O2 -fstack-reuse=all -fcrossjumping -ftree-tail-merge -fstack-arrays"]


def unknowns(report):
    return {bound.kind for bound in report.bounds if bound.kind.startswith("variables/")}


@pytest.fixture
def program(build, tmp_path):
    def run(statements, *flags, name="main.f90"):
        text = f"include 'mpif.h'\n{statements}\ncall mpi_finalize(ierr)\nend\n"
        (tmp_path / name).write_text(text, newline="\r\n")
        return build(tmp_path / name, *FLAGS, *flags)
    return run


@pytest.mark.parametrize("source", ["variables-wrong.f90", "arguments.f"])
@pytest.mark.parametrize("flags", BUILDS)
def test_each_marked_line_has_its_finding(build, verify, flags, source):
    marks = {number: match for number, line in enumerate((FOLDER / source).read_text().splitlines(), 1)
             if (match := re.search(r"finds: (\w+) \| (.+)", line))}
    report = verify("-p=1", "--keep-going", build(FOLDER / source, *FLAGS, *flags.split()), "all")
    found = {each.locations[0].line: each for each in reversed(report.findings) if each.key in KEYS.values()}
    assert marks and sorted(found) == sorted(marks)
    for number, mark in marks.items():
        assert found[number].key == KEYS[mark[1]] and mark[2] in found[number].message


@pytest.mark.parametrize("flags", ["-O3 -flto", *BUILDS[2:]])
def test_idioms_raise_no_alarm(build, verify, flags):
    report = verify("-p=2", build(FOLDER / "variables-right.f90", *FLAGS, *flags.split()))
    assert report.findings == [] and "variables/association" in unknowns(report)


@pytest.mark.parametrize("flags", ["-O3 -flto", BUILDS[2]])
def test_copies_are_found_in_optimised_code(build, verify, flags):
    copies = build(FOLDER / "copies.f90", *FLAGS, *flags.split())
    for mode in ("receive", "send", "shape", "value", "wrapper"):
        assert [finding.key for finding in verify("-p=1", copies, mode).findings] == ["fortran/copied-argument"], mode


def test_nothing_follows_a_store_through_a_stale_ierror(build, verify):
    report = verify("-p=1", "--keep-going", build(FOLDER / "arguments.f", *FLAGS), "stale")
    assert [finding.key for finding in report.findings] == ["fortran/argument-count"]


def test_without_its_source_a_call_is_a_bound_but_variables_tell_their_kinds(build, verify, tmp_path):
    shutil.copy(FOLDER / "arguments.f", tmp_path)
    arguments = build(tmp_path / "arguments.f", *FLAGS)
    (tmp_path / "arguments.f").unlink()
    report = verify("-p=1", arguments, "none")
    assert report.ok and "variables/fortran-call" in unknowns(report)
    assert "'place' is integer(4)" in verify("-p=1", arguments, "kinds").findings[0].message


def test_without_debug_information_a_missing_ierror_is_found_after_another_call(program, verify):
    [finding] = verify("-p=1", program("call mpi_init(ierr)\ncall mpi_barrier(MPI_COMM_WORLD)", "-g0")).findings
    assert finding.key == "fortran/argument-count"


def test_long_default_integers_are_named(program, verify):
    [finding] = verify("-p=1", program("call mpi_init(ierr)", "-fdefault-integer-8")).findings
    assert finding.key == "fortran/argument-kind" and "-fdefault-integer-8" in finding.message


@pytest.mark.parametrize("call", [
    "#define REST MPI_COMM_WORLD, ierr\ncall mpi_barrier(REST)",
    "call mpi_barrier(MPI_COMM_WORLD &\n#ifdef OLD\n, 0 &\n#endif\n, ierr)",
    "call mpi_barrier(MPI_COMM_WORLD &\n!$ , ierr &\n)"])
def test_text_that_the_compiler_may_see_otherwise_is_a_bound(program, verify, call):
    report = verify("-p=1", program(f"call mpi_init(ierr)\n{call}", "-fopenmp", name="main.F90"))
    assert report.findings == [] and unknowns(report) == {"variables/fortran-call"}


def test_known_buffers_and_calls_get_no_line(program, verify):
    report = verify("-p=2", program("""
        real, allocatable :: a(:, :)
        integer :: status(MPI_STATUS_SIZE), request, sums(2)
        call mpi_init(ierr)
        allocate (a(2, 2), source=0.0)
        call mpi_bcast(a(1, :), size(a, 2), MPI_REAL, 0, MPI_COMM_WORLD, ierr)
        call mpi_allreduce([1, ierr], sums, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr)
        call mpi_ibcast(a(:, 2), 2, MPI_REAL, 0, MPI_COMM_WORLD, request, ierr)
        call mpi_wait(request, status, ierr)
        deallocate (a)""", "-O2"))
    assert report.ok and unknowns(report) == set()


def test_an_access_inside_a_library_without_sources_is_not_taken_for_a_copy(program, build, verify, tmp_path):
    (tmp_path / "early.f90").write_text("""
        subroutine early(n)
          use mpi
          call mpi_irecv(m, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, ir, ierr)
          n = m
        end""")
    library = build(tmp_path / "early.f90", "-g0", "-shared", "-fPIC", name="libearly.so")
    [error] = verify("-p1", program("call mpi_init(ierr)\ncall early(n)", library)).errors
    assert error.key == "mem/read-of-pending-buffer"
