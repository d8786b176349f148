"""Fixtures for tests that use Aislinn as a user does: `aislinn` runs the command, and `build` compiles a program."""
import os
import subprocess
import textwrap
from pathlib import Path

import clusters
import pytest
from driving import BIN, PREFIX, Result, compile_program

from aislinn import options
from aislinn.check import Check
from aislinn.console import Console
from aislinn.explorer import scratch_file


def pytest_addoption(parser):
    parser.addoption("--case-options", default="", help="options of aislinn for every program in tests/cases")
    parser.addoption("--cluster", metavar="MPI:K", help="check the programs in tests/cases on K explorers: mpich:3")


def pytest_collection_modifyitems(items):
    """The oracle's tests are the longest, and would keep one core busy at the end."""
    items.sort(key=lambda item: item.path.parent.name != "oracle")


def pytest_configure():
    """Fortran's module files stay out of the user's home.

    LeakSanitizer guesses where a library's thread-local block begins, and crashes at some layouts of the heap.
    """
    os.environ["ASAN_OPTIONS"] = "intercept_tls_get_addr=0"
    os.environ["XDG_CACHE_HOME"] = str(PREFIX.parent / "cache")


@pytest.fixture
def aislinn(tmp_path):
    """Runs bin/aislinn in the test's folder. `cluster=("mpich", 3)` makes that a job with three explorers."""
    def run(*arguments, cluster=None, **keywords):
        keywords = {"cwd": tmp_path, "input": "", "timeout": 120} | keywords
        prefix = Path(keywords.get("env", {}).get("AISLINN_PREFIX", PREFIX))
        command = clusters.command(*cluster, prefix=prefix) if cluster else [BIN / "aislinn"]
        process = subprocess.run([*command, *arguments], capture_output=True, text=True,
                                 errors="surrogateescape", **keywords)
        return Result(process.returncode, process.stdout, process.stderr, keywords["cwd"])
    return run


@pytest.fixture
def verify(tmp_path):
    """Checks a program from a command line, but in this process, which spares the start of Python.

    The keywords are more settings of the explorer.
    """
    def run(*arguments, stdin="", **settings):
        chosen = options.parse(["--report-type=none", f"--report-dir={tmp_path}", *map(str, arguments)])
        with scratch_file("stdin") as file:
            file.write(stdin.encode())
            file.seek(0)
            return Check(chosen, Console(), settings or None).run(file)[0]
    return run


@pytest.fixture
def build(tmp_path):
    """Compiles a file, or the body of a `main` that has `rank` and `size`, into the test's folder."""
    def run(source, *flags, name="program"):
        if isinstance(source, str):
            body, source = textwrap.dedent(source).strip("\n"), tmp_path / f"{name}.c"
            source.write_text(_FRAME.replace("BODY", textwrap.indent(body, "  ")))
        return compile_program(source, tmp_path / name, flags)
    return run


_FRAME = """\
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
BODY
  MPI_Finalize();
  return 0;
}
"""
