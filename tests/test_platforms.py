"""A finding names the platform that it needs and replays on it, and the passes leave the first search as it is."""
import json

import jsonschema
import pytest
from driving import CASES, ROOT

PLATFORMS = CASES / "platforms"
TOUCHES_MUCH = """
    double sum = MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
"""
ARRIVALS = """
    int order[9];
    if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; !rank && i < size; i++)
      MPI_Recv(&order[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
"""


def kinds(report):
    return [bound.kind for bound in report.bounds]


@pytest.mark.parametrize("case, ranks, arguments, differences, status", [
    ("float-sum-order.c", 4, [], ["reduction-order"], 134), ("time.c", 2, ["counts"], ["polls"], 134),
    ("time.c", 2, ["exit", "stamps"], ["clock-starts"], 134), ("timeout-abandons-message.c", 2, [], ["time-outs"], 1),
    ("cart-reorder-old-rank.c", 2, [], ["reorder"], 1), ("never-written.c", 3, ["divides"], ["zeroed-memory"], 136),
    ("never-written.c", 3, ["tag"], None, 0), ("never-written.c", 3, ["timed-sum"], None, 0),
    ("uninitialised-branch.c", 2, [], None, None)])
def test_a_finding_replays_on_its_platform(aislinn, build, case, ranks, arguments, differences, status):
    report = aislinn(f"-p={ranks}", "--report-type=json+html", build(PLATFORMS / case), *arguments).report
    jsonschema.validate(report, json.loads((ROOT / "docs" / "report.schema.json").read_text()))
    assert (report["findings"][0]["platform"] or {}).get("differences") == differences
    replayed = aislinn("--replay", "report.json")
    assert "Replaying" in replayed.stderr and status in (None, replayed.status), replayed.stderr


def test_what_was_not_tried_is_a_bound(verify, build):
    program = build(TOUCHES_MUCH + ARRIVALS)
    assert kinds(verify("-p=3", program)) == []
    assert kinds(verify("-p=3", "--platforms=first", program)) == [
        "platform/fill", "platform/clocks", "platform/reductions"]
    [partly] = verify("-p=7", program).bounds
    assert partly.kind == "platform/partly" and "reduction-order" in partly.subjects


def test_a_fill_byte_that_was_tried_on_some_schedules_is_a_bound(verify, build):
    program = build(ARRIVALS)
    assert kinds(verify("-p=5", program)) == []
    [partly] = verify("-p=8", program).bounds
    assert (partly.kind, list(partly.subjects)) == ("platform/partly", ["zeroed-memory"])


def test_the_first_platform_gives_the_figures_and_the_output(aislinn, build):
    program = build(ARRIVALS + 'printf("%x\\n", *(volatile int *)&order[0] & 1);')
    first, every = (aislinn("-p=3", "--report-type=json", f"--report-dir={mode}", "--stdout=print",
                            f"--platforms={mode}", program) for mode in ("first", "all"))
    reports = [json.loads((first.folder / mode / "report.json").read_text()) for mode in ("first", "all")]
    assert first.stdout == every.stdout and reports[0]["outputs"] == reports[1]["outputs"]
    for figure in ("states", "transitions", "steps_run", "schedules", "mpi_calls"):
        assert reports[0]["stats"][figure] == reports[1]["stats"][figure]


def test_a_pass_gets_the_same_standard_input(verify, build):
    assert verify(build('int read; assert(scanf("%d", &read) == 1 && read == 5);'), stdin="5\n").ok


def test_a_pass_that_cannot_be_followed_is_a_bound(verify, build):
    report = verify("-p=2", build('double start = MPI_Wtime();\nif (MPI_Wtime() - start > 1) system("mail");'))
    assert report.ok and kinds(report) == ["platform/unfinished"] and "rank 1" in report.bounds[0].subjects[0]


def test_keep_going_finds_the_errors_of_both_platforms(verify, build):
    report = verify("-p=4", "--keep-going", build("""
        MPI_Status status;
        double terms[] = {1e16, 1, -1e16, 1}, sum;
        MPI_Allreduce(&terms[rank], &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        if (rank == 3) assert(sum == 1);
        if (rank == 0) abort();"""))
    assert [(error.key, bool(error.platform)) for error in report.errors] == [
        ("base/abort", False), ("base/assertion", True)]
