"""The cause of an error is named on the console and on the page, and only where there is evidence."""
import os
import re
import time

import pytest
from browser import Browser
from driving import CASES, compile_program
from expectations import marks_of

from aislinn import words

SOURCES = {name: CASES / "explain" / f"{name}.c" for name in ("rounds", "choices")}
LINES = {mark: line for source in SOURCES.values() for mark, line in marks_of(source.read_text()).items()}
STOLEN = "rank 1's second send (line {second}), which the receive at line {named} needed"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return {name: compile_program(source, tmp_path_factory.mktemp(name) / name) for name, source in SOURCES.items()}


@pytest.fixture
def error(verify, programs):
    """The first error of a command such as "3 choices probe"."""
    def run(command, *options):
        ranks, name, *arguments = command.split()
        return verify(f"-p={ranks}", *options, programs[name], *arguments).errors[0]
    return run


def flowing(text):
    return " ".join(text.split())


@pytest.mark.parametrize("command, ranks, text, hint", [
    ("5 rounds ring skip-bcast 3 0 2", [2], "rank 2 skipped this MPI_Bcast; for the others it is the 1st call here",
     "same collectives"),
    ("5 rounds ring skip-bcast 3 2 0", [0], "rank 0 skipped this MPI_Bcast; for the others it is the 3rd call here",
     ""),
    ("2 rounds ring skip-sum 6 4 1", [1], "rank 1 skipped this MPI_Allreduce; for rank 0 it is the 5th call here", ""),
    ("3 rounds sums skip-sum 6 2 1", [1], "rank 1 skipped a call of this MPI_Allreduce, or left the loop early; for "
     "the others it is the 6th call here", "number of rounds"),
    ("4 rounds ring add-barrier 6 4 3", [3], "rank 3 calls this MPI_Barrier where the others call MPI_Allreduce "
     "(line {sum}, 5th call)", "same collectives"),
    ("4 rounds ring swap 6 1 0", [0], "rank 0 calls this MPI_Bcast where the others call MPI_Allreduce "
     "(line {sum}, 2nd call)", "same order"),
    ("4 rounds ring add-send 6 2 1", [1], "rank 1 calls this MPI_Send where the others call MPI_Allreduce "
     "(line {sum}, 3rd call)", ""),
    ("4 rounds ring op 6 2 1", [1], "rank 1 passes op=MPI_MAX to this MPI_Allreduce, and the others op=MPI_SUM; it is "
     "its 3rd call here", "same operation"),
    ("4 rounds ring tag 6 2 1", [1], "this MPI_Sendrecv of rank 2 wants tag 0, but rank 1's MPI_Sendrecv "
     "(line {sendrecv}, 3rd call) has tag 1", "same tag"),
    ("5 rounds chain skip-receive 6 0 2", [2], "rank 2 skipped this MPI_Irecv; for ranks 1, 3 and 4 it is the 1st call "
     "here", "send and its receive"),
    ("2 rounds chain skip-send 6 4 0", [0], "rank 0 skipped this MPI_Isend; it would have been its 5th call here", ""),
    ("4 rounds star skip-send 6 3 2", [2], "rank 2 skipped this MPI_Send; for ranks 1 and 3 it is the 4th call here",
     ""),
    ("4 rounds star skip-barrier 6 4 0", [0], "rank 0 calls this MPI_Recv a 16th time where the others call "
     "MPI_Barrier (line {meeting}, 5th call)", ""),
    ("5 rounds star skip-barrier 6 1 1", [1], "rank 1 made an extra MPI_Send here, before the MPI_Barrier "
     "(line {meeting}, 2nd call), unlike ranks 0, 2 and 3", "extra call"),
    ("4 rounds ring longer 4 3 2", [2], "rank 2 calls this MPI_Sendrecv where the others end", ""),
    ("5 rounds fan skip-third 5 3 0", [0], "rank 0 skipped this MPI_Send; it would have been its 15th call here", ""),
    ("7 choices request", [0], "the wildcard took " + STOLEN, "its own tag"),
    ("3 choices probe", [0], "the wildcard probe found " + STOLEN, "its own tag"),
    ("4 choices poll", [0], "the wildcard probe found " + STOLEN, ""),
    ("3 choices order", [0], "the wildcard took rank 2's first send (line {arrival}) ahead of rank 1's first send "
     "(line {arrival})", "any order"),
    ("3 choices waitany", [0], "it is decided here, where rank 0's MPI_Waitany reported the receive from rank 2", ""),
    ("2 choices sends", [0, 1], "the program relies on buffering: rank 0's MPI_Send blocks, so its receive is never "
     "reached", "post the receive first"),
    ("2 choices bcast", [0], "the program relies on rank 0 leaving this MPI_Bcast before all ranks have joined",
     "may wait for all"),
    ("2 choices communicator", [0], "this MPI_Recv of rank 1 would match rank 0's MPI_Send (line {send}), but their "
     "communicators differ", "same communicator")])
