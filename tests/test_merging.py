"""States merge across what makes no difference, and across nothing else."""
import pytest
from driving import ROOT

BENCH = ROOT / "bench"
FUNNEL = """
    static int count, last[3], *blocks[8];
    MPI_Status status;
    if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1, value; !rank && i < size; i++) {
      MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
      last[i %% 3] = value;
      blocks[value] = malloc(8);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    %s
    for (int i = 0; i < size; i++) free(blocks[i]);"""
SERVER = """
    double heard[4] = {0}, start = MPI_Wtime();
    int value = 0, flag;
    MPI_Status status;
    for (int i = 0; rank && i < 6; i++) MPI_Ssend(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int left = rank ? 0 : 6 * (size - 1); left; left--) {
      MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
      heard[status.MPI_SOURCE] = MPI_Wtime();
    }
    %s"""
LOCK = """
    int lock = 0, none = 0, mine = rank + 1, holder;
    volatile long tries = 0;
    MPI_Win win;
    MPI_Win_create(&lock, sizeof lock, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, win);
    do {
      MPI_Compare_and_swap(&mine, &none, &holder, MPI_INT, 0, 0, win);
      MPI_Win_flush(0, win);
    } while (holder && ++tries != %d);
    assert(!holder);
    if (%d) MPI_Compare_and_swap(&none, &mine, &holder, MPI_INT, 0, 0, win);
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);"""


def kinds(report):
    return {bound.kind for bound in report.bounds}


@pytest.mark.parametrize("name, ranks, arguments", [("farm", 5, [8]), ("inbox", 9, [2]), ("timed", 4, [4])])
def test_code_that_nobody_tidied_has_about_the_states_of_the_tidy(verify, build, name, ranks, arguments):
    program = build(BENCH / f"{name}.c", "-O2")
    untidy, tidy = (verify(f"-p={ranks}", "--platforms=first", program, *arguments, *more) for more in ([], ["tidy"]))
    assert untidy.ok and tidy.ok and untidy.stats.states <= 3 * tidy.stats.states


def test_containers_that_live_on_add_no_factor(verify, build):
    program = build(BENCH / "nbx.cpp", "-O2")
    reports = [verify("-p=4", "--platforms=first", program, rounds) for rounds in (2, 4, 6)]
    two, four, six = (report.stats.states for report in reports)
    assert all(report.ok for report in reports) and six - four < 1.2 * (four - two)


def replies(folder, *edits):
    source = (BENCH / "replies.c").read_text()
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    (folder / "replies.c").write_text("#include <assert.h>\n#include <stdio.h>\nunsigned digest, served;\n" + source)
    return folder / "replies.c"


def with_each(statement):
    return ("  MPI_Send(&x", f"  {statement};\n  MPI_Send(&x")


def at_the_end(statement):
    return ("  MPI_Finalize", f"  {statement};\n  MPI_Finalize")


STALE = ("  MPI_Send(&x", "  x = digest;\n  digest = s.MPI_SOURCE;\n  MPI_Send(&x")


LEFT_BEHIND = [("static void answer", "MPI_Request sent[8];\nstatic void answer"),
               ("MPI_Send(&x, 1, MPI_INT, s.MPI_SOURCE, 2, MPI_COMM_WORLD",
                "MPI_Isend(&digest, 1, MPI_UNSIGNED, s.MPI_SOURCE, 2, MPI_COMM_WORLD, &sent[served++]"),
               ("1, MPI_INT, i, 2", "1, MPI_UNSIGNED, i, 2"), ("in[8], out = 1;", "out = 1;\n  unsigned in[8];"),
               at_the_end("MPI_Waitall(served, sent, MPI_STATUSES_IGNORE)")]
WATCHDOG = ("    MPI_Testall", "    assert(MPI_Wtime() < 1e12);\n    MPI_Testall")


@pytest.mark.parametrize("edits", [[], LEFT_BEHIND, [WATCHDOG],
                                   [with_each("served++"), at_the_end("assert(served == size - 1)")],
                                   [with_each("digest = 8 * digest + s.MPI_SOURCE")]])
def test_services_that_commute_are_not_multiplied(verify, build, tmp_path, edits):
    report = verify("-p=5", "--platforms=first", "--max-states=20000", build(replies(tmp_path, *edits)))
    assert report.ok and report.stats.states < 1000


def test_a_service_that_can_be_passed_for_good_is_a_livelock(verify, build, tmp_path):
    source = replies(tmp_path, at_the_end("""
        if (rank == 1) MPI_Ssend(&out, 1, MPI_INT, 0, 3, MPI_COMM_WORLD);
        if (rank == 1) MPI_Ssend(&out, 1, MPI_INT, 0, 4, MPI_COMM_WORLD);
        for (int tag = 3; !rank && tag < 5;) {
          if (tag == 4) putchar('.');
          MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &done, MPI_STATUS_IGNORE);
          if (done) MPI_Recv(in, 1, MPI_INT, 1, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          tag += done == (tag == 4);
        }"""))
    report = verify("-p=4", "--platforms=first", "--time-limit=60", build(source))
    assert report.stats.restarts and [finding.key for finding in report.findings] == ["mpi/livelock"]


def test_answers_may_carry_bytes_of_earlier_ones(verify, build, tmp_path):
    report = verify("-p=4", "--platforms=first", "--max-states=20000", build(replies(tmp_path, STALE)))
    assert report.ok and report.stats.states < 200


