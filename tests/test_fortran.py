"""aislinn-fc, and what reports and replays show of a Fortran program. tests/cases/fortran has the verdicts."""
import html
import os
import re
import shutil
import subprocess

import pytest
from driving import BIN, CASES, ROOT, Result

from aislinn import highlighting
from aislinn.report import Excerpt

HEAT = ROOT / "examples" / "heat.f90"
ENDS = CASES / "fortran" / "ends.f90"


@pytest.fixture
def fc(tmp_path):
    def run(*arguments, **variables):
        process = subprocess.run([BIN / "aislinn-fc", *arguments], cwd=tmp_path, env=os.environ | variables,
                                 capture_output=True, text=True)
        return Result(process.returncode, process.stdout, process.stderr, tmp_path)
    return run


def write(folder, name, *lines):
    (folder / name).write_text("\n".join([*lines, "end", ""]))
    return folder / name


def test_what_the_compiler_cannot_do_is_refused(fc):
    fc(HEAT, AISLINN_FC="no-gfortran").assert_refused("no-gfortran", "install it", "AISLINN_FC")
    fc(HEAT, AISLINN_FC="true").assert_refused("module files", "AISLINN_FC")
    fc(HEAT, "-fno-underscoring").assert_refused("-fno-underscoring", "names")
    fc(HEAT, "-ff2c").assert_refused("-fno-second-underscore")
    assert fc("-show", "-fno-underscoring", "-funderscoring").status == 0


def test_parallel_compilers_make_the_modules_once_even_without_a_home(tmp_path):
    (tmp_path / "counting").write_text(f'#!/bin/sh\necho "$*" >> "{tmp_path}/calls"\nexec gfortran "$@"\n')
    (tmp_path / "counting").chmod(0o755)
    source = write(tmp_path, "empty.f90", "use mpi_f08")
    environment = os.environ | {"AISLINN_FC": "./counting", "XDG_CACHE_HOME": str(source), "TMPDIR": str(tmp_path)}
    compilers = [subprocess.Popen([BIN / "aislinn-fc", "-fsyntax-only", source], cwd=tmp_path, env=environment)
                 for _ in range(3)]
    assert [compiler.wait() for compiler in compilers] == [0, 0, 0]
    assert (tmp_path / "calls").read_text().count("mpi_f08.f90") == 1


def test_a_handle_may_be_passed_as_any_class(build, verify, tmp_path):
    source = write(tmp_path, "any.f90", "use mpi_f08", "class(*), allocatable :: anything", "call MPI_Init()",
                   "allocate (anything, source=MPI_COMM_WORLD)", "call MPI_Finalize()")
    assert verify(build(source)).ok


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_examples_bug_is_reported_with_fortrans_names(aislinn, build, tmp_path, level):
    result = aislinn("-p=3", "--report-type=json+html", build(HEAT, level))
    assert "ERROR STOP heat is not conserved" in result.stderr
    stacks = {tuple(frame["function"] for frame in stack if frame["user"]) for stack in result.report["stacks"]}
    assert stacks == {("heat_rod",), ("rod::exchange", "heat_rod")}
    assert '<span class="k">call' in (tmp_path / "report.html").read_text()


def test_names_are_demangled_without_debug_information(aislinn, build):
    stacks = aislinn("-p=3", "--report-type=json", build(HEAT, "-g0")).report["stacks"]
    assert "rod::exchange" in {frame.get("function") for stack in stacks for frame in stack}


def test_the_example_is_correct_with_a_tag_for_each_step(build, verify, tmp_path):
    text = HEAT.read_text().replace(", edge_tag = 0", "\n  integer :: edge_tag = 0")
    (tmp_path / "heat.f90").write_text(text.replace("call MPI_Waitall", "edge_tag = edge_tag + 1; call MPI_Waitall"))
    assert verify("-p=3", build(tmp_path / "heat.f90")).findings == []