def test_each_kind_of_cause_and_its_hint(error, command, ranks, text, hint):
    found = error(command)
    assert (found.cause.text, found.cause.ranks) == (text.format_map(LINES), ranks)
    assert hint in found.hint and found.cause.event in {event.id for event in found.trace}


@pytest.mark.parametrize("command", ["3 choices always", "2 choices receives"])
def test_no_cause_without_evidence(error, command):
    assert error(command).cause is None


def test_a_message_that_both_sides_leave_out_is_not_blamed(verify, build):
    [deadlock] = verify("-p=2", build("""
        for (int round = 0; round < 8; round++) {
          if (round != 4 && rank == 0) MPI_Send(&size, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
          if (round != 4 && rank == 1) MPI_Recv(&size, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          if (rank == 1) MPI_Send(&size, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
          if (rank == 0) MPI_Recv(&size, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        MPI_Recv(&size, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);""")).errors
    assert deadlock.cause is None


def test_a_skip_in_a_gap_of_the_trace_is_found(error):
    found = error("4 rounds chain skip-send 600 100 1", "--memory-limit=150M")
    assert found.cause.text == "rank 1 skipped this MPI_Isend; for ranks 0 and 2 it is the 101st call here"
    assert found.cause.event is None and any(event.kind == "gap" for event in found.trace)


def test_a_long_detour_is_cut_and_says_so(aislinn, programs):
    printed = flowing(aislinn("-p=3", programs["choices"], "receive", "1000000").stderr)
    assert re.search(r"nearest schedule that gets further: .* no error comes in the next 4,\d+ calls", printed)


def test_a_detour_that_never_ends_costs_only_its_time(error):
    start = time.monotonic()
    found = error("4 choices endless", "--time-limit=2")
    assert (found.key, found.cause) == ("base/assertion", None) and time.monotonic() - start < 20


def test_what_a_detour_prints_is_not_shown(aislinn, build):
    result = aislinn("-p=3", "--stdout=print", build("""
        for (int i = 0; i < 2 && rank > 0; i++) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int i = 0; i < 4 && rank == 0; i++)
          if (i < 2) MPI_Recv(&size, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          else MPI_Recv(&size, 1, MPI_INT, i - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int i = 0; i < 999; i++) MPI_Barrier(MPI_COMM_WORLD);
        puts("end");"""))
    assert "all ranks end without an error" in result.stderr and result.stdout == ""


def test_a_skipped_round_and_a_stolen_message_on_the_console_and_the_page(aislinn, programs, tmp_path):
    skipped = aislinn("-p=16", "--report-type=html+json", "--report-dir=a", programs["rounds"], "ring", "skip-bcast",
                      "300", "250", "11").stderr
    sentence = "rank 11 skipped this MPI_Bcast; for the others it is the 251st call here"
    assert skipped.splitlines()[6] == f"  cause: {sentence}" and "--replay a/report.json --rank 11 --gdb" in skipped
    assert re.search(r"doing: rank 11: waits in MPI_Sendrecv.*252nd call\) ranks 0-10 and 12-15: wait in MPI_Bcast\S+ "
                     r"\(\S+, 251st call\) .*hint: Every rank", flowing(skipped))
    assert "; ranks 0-10 and 12-15 wait in MPI_Bcast" in flowing(skipped)

    stolen = aislinn("-p=3", "--report-dir=b", programs["choices"], "receive").stderr
    theft = "the wildcard took " + STOLEN.format_map(LINES)
    passing = [f"0's MPI_Recv (line {LINES['receive']}, 2nd call) takes rank 2's first send (line {LINES['first']})",
               f"0's MPI_Recv (line {LINES['named']}) takes rank 1's second send (line {LINES['second']})"]
    assert stolen.splitlines()[5] == f"  cause: {theft}" and all(row in stolen for row in passing)
    ends = r"1st call, sent at line {first} 3. decisive: .*2nd call, sent at line {second}".format_map(LINES)
    assert re.search(ends, flowing(stolen))

    browser = Browser(tmp_path / "profile")
    try:
        for shown in browser.views(tmp_path / "a" / "report.html"):
            assert shown.in_view(".why .lead") == [f"The cause: {sentence}."]
            assert "--rank 11 " in shown.texts(".shell")[0]
        for shown in browser.views(tmp_path / "b" / "report.html"):
            assert shown.in_view(".why .lead") == [f"The cause: {theft}."]
            assert shown.texts(".passing li")[:2] == [f"Rank {row}." for row in passing]
            assert "HERE:second" in "".join(shown.texts(".why .here")) and "Called from main" in shown.texts(".why")[0]
    finally:
        browser.close()


