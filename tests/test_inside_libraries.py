"""What is found inside a library without sources."""
import pytest
from driving import compile_program

LIBRARY = """
#include <mpi.h>
#include <stdlib.h>
void *volatile kept;
void solver_leak(void) {
  MPI_Comm copy;
  MPI_Comm_dup(MPI_COMM_SELF, &copy);
  free(malloc(4096)); // the heap's first addresses look like pairs of small numbers
  kept = malloc(1);
  kept = malloc(2);
  kept = 0;
}
void solver_norm(int depth) { if (depth) solver_norm(depth - 1); else MPI_Barrier(MPI_COMM_WORLD); }
void solver_start(int depth, int *data, MPI_Request *request) {
  if (depth) solver_start(depth - 1, data, request); else MPI_Irecv(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, request);
}
"""
DECLARATIONS = "void solver_leak(void), solver_norm(int), solver_start(int, int *, MPI_Request *);\n"


@pytest.fixture
def with_library(build, tmp_path):
    def run(body, debug="-g0"):
        (tmp_path / "solver.c").write_text(LIBRARY)
        library = compile_program(tmp_path / "solver.c", tmp_path / "libsolver.so", ["-shared", "-fPIC", debug])
        return build(DECLARATIONS + body, library)
    return run


def test_an_error_points_to_the_call_and_names_the_library(aislinn, with_library):
    result = aislinn("-p2", "--report-type=json", with_library("if (rank == 0) solver_norm(3);"))
    [finding] = result.report["findings"]
    assert finding["message"].endswith(". This is inside libsolver.so, in the call of solver_norm.")
    assert [(place["line"], place["library"]) for place in finding["locations"]] == [(12, "libsolver.so")]
    assert "rank 0: waits in MPI_Barrier (program.c:12)" in result.stderr


def test_the_call_is_found_under_many_frames(verify, with_library):
    program = with_library("int data; MPI_Request request;\nsolver_start(40, &data, &request);\ndata = 1;")
    assert [place.line for place in verify("-p1", program).errors[0].locations] == [14, 13]


def test_warnings_are_one_line_and_the_programs_own_stay(aislinn, with_library):
    program = with_library('solver_leak();\nchar *strdup(const char *);\nstrdup(argv[0]);')
    result = aislinn("-p2", "--report-type=json", program)
    assert [(finding["key"], finding["locations"][0]["line"]) for finding in result.report["findings"]] == \
        [("mem/leak", 14)]
    [line] = [line for line in result.stderr.splitlines() if "Warnings" in line]
    assert "wholly inside libsolver.so: Unfreed handle (1) and Memory leak (2)." in line


def test_strict_lists_them_unless_the_library_is_ignored(verify, with_library):
    program = with_library("solver_leak();")
    assert len(verify("-p1", "--strict", "--keep-going", program).errors) == 3
    assert verify("-p1", "--strict", "--ignore=libsolver*", program).ok


def test_a_library_with_sources_is_the_users_own(verify, with_library):
    warnings = verify("-p1", with_library("solver_leak();", "-g")).warnings
    assert [(warning.locations[0].function, warning.locations[0].library) for warning in warnings] == \
        [("solver_leak", None)] * 3