@pytest.mark.parametrize("file, comment", [("a.F", "C note */"), ("a.f90", "! note */")])
def test_highlighting_keeps_the_text_in_both_forms(file, comment):
    source = [comment, "", "   10 CALL A(B,", "     &  '<b>')", "\tEND", "  I", "      X = 1" + " " * 70 + "SEQ00010"]
    lines = highlighting.lines(Excerpt(file, 1, source, False))
    assert [html.unescape(re.sub("<.*?>", "", line)) for line in lines] == source
    assert 'class="c"' in lines[0] and '<span class="k">CALL' in lines[2]


@pytest.mark.parametrize("name, statement", [
    ("free.f90", ["Call MPI_Barrier(& ! isn't valid", "", "! 'quoted'", *["  & &"] * 5, "  0, ierr)"]),
    ("fixed.f", ["      CALL MPI_BARRIER(", "C none", *["     $"] * 5, "\t10, IERR)"])])
def test_a_continued_statement_is_shown_whole(aislinn, build, tmp_path, name, statement):
    source = tmp_path / name
    lines = ["      include 'mpif.h'", "      call MPI_Init(ierr) ! &", *statement, "      end", ""]
    source.write_text("\r\n".join(lines))
    shown = re.findall(r"^ +\d+ \| (.*)$", aislinn(build(source, "-w")).stderr, re.MULTILINE)
    assert shown == [line.expandtabs() for line in statement]
    assert (tmp_path / "report.html").read_text().count('"line here"') >= len(statement)


def test_gdb_stops_at_an_error_stop(aislinn, build):
    aislinn("-p=3", "--report-type=json", build(HEAT))
    session = aislinn("--replay", "report.json", "--gdb", input="print before\n")
    assert re.search(r"in heat_rod \(\) at .*heat\.f90", session.stdout) and "$1 = 160" in session.stdout
    assert not re.search("Traceback|not defined|Backtrace", session.stderr)


@pytest.mark.parametrize("mode, status, words", [("short", 2, "End of file"), ("abort", 134, "signal 6"),
                                                 ("null", 139, "signal 11")])
def test_a_replay_ends_as_the_check_did(aislinn, build, mode, status, words):
    aislinn("-p=2", "--report-type=json", build(ENDS), mode)
    result = aislinn("--replay", "report.json")
    assert result.status == status and words in result.stderr


def test_a_fault_owes_nothing_to_libgfortrans_handler(build, verify):
    assert verify("-p=2", build(ENDS, "-static-libgfortran"), "null").bounds == []


def test_optimised_allocatables_are_no_leaks(build, verify):
    assert verify(build(CASES / "fortran" / "allocations.f90", "-O2"), "alive").findings == []


def test_printed_lines_keep_no_states_apart(build, verify, tmp_path):
    program = build(write(tmp_path, "gather.f90", "use mpi_f08", "call MPI_Init()",
                          "call MPI_Comm_rank(MPI_COMM_WORLD, me)", "do i = 1, merge(3, 0, me == 0)",
                          "call MPI_Recv(j, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)",
                          "if (command_argument_count() > 0) print *, j", "j = 0", "end do",
                          "if (me > 0) call MPI_Send(me, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD)", "call MPI_Finalize()"))
    silent, printing = verify("-p=4", program), verify("-p=4", program, "print")
    assert printing.stats.states == silent.stats.states and printing.outputs[0].count == 6


def test_output_is_in_order_with_cs_and_the_same_on_each_run(aislinn, build, tmp_path):
    program = build(write(tmp_path, "mixed.f90", "use mpi", "interface", "subroutine putchar(letter) bind(c)",
                          "integer, value :: letter", "end", "end interface", "integer now(8)", "call MPI_Init(i)",
                          "write (*, '(a)', advance='no') 'a'", "call putchar(98)", "print '(a)', 'c'",
                          "call random_seed()", "call random_number(x)", "call cpu_time(t)", "call system_clock(i)",
                          "call date_and_time(values=now)", "print *, now, x, t, i", "call MPI_Finalize(i)"))
    texts = set()
    for folder in (tmp_path / "first", tmp_path / "second"):
        folder.mkdir()
        assert aislinn("--stdout-write=all", shutil.copy(program, folder), cwd=folder).status == 0
        texts.add((folder / "stdout-0-0").read_text())
    [text] = texts
    assert text.split()[:2] == ["abc", "2024"]
