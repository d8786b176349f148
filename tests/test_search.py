"""The search as a whole: its reductions against the plain search, its workers, and its limits."""
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from driving import BIN, ROOT, Result

ARRIVALS = """
    int order[16] = {0};
    MPI_Status status;
    for (int i = 1; rank == 0 && i < size; i++) {
      MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
      order[i] = status.MPI_SOURCE;
    }
    if (rank != 0) MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; rank == 0 && i < size; i++) printf("%d ", order[i]);
"""


def check(aislinn, *arguments):
    return aislinn("--report-type=json", *arguments).report


def outcome(report):
    return report["verdict"], report["stats"]["states"], report["outputs"]


@pytest.mark.parametrize("name, ranks, arguments", [("workers", 4, ["5"]), ("funnel", 4, ["2"]), ("halo", 3, ["2"]),
                                                    ("exchange", 3, ["2"])])
def test_the_result_depends_on_neither_workers_nor_order_nor_shortcuts(aislinn, build, name, ranks, arguments):
    command = [f"-p={ranks}", build(ROOT / "bench" / f"{name}.c", "-O2"), *arguments]
    expected = outcome(check(aislinn, *command))
    assert expected[0] == "ok"
    for option in ["--workers=2", "--workers=3", "--search=bfs", "--self-check"]:
        assert outcome(check(aislinn, option, *command)) == expected, option
    verdict, states, outputs = outcome(check(aislinn, "--reduction=none", *command))
    assert (verdict, outputs) == ("ok", expected[2]) and states > expected[1]


@pytest.mark.parametrize("name, argument, states_per_rank", [("halo", "4", 5), ("exchange", "1", 2 ** 7)])
def test_independent_choices_add_up_and_do_not_multiply(aislinn, build, name, argument, states_per_rank):
    report = check(aislinn, "-p=8", build(ROOT / "bench" / f"{name}.c", "-O2"), argument)
    assert report["verdict"] == "ok" and report["stats"]["states"] <= 8 * states_per_rank


def test_what_a_receive_will_overwrite_keeps_no_states_apart(aislinn, build):
    report = check(aislinn, "-p=7", build("""
        int sender;
        for (int i = 1; rank == 0 && i < size; i++)
          MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank != 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    """))
    assert report["verdict"] == "ok" and report["stats"]["states"] <= 2 ** 6


def test_many_ranks_without_choices_cost_one_run(aislinn, build):
    report = check(aislinn, "-p=256", build("""
        int sum;
        MPI_Sendrecv_replace(&rank, 1, MPI_INT, (rank + 1) % size, 0, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        printf("%d", sum);
    """))
    assert (report["verdict"], report["stats"]["schedules"]) == ("ok", 1)
    assert {tuple(output["samples"]) for output in report["outputs"]} == {("32640",), ("",)}


def test_keep_going_reports_each_error_once(aislinn, build):
    program = build(ARRIVALS + """
    assert(order[1] != 2);
    if (order[1] == 3) MPI_Recv(NULL, 0, MPI_INT, 1, 1, MPI_COMM_WORLD, &status);
    """)
    assert len(check(aislinn, "-p=5", program)["findings"]) == 1
    findings = check(aislinn, "-p=5", "--keep-going", program)["findings"]
    assert sorted(finding["class"] for finding in findings) == ["crash", "deadlock"]
    assert all(finding["trace"] for finding in findings)


def test_what_follows_an_ignored_crash_is_unknown(aislinn, build):
    report = check(aislinn, "-p=2", "--ignore=crash", build("assert(rank == 0); MPI_Barrier(MPI_COMM_WORLD);"))
    assert report["verdict"] == "incomplete" and "ignored" in report["reason"]


def test_an_ignored_deadlock_hides_nothing_behind_it(aislinn, build):
    report = check(aislinn, "-p=2", "--ignore=deadlock", build("""
        MPI_Send(NULL, 0, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
        MPI_Recv(NULL, 0, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        abort();
    """))
    assert [finding["class"] for finding in report["findings"]] == ["crash"]


def test_a_loop_that_prints_has_endless_outputs(aislinn, build):
    report = check(aislinn, "-p=2", build("""
        if (rank == 1) MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int flag = rank; !flag; puts(".")) MPI_Iprobe(1, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
        if (rank == 0) MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    """))
    assert (report["verdict"], report["bounds"]) == ("ok", [])
    assert [output["count"] for output in report["outputs"]] == [None, 1, 1, 1]


def test_states_that_do_not_fit_end_the_check_with_a_report(aislinn, build):
    report = check(aislinn, "-p=14", "--memory-limit=60M", build(ARRIVALS))
    assert report["verdict"] == "incomplete" and "--memory-limit" in report["reason"]
    assert report["stats"]["peak_memory"] <= 60 << 20


def test_snapshots_that_do_not_fit_are_rebuilt(aislinn, build):
    program = build("""
        static int history[1 << 19];
        MPI_Status status;
        for (int i = 1; rank == 0 && i < size; i++) {
          MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
          for (int j = 0; j < 1 << 19; j += 1024) history[j] = 10 * history[j] + status.MPI_SOURCE + j;
        }
        if (rank != 0) MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        printf("%d", history[0]);
    """)
    roomy = check(aislinn, "-p=6", "--search=bfs", program)
    tight = check(aislinn, "-p=6", "--search=bfs", "--memory-limit=100M", program)
    assert outcome(tight) == outcome(roomy) and tight["outputs"][0]["count"] == 120
    assert tight["stats"]["steps_run"] > roomy["stats"]["steps_run"]
    assert tight["stats"]["peak_memory"] <= 100 << 20 < roomy["stats"]["peak_memory"]


def children(process):
    return [int(child) for child in Path(f"/proc/{process}/task/{process}/children").read_text().split()]


def test_a_killed_worker_is_replaced(aislinn, build, tmp_path):
    program = build(ARRIVALS + 'if (rank == 0) { fputs("here\\n", stderr); MPI_Barrier(MPI_COMM_SELF); getchar(); }')
    expected = check(aislinn, "-p=5", program)
    with subprocess.Popen([BIN / "aislinn", "-p=5", "--report-type=json", "--stderr=print", program], cwd=tmp_path,
                          stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == "here\n"  # the first schedule now waits for its input
        (worker,) = children(*children(process.pid))
        os.kill(worker, signal.SIGKILL)
        while Path(f"/proc/{worker}/stat").exists() and ") Z" not in Path(f"/proc/{worker}/stat").read_text():
            time.sleep(0.01)
        process.communicate()
    report = Result(process.returncode, "", "", tmp_path).report
    assert outcome(report) == outcome(expected) and report["outputs"][0]["count"] == 24
    assert report["stats"]["steps_run"] > expected["stats"]["steps_run"]