def test_an_answer_that_tells_of_the_order_keeps_all_its_outputs(verify, build, tmp_path):
    source = replies(tmp_path, STALE, ("digest = s.MPI_SOURCE", "digest = served * (8 * digest + s.MPI_SOURCE)"),
                     ("  while (!done)", "  served = !rank;\n  while (!done)"),
                     at_the_end('if (rank == 1) printf("%o", in[0])'))
    report = verify("-p=4", "-S", "rendezvous", "--platforms=first", build(source))
    assert report.ok and report.stats.restarts and max(output.count for output in report.outputs) == 5


def test_services_whose_order_is_printed_keep_all_outputs(verify, build, tmp_path):
    source = replies(tmp_path, with_each("digest = 8 * digest + s.MPI_SOURCE"),
                     at_the_end('if (!rank) printf("%o", digest)'))
    report = verify("-p=4", "-S", "rendezvous", "--platforms=first", build(source))
    assert report.ok and report.stats.restarts and report.outputs[0].count == 6


def test_without_reduction_nothing_more_merges(verify, build):
    program = build(FUNNEL % "")
    reduced, unreduced = (verify("-p=7", "-S", "rendezvous", "--max-states=20000", *more, program)
                          for more in ([], ["--reduction=none"]))
    assert reduced.ok and reduced.stats.states < 200
    assert unreduced.stats.states > 1956 and not unreduced.rules["arenas"]


def test_a_long_run_without_choices_is_not_started_again(verify, build):
    report = verify("--platforms=first", build("for (int i = 0; i < 150000; i++) MPI_Barrier(MPI_COMM_WORLD);"))
    assert report.ok and report.stats.states > 1024 and not report.stats.restarts


def test_a_stale_value_that_is_printed_keeps_all_its_outputs(verify, build):
    report = verify("-p=8", build(FUNNEL % 'if (!rank) printf("%d %d %d", last[0], last[1], last[2]);'))
    assert report.ok and report.outputs[0].count == 7 * 6 * 5


def test_an_order_that_fails_once_in_thousands_is_found_and_replays(aislinn, build):
    program = build(FUNNEL.replace("last[i %% 3] = value", "count = 8 * count + value") % "assert(count != 02461753);")
    assert aislinn("-p=8", "--report-type=json", program).report["findings"][0]["key"] == "base/assertion"
    assert aislinn("--replay", "report.json").status == 134


def test_a_count_of_polls_that_is_printed_keeps_all_its_outputs(verify, build):
    program = build("""
        int polls = 0;
        for (int step = 0; step < 5; step++) {
          MPI_Request request;
          MPI_Ibarrier(MPI_COMM_WORLD, &request);
          for (int done = 0; !done; polls++) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        }
        MPI_Barrier(MPI_COMM_WORLD);
        printf("%d", polls);""")
    report = verify("-p=3", "--platforms=first", program)
    assert report.ok and report.stats.restarts and report.outputs[0].count == 11


def test_time_stamps_merge_under_a_still_clock_which_is_a_bound(verify, build):
    report = verify("-p=4", build(SERVER % ""))
    assert report.ok and "still-clock" in kinds(report) and report.stats.states < 1000
    assert "still-clock" not in kinds(verify("-p=2", build(SERVER % "")))


def test_an_error_that_only_a_still_clock_has_is_none(verify, build):
    report = verify("-p=4", "--time-limit=60", build(SERVER % "assert(rank || heard[1] != heard[2]);"))
    assert report.ok and "still-clock" not in kinds(report)


def test_a_true_error_under_a_still_clock_stands_and_replays(aislinn, build):
    program = build(SERVER.replace("  heard[", "  argc += status.MPI_SOURCE == 2 && left > 15;\n      heard[") % """
        while (!rank && MPI_Wtime() - start < 60) MPI_Iprobe(1, 5, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
        assert(argc != 4 || status.MPI_SOURCE != 2);""")
    report = aislinn("-p=4", "--report-type=json", program).report
    assert report["findings"][0]["key"] == "base/assertion" and report["rules"]["still_clock"]
    assert aislinn("--replay", "report.json").status == 134


def test_a_time_out_expires_on_a_still_clock(verify, build):
    report = verify("-p=4", build(SERVER % """
        while (!rank && MPI_Wtime() - start < 60) MPI_Iprobe(1, 5, MPI_COMM_WORLD, &flag, &status);
        while (MPI_Wtime() - start < 0.001) continue;"""))
    assert report.ok and "still-clock" in kinds(report)


def test_a_spin_lock_that_counts_its_tries_is_bounded(verify, build):
    report = verify("-p=3", "--time-limit=60", build(LOCK % (-1, True)))
    assert report.ok and "polling" in kinds(report)


def test_a_spin_lock_that_gives_up_is_no_livelock(verify, build):
    report = verify("-p=2", "--time-limit=60", build(LOCK % (3000, False)))
    assert [finding.key for finding in report.findings] == ["base/assertion"]


@pytest.mark.parametrize("kept, words", [("digest = 31 * digest + value", "`digest` (program.c:11)"),
                                         ("results[i] = value", "`results` (program.c:12)"),
                                         ("block[i] = value", "what is allocated at program.c:13")])
def test_an_unfinished_search_says_what_keeps_states_apart(aislinn, build, kept, words):
    program = build("""
        unsigned digest = 0;
        static int results[16];
        int *block = calloc(16, sizeof *block);
        if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int i = 1; !rank && i < size; i++) {
          int value;
          MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          %s;
        }
        printf("%%u %%d %%d", digest, results[size - 1], block[size - 1]);
        free(block);""" % kept, "-O2")
    result = aislinn("-p=14", "--max-states=900", "--report-type=json+html", program)
    assert result.status == 3 and f"rank 0: {words} differs in " in result.stderr
    assert result.report["kept_apart"][0]["percent"] > 90 and words in (result.folder / "report.html").read_text()
