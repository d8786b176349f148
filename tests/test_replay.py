"""--replay runs one rank natively as it ran in the check, and --gdb stops it at the finding."""
import json
import os
import re

import pytest
from driving import CASES, EXAMPLE


@pytest.fixture
def replay(aislinn):
    """Checks a program that has a finding, and then replays it."""
    def run(program, ranks, *options, arguments=(), stdin=""):
        checked = aislinn(f"-p={ranks}", "--report-type=json", program, *arguments, input=stdin)
        assert checked.report["findings"], checked.stderr
        return aislinn("--replay", "report.json", *options, input=stdin)
    return run


@pytest.fixture
def debug(aislinn):
    """What gdb prints when it gets some commands at the finding."""
    def run(program, ranks, commands, *options, arguments=(), checking=()):
        aislinn(f"-p={ranks}", "--report-type=json", *checking, program, *arguments)
        session = aislinn("--replay", "report.json", "--gdb", *options, input=commands + "\n")
        assert not re.search("Traceback|Error|not defined", session.stderr)
        return session.stdout
    return run


def printed_in_the_check(result, rank):
    [text] = (printed["text"] for printed in result.report["findings"][0]["output"]
              if (printed["rank"], printed["stream"]) == (rank, "stdout"))
    return text


def test_the_rank_fails_natively_as_it_did_in_the_check(replay, build):
    result = replay(build(EXAMPLE), 3)
    assert result.status == 134 and result.stdout == printed_in_the_check(result, 0)
    assert "Assertion `sum / count == 0.5' failed" in result.stderr


def test_any_rank_of_a_deadlock_runs_up_to_its_call(replay, build):
    result = replay(build('printf("%d of %d", rank, size); MPI_Ssend(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);'), 3,
                    "--rank=2")
    assert (result.status, result.stdout) == (1, "2 of 3") and "Rank 2 stops here" in result.stderr


def test_a_finding_of_the_library_is_printed_again(replay, build):
    result = replay(build("MPI_Send(&rank, 1, MPI_INT, 5, 0, MPI_COMM_WORLD);"), 1)
    assert result.status == 1 and "MPI_Send: dest is 5" in result.stderr


def test_a_short_message_leaves_the_native_addresses_in_its_buffer(replay, build):
    result = replay(build("""
        const char *words[] = {"lost", "kept"}, *none = NULL;
        MPI_Sendrecv(&none, sizeof none, MPI_BYTE, 0, 0, words, sizeof words, MPI_BYTE, MPI_ANY_SOURCE, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        puts(words[1]);
        fflush(stdout);
        assert(words[0]);
    """), 1)
    assert (result.status, result.stdout) == (134, "kept\n")


def test_windows_and_polls(replay, build):
    assert replay(build(CASES / "rma" / "counter.c"), 3, arguments=["two-epochs"]).status == 134
    assert replay(build(CASES / "collectives" / "sparse-exchange.c"), 3, arguments=["standard"]).status == 134


def test_clocks_chance_and_identity_are_those_of_the_check(replay, build):
    result = replay(build("""
        unsigned drawn[2];
        char host[MPI_MAX_PROCESSOR_NAME];
        struct timeval day;
        getentropy(drawn, sizeof *drawn);
        fread(drawn + 1, sizeof *drawn, 1, fopen("/dev/urandom", "r"));
        gethostname(host, sizeof host);
        sleep(3600);
        gettimeofday(&day, NULL);
        printf("%u %u %s %d %ld %ld %ld %.6f %d", drawn[0], drawn[1], host, getpid(), time(NULL), day.tv_usec, clock(),
               MPI_Wtime(), *(int *)malloc(sizeof(int)));
        if (rank == 1) kill(getpid(), SIGTERM);""", "-includetime.h", "-includesys/time.h", "-includesignal.h"), 2)
    assert result.status == 143 and result.stdout == printed_in_the_check(result, 1)


def test_files_and_input_are_those_of_the_check_and_the_disk_is_untouched(replay, build, tmp_path):
    for name in ("kept", "doomed"):
        (tmp_path / name).write_text("on disk\n")
    program = build("""
        char line[80] = "";
        if (rank == 1) {
          mkdir("made", 0777);
          FILE *note = fopen("made/note", "w");
          fputs("from rank 1\\n", note);
          fclose(note);
        }
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 0) {
          struct stat status;
          fputs(fgets(line, sizeof line, stdin), stdout);
          fputs(fgets(line, sizeof line, fopen("made/note", "r")), stdout);
          FILE *kept = fopen("kept", "a+");
          fputs("appended\\n", kept);
          for (rewind(kept); fgets(line, sizeof line, kept);) fputs(line, stdout);
          fclose(fopen("kept", "w"));
          printf("%d ", rename("doomed", "moved") || stat("moved", &status));
          printf("%ld %d %d\\n", status.st_size, unlink("moved"), !fopen("missing", "r"));
          DIR *folder = opendir("made");
          for (struct dirent *entry; (entry = readdir(folder));) puts(entry->d_name);
          printf("%d\\n", !!dlopen("libm.so.6", RTLD_NOW));
          abort();
        }""", "-includesys/stat.h", "-includedirent.h", "-includedlfcn.h")
    result = replay(program, 2, stdin="typed\n")
    assert result.stdout.startswith("typed\nfrom rank 1\non disk\nappended\n")
    assert result.status == 134 and result.stdout == printed_in_the_check(result, 0)
    assert sorted(os.listdir(tmp_path)) == ["doomed", "kept", "program", "program.c", "report.json"]
    assert (tmp_path / "kept").read_text() == "on disk\n"