def test_fortran(verify, build, tmp_path):
    (tmp_path / "skip.f90").write_text("""
        use mpi_f08
        integer :: rank, round
        call MPI_Init()
        call MPI_Comm_rank(MPI_COMM_WORLD, rank)
        do round = 1, 5
          call MPI_Barrier(MPI_COMM_WORLD)
          if (round /= 3 .or. rank /= 1) call MPI_Bcast(rank, 0, MPI_INTEGER, 0, MPI_COMM_WORLD)
        end do
        call MPI_Finalize()
        end""")
    [mismatch] = verify("-p=3", build(tmp_path / "skip.f90")).errors
    assert mismatch.cause.text == "rank 1 skipped this MPI_Bcast; for the others it is the 3rd call here"


def test_python_names_the_method_that_mpi4py_makes_of_messages(verify, tmp_path):
    (tmp_path / "skip.py").write_text("from mpi4py.MPI import COMM_WORLD as comm\n"
                                      "for round in range(5):\n"
                                      "    comm.sendrecv(0, (comm.rank + 1) % 3, source=(comm.rank - 1) % 3)\n"
                                      "    if (round, comm.rank) != (3, 0): comm.allreduce(1)\n")
    [deadlock] = verify("-p=3", "/usr/bin/python3", tmp_path / "skip.py").errors
    assert deadlock.cause.text == "rank 0 skipped this allreduce; for the others it is the 4th call here"


def test_the_callers_of_a_helper_are_shown_and_tell_its_uses_apart(aislinn, build, tmp_path):
    (tmp_path / "x.c").write_text("""#include <mpi.h>
        #include <stdlib.h>
        void *make(void) { return malloc(8); }
        void put(int *rank) { MPI_Send(rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); }
        void get(int from) { MPI_Recv(&from, 1, MPI_INT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); }
        int main(void) {
          int rank;
          MPI_Init(0, 0);
          MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          if (rank == 1) make();
          if (rank > 0) put(&rank);
          if (rank > 0) put(&rank);
          for (int i = 0; i < 2 && rank == 0; i++) get(MPI_ANY_SOURCE);
          for (int i = 1; i < 3 && rank == 0; i++) get(i);
          MPI_Finalize();
        }""")
    result = aislinn("-p=3", "--report-type=json", build(tmp_path / "x.c"))
    assert "send (line 4 via line 12), which the receive at line 5 via line 14 needed" in flowing(result.stderr)
    assert re.search(r"x.c:3: warning: .* x.c:10: note: called from main 10 \| if \(rank == 1\) make",
                     flowing(result.stderr))
    lines = [(place["line"], place.get("role")) for place in result.report["findings"][1]["locations"]]
    assert lines == [(3, None), (10, "caller")]


def test_the_diagnosis_fits_the_terminal_and_groups_ranks_that_differ_by_their_neighbours(aislinn, build, tmp_path):
    (tmp_path / "run").mkdir()
    program = build("MPI_Recv(&size, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);")
    printed = aislinn("-p=9", program, cwd=tmp_path / "run", env=os.environ | {"COLUMNS": "60"}).stderr
    assert max(map(len, printed.splitlines())) <= 60 and "\n../program.c:11: error: Deadlock" in printed
    assert "ranks 0-8: wait in MPI_Recv(source=rank+1, tag=0) (program.c:11)" in flowing(printed)


def test_ordinals():
    assert list(map(words.ordinal, (1, 2, 3, 4, 11, 12, 13, 21, 112, 2501))) == [
        "1st", "2nd", "3rd", "4th", "11th", "12th", "13th", "21st", "112th", "2501st"]
