"""Searches that are divided between explorers, on one machine and on a cluster, and saved and resumed."""
import os
import signal
import zipfile

import clusters
import pytest
from clusters import Job
from driving import BIN, ROOT

# Rank 0 hands out 10 jobs, which is enough states on 7 ranks for the search to be divided. Many schedules share them.
FARM = """
    int next = 0, stop = -1, job, last = 0;
    for (; !rank && next < size - 1; next++) MPI_Send(&next, 1, MPI_INT, next + 1, 0, MPI_COMM_WORLD);
    for (int done = 0; !rank && done < JOBS; done++) {
      MPI_Status status;
      MPI_Recv(&job, 1, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &status);
      MPI_Send(next < JOBS ? &next : &stop, 1, MPI_INT, last = status.MPI_SOURCE, 0, MPI_COMM_WORLD);
      next += next < JOBS;
    }
    int count = 0;
    for (; rank; count++) {
      MPI_Recv(&job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (job < 0) break;
      MPI_Send(&job, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
    }
    printf("%d", rank ? count : last);
""".replace("JOBS", "10")
# One worker in the middle has got all jobs that were left, as on no early schedule.
RARELY = "if (rank == 4 && count == 5)"
CHECK = ["-p=7", "--report-type=json"]
ENDLESS = ["-p=12", "--report-type=json", "--stdout=drop"]
EXPLORERS = [{"options": ["--workers=3"]}, {"cluster": ("mpich", 3)}, {"cluster": ("openmpi", 3)}]


def run(aislinn, *arguments, options=(), **keywords):
    return aislinn(*CHECK, *options, *arguments, **keywords)


def assert_divided(report, explorers):
    stats = report["stats"]
    assert "undivided" not in stats and len(stats["explorers"]) == explorers
    assert sum(own["states"] > 0 for own in stats["explorers"]) > 1


def outcome(report):
    kinds = {(finding["key"], finding["severity"]) for finding in report["findings"]}
    bounds = [(bound["kind"], bound["subjects"]) for bound in report["bounds"]]
    return report["verdict"], report["outputs"], report["stats"]["schedules"], kinds, bounds


@pytest.mark.parametrize("explorers", EXPLORERS, ids=str)
def test_the_result_is_that_of_one_explorer(aislinn, build, explorers):
    program = build(FARM + RARELY + " { void *volatile lost = malloc(1); lost = 0; (void)lost; }")
    alone, divided = run(aislinn, program).report, run(aislinn, program, **explorers).report
    assert_divided(divided, 3)
    assert outcome(divided) == outcome(alone) and [output["count"] for output in alone["outputs"][:4:2]] == [6, 5]
    assert [finding["key"] for finding in alone["findings"]] == ["mem/nondeterministic-leak"]


def test_the_work_is_shared_and_little_is_done_twice(aislinn, build):
    command = ["--platforms=first", build(ROOT / "bench" / "workers.c", "-O2"), "12"]
    alone, divided = (run(aislinn, f"--workers={count}", *command).report["stats"] for count in (1, 4))
    assert sum(own["states"] for own in divided["explorers"]) == divided["states"] < 1.25 * alone["states"]
    assert divided["steps_run"] < 1.5 * alone["steps_run"]


def test_no_explorer_of_a_cluster_holds_far_more_than_its_share(aislinn, build):
    program = build(ROOT / "bench" / "workers.c", "-O2")
    stats = run(aislinn, "--platforms=first", program, "14", cluster=("mpich", 4)).report["stats"]
    assert max(own["states"] for own in stats["explorers"]) < 0.4 * stats["states"]


@pytest.mark.parametrize("text, key, status", [
    (RARELY + " abort();", "base/abort", 134),
    (RARELY + " for (int flag = 0; !flag;) MPI_Iprobe(0, 5, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);",
     "mpi/livelock", 1),
])
def test_a_rare_error_is_found_and_replays(aislinn, build, text, key, status):
    result = run(aislinn, "--workers=3", build(FARM + text))
    assert result.status == 1 and [finding["key"] for finding in result.report["findings"]] == [key]
    assert "undivided" not in result.report["stats"] and result.report["findings"][0]["trace"]
    assert aislinn("--replay", "report.json", "--rank=4").status == status


def test_each_kind_is_found_under_keep_going(aislinn, build):
    program = build(FARM + RARELY + """ abort();
        if (rank == 2 && count == 5) MPI_Send(0, -1, MPI_INT, 0, 0, MPI_COMM_SELF);
        if (rank == 3 && count == 5) MPI_Recv(0, 0, MPI_INT, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);""")
    alone, divided = (run(aislinn, "--keep-going", f"--workers={count}", program).report for count in (1, 3))
    assert_divided(divided, 3)
    assert outcome(divided)[3] == outcome(alone)[3] and len(outcome(alone)[3]) == 3


def test_a_late_lesson_reaches_all(aislinn, build):
    program = build(FARM + RARELY + """ {
        MPI_Request request;
        MPI_Irecv(0, 0, MPI_INT, 0, 9, MPI_COMM_WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
      }""")
    alone, divided = (run(aislinn, f"--workers={count}", program).report for count in (1, 3))
    assert_divided(divided, 3)
    assert outcome(divided) == outcome(alone) and divided["verdict"] == "ok"


