"""The checked process and its surroundings: the disk, standard input, shared libraries and the kinds of builds."""
import os
import resource
import subprocess

import pytest
from driving import BIN, CASES

PLUGIN = """
#include <mpi.h>
#include <stdlib.h>
static int total = 100, *zeroed[2000];
int gather(void) {
  zeroed[1999] = realloc(zeroed[1999], sizeof(int));
  MPI_Recv(zeroed[1999], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (getenv("OVERRUN") && *zeroed[1999] == 2) zeroed[1999][1] = 0;
  return total = 10 * total + *zeroed[1999];
}
"""

LOADER = """
    void *dlopen(const char *, int), *dlsym(void *, const char *);
    if (rank == 0) {
      int first;
      MPI_Recv(&first, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (first == 1) assert(dlopen("libm.so.6", 2));
      int (*gather)(void) = dlsym(dlopen("./plugin.so", 2), "gather");
      gather();
      printf("%d\\n", gather());
    } else {
      MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
"""


@pytest.fixture
def loader(build, tmp_path):
    (tmp_path / "plugin.c").write_text(PLUGIN)
    build(tmp_path / "plugin.c", "-shared", "-fPIC", name="plugin.so")
    return build(LOADER)


@pytest.mark.parametrize("workers", [1, 2])
def test_each_schedule_loads_a_library_afresh(aislinn, loader, workers):
    result = aislinn("-p=4", f"--workers={workers}", "--report-type=none", "--stdout-write=all", loader)
    assert result.status == 0, result.stderr
    texts = {path.read_text() for path in result.folder.glob("stdout-0-*")}
    assert texts == {f"100{second}{third}\n" for second in "123" for third in "123" if second != third}


def test_a_finding_in_a_loaded_library_has_its_line(aislinn, loader):
    result = aislinn("-p=4", "--report-type=json", loader, env=os.environ | {"OVERRUN": "1"})
    place = result.report["findings"][0]["locations"][0]
    assert (os.path.basename(place["file"]), place["line"]) == ("plugin.c", 8)


def test_the_disk_is_read_but_never_changed(aislinn, build, tmp_path):
    program = build("""
        char text[16] = "";
        FILE *file = fopen("link/kept", "a+");
        fputs("new", file);
        rewind(file);
        printf("%s", fgets(text, sizeof text, file));
        assert(!fclose(file) && !rename("data", "moved") && !remove("moved/kept") && !remove("link"));
        assert(!fopen("moved/kept", "r") && !fclose(fopen("made", "w")));
    """)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/kept").write_text("old")
    (tmp_path / "link").symlink_to("data")
    before = sorted(tmp_path.rglob("*"))
    result = aislinn("--report-type=none", "--stdout=print", program)
    assert (result.status, result.stdout) == (0, "oldnew"), result.stderr
    assert (sorted(tmp_path.rglob("*")), (tmp_path / "data/kept").read_text()) == (before, "old")


