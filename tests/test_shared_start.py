"""Ranks share their steps until the first thing that depends on the rank, and no further."""
import pytest
from driving import compile_program

_PROGRAM = """\
#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>
int main(int argc, char **argv) {
  char text[64] = "";
  long value = 0;
  struct timespec now;
  for (int i = 0; i < 100; i++) close(open(argv[0], O_RDONLY));
  puts("started");
  BODY;
  close(open(argv[0], O_RDONLY));
  printf("%s%ld\\n", text, value);
  MPI_Init(&argc, &argv);
  MPI_Finalize();
}
"""


@pytest.fixture
def check(verify, tmp_path, monkeypatch):
    def run(body, *options, stdin=""):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "start.c").write_text(_PROGRAM.replace("BODY", body))
        return verify("--stdout-write=1", *options, compile_program(tmp_path / "start.c", tmp_path / "start"),
                      stdin=stdin)
    return run


def printed(report):
    return [output.samples[0] for output in report.outputs if output.stream == "stdout"]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_start_is_run_once_in_each_worker(check, workers):
    report = check("", "-p8", f"--workers={workers}")
    assert report.ok and printed(report) == ["started\n0\n"] * 8
    assert 100 * workers < report.stats.steps_run < 100 * workers + 30


@pytest.mark.parametrize("body, distinct", [
    ("value = getpid()", 3),
    ("gethostname(text, sizeof text)", 3),
    ("getrandom(&value, sizeof value, 0)", 3),
    ('read(open("/dev/urandom", O_RDONLY), &value, sizeof value)', 3),
    ("clock_gettime(CLOCK_MONOTONIC, &now), value = now.tv_nsec", 3),
    ('scanf("%ld", &value)', 2)])
def test_ranks_part_at_what_depends_on_them(check, body, distinct):
    report = check(body, "-p3", "--self-check", stdin="7\n")
    assert report.ok and len(set(printed(report))) == distinct


def test_each_rank_has_its_own_uses_of_files(check):
    report = check('write(open("log", O_WRONLY | O_CREAT | O_APPEND, 0666), "x", 1)', "-p2")
    assert report.ok and "process/file-order" in [bound.kind for bound in report.bounds]


def test_a_clock_that_is_read_at_the_start_differs_on_the_contrary_platform(check):
    report = check("if (time(NULL) > 1704067200 + 100) *(volatile int *)0 = 1", "-p2")
    assert [finding.platform.differences for finding in report.errors] == [["clock-starts"]]


def test_shared_text_is_printed_for_each_rank(aislinn, tmp_path):
    (tmp_path / "start.c").write_text(_PROGRAM.replace("BODY", ""))
    program = compile_program(tmp_path / "start.c", tmp_path / "start")
    assert aislinn("-p3", "--stdout=print", "--report-type=none", program).stdout.count("started") == 3