def test_what_only_the_lead_can_read_reaches_an_assistant(verify, build, tmp_path, monkeypatch):
    """Standard input, and the place of a library."""
    monkeypatch.chdir(tmp_path)
    program = build("""
        if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int i = 1, from, number; !rank && i < size; i++) {
          MPI_Recv(&from, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          if (i == 2 && from == 3 && scanf("%d", &number) == 1) printf("%d", number);
          if (i == 3 && from == 2) printf("%d", dlopen("libm.so.6", RTLD_NOW) != NULL);
        }""", "-includedlfcn.h")
    report = verify("-p=4", "--workers=3", program, stdin="42", scatters=True)
    assert report.ok and not report.stats.undivided and report.outputs[0].count == len(["", "1", "42", "421"])


def test_a_race_on_a_file_is_found_when_explorers_see_one_use_each(verify, build, tmp_path, monkeypatch):
    """The read leaves no trace in the state, so the schedules with the write need not have passed it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").write_text("x")
    program = build("""
        if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int i = 1, from; !rank && i < size; i++) {
          MPI_Recv(&from, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          int file = i == 1 && from == 3 ? open("data", O_RDONLY) : -1;
          if (file >= 0) assert(read(file, &from, 1) == 1 && !close(file));
        }
        if (rank == 1) assert(write(open("data", O_WRONLY), "y", 1) == 1);""", "-includefcntl.h")
    report = verify("-p=4", "--workers=3", program, scatters=True)
    assert [finding.key for finding in report.findings] == ["base/file-race"] and not report.stats.undivided


@pytest.mark.parametrize("workers", [1, 2])
def test_fills_are_compared_all_over_a_large_search(aislinn, build, workers):
    program = build("""
        int order[8], *never_written = malloc(sizeof *never_written);
        if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int i = 0; !rank && i < 8; i++)
          MPI_Recv(order + i, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int i = 0; !rank && i < 8; i++) printf("%d", order[i]);
        if (!rank && order[0] > 5 && !*never_written) MPI_Barrier(MPI_COMM_SELF);
        free(never_written);""", "-w")
    report = run(aislinn, "-p=9", f"--workers={workers}", program).report
    assert [finding["key"] for finding in report["findings"]] == ["mem/uninitialized-branch"]


def test_a_contrary_platform_gets_the_same_schedules(aislinn, build):
    program = build(FARM + "int never[1]; if (rank == 1 && count == 2 && !never[0]) abort();")
    alone, divided = (run(aislinn, f"--workers={count}", program).report for count in (1, 2))
    assert_divided(divided, 2)
    assert alone["findings"] and [found["schedule"] for found in alone["findings"]] == [
        found["schedule"] for found in divided["findings"]]


def test_what_an_assistant_prints_is_shown(aislinn, build):
    result = run(aislinn, "--workers=3", "--stdout=print", build(FARM + 'if (count) printf("<%d %d>", rank, count);'))
    assert_divided(result.report, 3)
    texts = [f"<{rank} {count}>" for rank in range(1, 7) for count in range(1, 6)]
    assert [text for text in texts if text not in result.stdout] == []


@pytest.mark.parametrize("option", ["--max-states=12000", "--time-limit=2", "--memory-limit=250M"])
def test_a_limit_counts_for_all_together(aislinn, build, option):
    result = aislinn(*ENDLESS, "--workers=3", option, build(ROOT / "bench" / "orders.c"))
    assert result.status == 3 and option.partition("=")[0] in result.report["reason"]


def test_assistants_hunt_too(aislinn, build):
    result = aislinn("-p=6", "--report-type=json", "--search=hunt", "--workers=2", "--max-states=14000",
                     build(ROOT / "bench" / "needle.c", "-O2"), "40", "10", "0")
    stats = result.report["stats"]
    assert result.status == 3 and stats["states"] >= 14000 and stats["explorers"][1]["steps_run"]
    assert "--max-states" in result.report["reason"]


def busy_assistants(job):
    def ticks(process):
        with open(f"/proc/{process}/stat") as file:
            return int(file.read().rpartition(") ")[2].split()[11])

    def is_assistant(process):
        with open(f"/proc/{process}/cmdline") as file:
            return "--assist" in file.read()
    return [process for process in job.processes("aislinn-explore") if is_assistant(process) and ticks(process) > 5]


@pytest.mark.parametrize("mpi", [None, "mpich", "openmpi"])
def test_a_lost_explorer_leaves_the_check_incomplete(build, tmp_path, mpi):
    command = clusters.command(mpi, 2) if mpi else [BIN / "aislinn", "--workers=2"]
    with Job([*command, *ENDLESS, build(ROOT / "bench" / "orders.c")], tmp_path) as job:
        os.kill(clusters.wait_for(lambda: busy_assistants(job))[0], signal.SIGKILL)
        result = job.finish()
    assert result.status == 3 and "explorer 1 of 2 was lost" in result.report["reason"]


def test_a_wide_wait_is_searched_alone_and_says_so(verify, build):
    program = build("""
        MPI_Request requests[17];
        int indices[17];
        for (int i = 0; i < 17; i++)
          rank ? MPI_Send(0, 0, MPI_INT, 0, i, MPI_COMM_WORLD)
               : MPI_Irecv(0, 0, MPI_INT, 1, i, MPI_COMM_WORLD, requests + i);
        for (int left = rank ? 0 : 17, count; left; left -= count)
          MPI_Waitsome(17, requests, &count, indices, MPI_STATUSES_IGNORE);""")
    report = verify("-p=2", "-S", "eager", "--workers=2", "--max-states=2000", program, scatters=True)
    assert "wide wait" in report.stats.undivided


def test_each_stop_goes_on_from_the_last_with_other_explorers(aislinn, build, tmp_path):
    program = build(ROOT / "bench" / "workers.c", "-O2")
    whole = run(aislinn, program, "12").report
    stops = [({"options": ["--workers=3"]}, 15000), ({}, 30000), ({"cluster": ("mpich", 2)}, 45000)]
    for number, (explorers, limit) in enumerate(stops):
        result = run(aislinn, f"--max-states={limit}", "--checkpoint=saved", *["--resume=saved"] * bool(number),
                     program, "12", **explorers)
        assert result.status == 3 and "anew" not in result.stderr and "Checkpoint written" in result.stderr
    closed = result.report["stats"]["states"]
    resumed = run(aislinn, "--resume=saved", "--workers=2", program, "12")
    assert outcome(resumed.report) == outcome(whole) and "anew" not in resumed.stderr
    stats = resumed.report["stats"]
    assert sum(own["states"] for own in stats["explorers"]) < stats["states"] - closed / 2


def test_a_checkpoint_keeps_findings_and_refuses_a_late_input_that_has_changed(aislinn, build, tmp_path):
    (tmp_path / "input").write_text("1")
    program = build(FARM + RARELY + ' assert(fgetc(fopen("input", "r")) != \'1\');')
    command = ["--keep-going", program]
    states = run(aislinn, *command).report["stats"]["states"]
    assert run(aislinn, f"--max-states={states - 1}", "--checkpoint=saved", *command).status == 1
    resumed = run(aislinn, "--resume=saved", "--workers=2", *command)
    assert resumed.status == 1 and aislinn("--replay", "report.json").status == 134
    (tmp_path / "input").write_text("2")
    run(aislinn, "--resume=saved", *command).assert_refused("cannot resume 'saved'", "input has changed", "/input'")


def test_sigterm_saves_the_frontier_and_taking_it_up_takes_none_of_the_limit(aislinn, build, tmp_path):
    program = build(ROOT / "bench" / "orders.c")
    with Job([BIN / "aislinn", *ENDLESS, "--workers=2", "--checkpoint=saved", program], tmp_path) as job:
        clusters.wait_for(lambda: busy_assistants(job))
        job.launcher.send_signal(signal.SIGTERM)
        stopped = job.finish()
    before = stopped.report["stats"]["states"]
    with zipfile.ZipFile(tmp_path / "saved") as archive:
        assert stopped.status == 3 and "frontier-0" in archive.namelist()
    resumed = aislinn(*ENDLESS, "--resume=saved", "--time-limit=0.001", program)
    assert resumed.status == 3 and resumed.report["stats"]["states"] >= before


SUM = "MPI_Allreduce(&term, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);"
WORK = """
    for (int i = 0; i < 150; i++) {
      for (volatile int j = 0; !rank && j < 1000000;) j++;
      MPI_Barrier(MPI_COMM_WORLD);
    }"""
POLL = "for (int i = 0, is_there; i < 3; i++) MPI_Iprobe(0, 0, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);"


@pytest.mark.parametrize("text, options, status", [
    ("for (int i = 0; i < 15000; i++) " + SUM, ["--workers=4", "--checkpoint=saved"], 0),
    (WORK + SUM + "assert(sum == 1e16);", ["--workers=2"], 1),
    (POLL + WORK, ["--workers=2"], 0)], ids=["saved", "late", "polls"])
def test_a_scout_runs_the_contrary_platform_and_changes_no_result(aislinn, build, text, options, status):
    program = build("double sum = 0, term = rank ? 1 : 1e16;" + text)
    alone = aislinn("-p=3", "--report-type=json", program).report
    scouted = aislinn("-p=3", "--report-type=json", *options, program)
    assert scouted.status == status and outcome(scouted.report) == outcome(alone)
    assert scouted.report["stats"]["steps_scouted"] > 0


def test_new_files_in_a_listed_folder_change_nothing(aislinn, build, tmp_path):
    program = build('int entries = 0; for (DIR *folder = opendir("."); readdir(folder);) entries++;' + FARM
                    + 'printf(" %d", entries);', "-includedirent.h")
    assert run(aislinn, "--max-states=9000", "--checkpoint=saved", program).status == 3
    (tmp_path / "job.log").touch()
    resumed = run(aislinn, "--resume=saved", "--workers=2", program)
    assert resumed.status == 0 and "anew" not in resumed.stderr
    assert resumed.report["outputs"][0]["samples"][0] == "1 4"