@pytest.mark.parametrize("body, status", [("", 0), ("getchar();", 3)])
def test_standard_input_is_awaited_only_when_it_is_read(build, tmp_path, body, status):
    command = [BIN / "aislinn", "--report-type=none", "--time-limit=3", build(body)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        assert process.wait(timeout=60) == status


@pytest.mark.parametrize("flags", ["-O1 -no-pie", "-O3 -mavx2", "-O2 -fno-plt -fstack-protector-all"])
def test_any_build_finds_an_overrun_at_its_line(aislinn, build, flags):
    program = build("""
        double *values = calloc(10 + size, sizeof *values);
        for (int i = 0; i < 12 + rank; i++) values[i] = i;
        MPI_Bcast(values, 10, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        free(values);
    """, *flags.split())
    finding = aislinn("-p=2", "--report-type=json", program).report["findings"][0]
    assert finding["key"] == "mem/invalid-write"
    assert [(place["rank"], place["line"]) for place in finding["locations"]] == [(1, 12), (1, 11)]


def test_a_block_that_was_freed_names_all_three_places(aislinn, build):
    program = build("""
        int *block = malloc(sizeof *block);
        free(block);
        MPI_Barrier(MPI_COMM_WORLD);
        return *block;
    """, "-w")
    finding = aislinn("-p=2", "--report-type=json", program).report["findings"][0]
    assert [place["line"] for place in finding["locations"]] == [14, 12, 11]


@pytest.mark.parametrize("call", ["fork()", "vfork()", 'system("true")'])
def test_a_new_process_is_named_with_its_line(aislinn, build, call):
    result = aislinn("--report-type=none", build(call + ";", "-w"))
    assert result.status == 3
    assert "program.c:11: incomplete: rank 0 starts" in result.stderr


@pytest.mark.parametrize("case, arguments", [("heap-churn.c", ["-p=3"]), ("streams.cpp", ["-p=3", "fine"]),
                                             ("signals-and-jumps.c", ["-p=3", "fine"]),
                                             ("large-states.c", ["-p=4", "fine"])])
def test_no_write_escapes_the_snapshots(aislinn, build, case, arguments):
    program = build(CASES / "process" / case)
    result = aislinn("--self-check", "--report-type=none", arguments[0], program, *arguments[1:], input="20 22")
    assert result.status == 0, result.stderr


@pytest.mark.parametrize("limit, loop", [
    ("--memory-limit=300M", "for (;;) argv[0] = malloc(1 << 20);"),
    ("--time-limit=2", "for (char *block = malloc(1 << 26);;) __builtin_memset(block, argc++, 1 << 26);")])
def test_a_limit_stops_a_loop_of_few_but_costly_calls_at_its_line(aislinn, build, limit, loop):
    result = aislinn("--report-type=none", limit, build(loop))
    assert result.status == 3
    assert "program.c:11: incomplete" in result.stderr


def test_a_time_limit_is_heeded_between_steps_of_a_few_milliseconds(aislinn, build):
    program = build("""
        for (int i = 0; i < 250; i++) {
          for (volatile int j = rank; j < 300000;) j++;
          MPI_Barrier(MPI_COMM_WORLD);
        }""")
    result = aislinn("-p=64", "--report-type=json", "--time-limit=1", program)
    assert result.status == 3 and result.report["stats"]["steps_run"] < 64 * 200


@pytest.mark.parametrize("cell", [0, 1])
def test_a_race_names_the_call_that_led_to_the_store(aislinn, build, cell):
    report = aislinn("-p=2", "--report-type=json", build(f"""
        static int cells[2];
        void set(int index) {{ cells[index] = 1; }}
        MPI_Win window;
        MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        MPI_Win_fence(0, window);
        if (rank == 0) MPI_Put(&size, 1, MPI_INT, 1, {cell}, 1, MPI_INT, window);
        set(0);
        set(1);
        MPI_Win_fence(0, window);
    """)).report
    _, store = report["findings"][0]["locations"]
    inner, outer = report["stacks"][store["stack"]][:2]
    assert outer["line"] - inner["line"] == 5 + cell


def test_a_failed_assertion_in_a_worker_is_an_internal_error_with_its_place(aislinn, build):
    program = build('void guest_fail(const char *, const char *, int); if (rank) guest_fail("1 < 0", "slots.c", 12);')
    result = aislinn("-p=2", "--report-type=none", program)
    assert result.status == 3 and all(word in result.stderr for word in ("internal error", "slots.c:12", "1 < 0"))


def test_a_raised_stack_limit_holds_for_its_own_rank_alone(aislinn, build):
    program = build("""
        if (rank == 0) setrlimit(RLIMIT_STACK, &(struct rlimit){200 << 20, 200 << 20});
        MPI_Barrier(MPI_COMM_WORLD);
        volatile char grid[argc * 100 << 20];
        grid[0] = 0;
        """, "-includesys/resource.h")
    usual = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, 256 << 20))}
    assert aislinn("-p=1", "--report-type=none", program, **usual).status == 0
    [finding] = aislinn("-p=2", "--report-type=json", program, **usual).report["findings"]
    assert (finding["key"], finding["locations"][0]["rank"]) == ("base/stack-overflow", 1)


def test_a_handler_that_is_not_run_is_named(aislinn, build):
    program = build("signal(SIGSEGV, exit); *(volatile int *)argv[argc] = 1;", "-includesignal.h")
    report = aislinn("-p=1", "--report-type=json", program).report
    assert report["verdict"] == "error" and [bound["kind"] for bound in report["bounds"]] == ["process/fault-handler"]


@pytest.mark.parametrize("making", [
    "MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win)",
    "MPI_Win_create(base = calloc(bytes, 1), bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win)"])
def test_untouched_memory_of_a_window_costs_nothing(aislinn, build, making):
    program = build(f"""
        static char *base, got;
        MPI_Aint bytes = 2L << 30;
        MPI_Win win;
        {making};
        base[bytes / 2] = 5;
        MPI_Win_fence(0, win);
        MPI_Get(&got, 1, MPI_CHAR, !rank, bytes / 2, 1, MPI_CHAR, win);
        MPI_Win_fence(0, win);
        assert(got == 5);
        MPI_Win_free(&win);
        """)
    result = aislinn("-p=2", "--memory-limit=300M", "--report-type=none", program)
    assert result.status == 0, result.stderr