def test_a_rank_that_outlives_its_finding_changes_no_file(replay, build, tmp_path):
    (tmp_path / "kept").write_text("on disk")
    result = replay(build("""
        MPI_Request request;
        MPI_Irecv(&size, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        size = 7;
        fputs("lost", fopen("kept", "w"));
        fflush(NULL);
        unlink("kept");
        puts("beyond");"""), 1)
    assert "beyond" in result.stdout and (tmp_path / "kept").read_text() == "on disk"


def test_what_cannot_be_replayed_is_refused(aislinn, replay, build):
    replay(build("abort();"), 2, "--rank=2").assert_refused("no rank 2")
    aislinn("--replay", "report.json", "--finding=2").assert_refused("no finding 2")
    program = build("")
    aislinn("--replay", "report.json").assert_refused("has changed")
    aislinn("--report-type=json", program)
    aislinn("--replay", "report.json").assert_refused("no finding")


def test_gdb_stops_in_the_users_frame_on_each_run(debug, build):
    shown = debug(build(EXAMPLE, name="a é"), 3, "print sum / count != 0.5\nrun\nprint status.MPI_TAG")
    assert len(re.findall(r"in collect \(\) at .*average\.c:26", shown)) == 2
    assert "count = " in shown and "$1 = 1" in shown and "$2 = 0" in shown


def test_gdb_steps_over_calls_into_the_c_library(debug, build):
    assert "$1 = 1" in debug(build(EXAMPLE), 3, "break 25\nrun\nnext\nprint $_hit_bpnum > 0 && count > 0")


def test_gdb_stops_in_the_call_of_the_finding_and_not_in_a_later_one(debug, build):
    assert "$1 = 2" in debug(build("""
        int values[2] = {0};
        MPI_Request requests[5];
        for (int i = 0; i < 5; i++)
          if (rank == 0) MPI_Isend(values, 1 + (i == 2), MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[i]);
          else MPI_Recv(values, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 0) MPI_Waitall(5, requests, MPI_STATUSES_IGNORE);"""), 2, "print i", "--rank=0")


@pytest.mark.parametrize("access, round", [("numbers[i] = 0", 25), ("size += numbers[9 - i]", 10),
                                           ("i == 7 ? free(numbers) : (void)(numbers[0] = 1)", 8)])
def test_gdb_stops_in_the_round_of_a_bad_access(debug, build, access, round):
    program = build(f"int *numbers = calloc(25, sizeof *numbers);\nfor (int i = 0; i < 99; i++) {access};")
    assert f"$1 = {round}\n" in debug(program, 1, "print i")


def test_gdb_stops_at_a_store_to_a_pending_buffer(debug, build):
    shown = debug(build(CASES / "memory" / "pending-buffers.c"), 2, "frame", arguments=["write-send"])
    assert 'IS("write-send")' in shown.partition("(gdb) #0")[2]


def test_gdb_stops_at_the_heap_limit(debug, build):
    program = build("for (int i = 0; i < 50; i++) malloc(300000);")
    assert "$1 = 3\n" in debug(program, 1, "print i", checking=["--heap-size=1M"])


def test_gdb_stops_where_a_leaked_block_is_made(debug, build):
    assert "malloc(77)" in debug(build("malloc(77);"), 1, "frame").partition("(gdb) #0")[2]


def change_report(result, change):
    document = result.report
    change(document)
    (result.folder / "report.json").write_text(json.dumps(document))


def test_a_report_replays_under_the_rules_that_it_records(aislinn, build):
    checked = aislinn("--report-type=json", build('printf("%ld", time(NULL)); abort();', "-includetime.h"))
    assert checked.report["rules"].items() >= {"edition": 3, "fill": 0xf5, "threads": 2}.items()
    change_report(checked, lambda report: report["rules"].update(first_second=86400))
    assert aislinn("--replay", "report.json").stdout == "86400"
    change_report(checked, lambda report: report["rules"].update(edition=99))
    aislinn("--replay", "report.json").assert_refused("'edition' is a rule")


@pytest.mark.parametrize("line, words", [("0", ["to no finding, and not to base/abort at program.c:12"]),
                                         ("2", ["to base/abort at program.c:13, and not"]),
                                         ("3", ["to base/assertion at program.c:14, and not"])])
def test_a_finding_that_does_not_recur_is_refused(aislinn, build, line, words):
    program = build("int wish = getchar() - '0';\nif (wish == 1) abort();\nif (wish == 2) abort();\nassert(wish != 3);")
    aislinn("--report-type=json", program, input="1")
    aislinn("--replay", "report.json", input=line).assert_refused("does not recur", *words)


def test_a_leak_on_some_schedules_recurs(replay, build):
    result = replay(build("""
        MPI_Status status;
        if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int i = 1; !rank && i < 3; i++) MPI_Recv(&size, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        if (!rank && size == 1) malloc(5);"""), 3)
    assert result.report["findings"][0]["key"] == "mem/nondeterministic-leak"
    assert "Replaying rank 0" in result.stderr
