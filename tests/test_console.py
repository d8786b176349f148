"""What the command prints and writes, for each of its options."""
import os
import re
import subprocess

import pytest
from driving import BIN, CASES, EXAMPLE, read_terminal

ARRIVALS = """
    if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1, from; rank == 0 && i < size; i++) {
      MPI_Recv(&from, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      printf("%d", from);
    }"""
LEAK = "MPI_Comm copy; MPI_Comm_dup(MPI_COMM_WORLD, &copy);"


def test_a_mismatch_names_both_operations_both_ranks_and_the_line(aislinn, build, tmp_path):
    build("int sum;\nMPI_Reduce(&rank, &sum, 1, MPI_INT, rank % 2 ? MPI_MAX : MPI_SUM, 0, MPI_COMM_WORLD);", name="x")
    result = aislinn("-p=2", "x")
    assert result.status == 1
    assert result.stderr.splitlines()[:3] == ["==AN== INFO: Found error 'Collective operation: operation mismatch'",
                                              "==AN== INFO: 1 error(s) found",
                                              "==AN== INFO: Report written into 'report.html'"]
    for text in (result.stderr, (tmp_path / "report.html").read_text()):
        assert all(word in text for word in ("op=MPI_SUM", "op=MPI_MAX", "rank 0", "rank 1", "x.c:12"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["report.html", "x", "x.c"]


def test_the_diagnosis_has_the_line_the_ranks_the_choices_and_a_hint(aislinn, build):
    printed = aislinn("-p=3", build(EXAMPLE)).stderr
    assert re.search(r"average\.c:26: error: .*\n.*\n +26 \|   assert\(sum / count == 0\.5\);", printed)
    assert "rank 0: is in collect" in printed
    assert re.search(r"rank 0's wildcard receive took rank \d's message.*average\.c:24", printed)
    assert "hint: " in printed and "\x1b" not in printed and "No errors found" not in printed


def test_a_deadlock_says_that_a_send_was_not_buffered(aislinn, build):
    printed = aislinn("-p=2", build(CASES / "core" / "head-to-head-sends.c")).stderr
    assert "not buffered" in printed and "rank 1: waits in MPI_Send(dest=0" in printed


def test_a_clean_run_says_what_was_covered(aislinn, build):
    result = aislinn("-p", "4", "-S", "eager", build(ARRIVALS))
    assert result.status == 0 and result.stdout == ""
    assert result.stderr.startswith("==AN== INFO: No errors found\n")
    for part in ("4 ranks", "6 distinct schedules", "eager", "stdout of rank 0 depends on the schedule: 6 different"):
        assert part in result.stderr


def test_an_incomplete_run_names_the_busiest_call_and_what_to_try(aislinn, build):
    result = aislinn("-p=6", "--max-states=5", build(ARRIVALS))
    assert result.status == 3 and "No errors found" not in result.stderr
    assert re.search(r"MPI_Recv \(program\.c:13\): \d+ choices", result.stderr) and "fewer ranks" in result.stderr


def test_verbosity(aislinn, build):
    program = build(EXAMPLE)
    assert len(aislinn("--verbose=0", "-p=3", program).stderr.splitlines()) == 3
    assert "rank 1: calls MPI_Send(dest=0, tag=0)" in aislinn("--verbose=2", "-p=3", program).stderr


def test_without_debug_information_one_line_says_so(aislinn, build):
    assert aislinn(build("", "-g0")).stderr.count("Build it with -g") == 1


def test_unsupported_functions_are_named_at_the_start(aislinn, build):
    result = aislinn(build("if (argc > 5) MPI_Close_port(NULL);"))
    assert result.status == 0 and "MPI_Close_port" in result.stderr.splitlines()[0]


def test_exit_statuses_of_errors_and_warnings(aislinn, build):
    program = build(LEAK)
    warned = aislinn(program)
    assert warned.status == 0 and "program.c:11: warning: " in warned.stderr and "Found error" not in warned.stderr
    assert aislinn("--strict", program).status == 1
    assert aislinn("--strict", "--error-exitcode=42", program).status == 42
    assert aislinn("--strict", "--error-exitcode=0", program).status == 0


@pytest.mark.parametrize("pattern, status", [("leak", 0), ("main", 0), ("program.c", 0), ("*/prog*.c", 0),
                                             ("deadlock", 1), ("other.c", 1)])
def test_ignoring_by_class_function_or_file(aislinn, build, pattern, status):
    assert aislinn("--strict", f"--ignore={pattern}", build(LEAK)).status == status


def test_the_program_is_found_on_path_and_gets_its_arguments_untouched(aislinn, build, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    build('for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);', name="elsewhere/echoes")
    result = aislinn("--stdout=print", "echoes", "--", "-p", "--help", "", "a b", b"\xff", "\uf7ff".encode(),
                     env=os.environ | {"PATH": f"{tmp_path / 'elsewhere'}:{os.environ['PATH']}"})
    assert result.stdout == "[--][-p][--help][][a b][\udcff][\uf7ff]"


def test_streams_are_printed_merged_or_dropped(aislinn, build):
    program = build('puts("out"); fflush(stdout); fputs("err\\n", stderr);')
    printed = aislinn("--stdout=print", "--stderr=print", program)
    assert printed.stdout == "out\n" and printed.stderr.startswith("err\n")
    assert aislinn("--stdout=print", "--stderr=stdout", program).stdout == "out\nerr\n"
    dropped = aislinn("--stdout=drop", "--report-type=json", program).report["outputs"]
    assert [text for output in dropped for text in output["samples"] if text] == ["err\n"]


@pytest.mark.parametrize("number, count", [("all", 6), ("1", 1), ("4", 4)])
def test_distinct_outputs_are_written_to_files(aislinn, build, tmp_path, number, count):
    aislinn("-p=4", f"--stdout-write={number}", build(ARRIVALS))
    texts = [(tmp_path / f"stdout-0-{index}").read_text() for index in range(count)]
    assert len(set(texts)) == count == len(list(tmp_path.glob("stdout-0-*")))
    assert all(sorted(text) == ["1", "2", "3"] for text in texts)


def test_the_states_are_written_as_a_graph(aislinn, build, tmp_path):
    aislinn("-p=3", "--write-dot", "--report-type=none", "--report-dir=new/folder", build(ARRIVALS))
    [graph] = (tmp_path / "new" / "folder").iterdir()
    assert graph.name == "statespace.dot" and re.match(r"digraph.*->.*}\s*$", graph.read_text(), re.DOTALL)


def test_two_runs_give_the_same_states_and_trace(aislinn, build):
    program = build(CASES / "core" / "one-order-in-120.c")
    first, second = (aislinn("-p=6", "--report-type=json", program).report for _ in range(2))
    assert first["findings"] and first["findings"] == second["findings"]
    assert first["stats"]["states"] == second["stats"]["states"]


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_colour_on_a_terminal(build, tmp_path, no_color, coloured):
    main, terminal = os.openpty()
    with subprocess.Popen([BIN / "aislinn", build("abort();")], cwd=tmp_path, stderr=terminal,
                          env=os.environ | {"TERM": "xterm", "NO_COLOR": no_color}):
        os.close(terminal)
        shown = b"".join(read_terminal(main))
    assert b"error(s) found" in shown and (b"\x1b[1;31m" in shown) == coloured


def test_closed_streams_change_neither_the_report_nor_the_status(build, tmp_path):
    command = ["sh", "-c", '"$@" <&- >&- 2>&-', "sh", BIN / "aislinn", "--stdout=print", build('puts("x");')]
    assert subprocess.run(command, cwd=tmp_path).returncode == 0
    assert "No errors found" in (tmp_path / "report.html").read_text()


def test_help_and_version(aislinn):
    assert "examples:" in aislinn("--help").stdout
    assert re.fullmatch(r"aislinn \d+\.\d+\.\d+\n", aislinn("--version").stdout)
