"""Commands that reach their MPI program through env, a #! line or another wrapper."""
import os
import subprocess
from pathlib import Path

import pytest
from driving import compile_program

from aislinn import AislinnError, launching

PROGRAM = r"""
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
int main(int argc, char **argv) {
  struct rlimit stack;
  MPI_Init(&argc, &argv);
  getrlimit(RLIMIT_STACK, &stack);
  printf("A=%s B=%s in %s with %ld MB:", getenv("A"), getenv("B"), get_current_dir_name(), stack.rlim_cur >> 20);
  for (int i = 1; i < argc; i++) printf(" <%s>", argv[i]);
  assert(!getenv("FAIL"));
  return MPI_Finalize();
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    source = tmp_path_factory.mktemp("launching") / "program.c"
    source.write_text(PROGRAM)
    return compile_program(source, source.with_name("prögram one"), ["-D_GNU_SOURCE"])


@pytest.fixture
def script(tmp_path, program):
    def write(text, name="run.sh"):
        (tmp_path / name).write_bytes(text.replace("PROGRAM", f"'{program}'").encode())
        (tmp_path / name).chmod(0o755)
        return f"./{name}"
    return write


def test_mpiexec_follows_env(aislinn, program, tmp_path):
    prefix = Path(aislinn("--mpi-prefix", env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}).stdout.strip())
    process = subprocess.run([prefix / "bin/mpiexec", "-n", "2", "env", "A=1 =2", program, "B=3"], cwd=tmp_path,
                             capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert process.returncode == 0 and process.stdout.count("A=1 =2 B=(null)") == process.stdout.count("<B=3>") == 2


def test_a_shell_script_gives_its_surroundings_to_the_check_and_the_replay(aislinn, script, program, tmp_path):
    wrapper = script('#!/bin/sh -e\nmkdir -p sub; cd sub; ulimit -s 65536; export A="$(echo é | cat)" FAIL=1\n'
                     'exec nice env -u B PROGRAM first "$@"\n')
    environment = os.environ | {"B": "2"}
    result = aislinn("-p=2", "--report-type=json", "--stdout=print", wrapper, "a b", "", env=environment)
    assert result.status == 1 and f"A=é B=(null) in {tmp_path}/sub with 64 MB: <first> <a b> <>" in result.stdout
    assert (result.report["program"]["path"], result.report["run"]["folder"]) == (str(program), f"{tmp_path}/sub")
    assert {"A=é", "B", "FAIL=1"} <= set(result.report["run"]["variables"])
    replay = aislinn("--replay=report.json", env=environment)
    assert f"A=é B=(null) in {tmp_path}/sub" in replay.stdout and "Assertion" in replay.stderr


def test_an_interpreter_gets_one_argument_and_then_the_script(script, program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    (tmp_path / "bin").mkdir()
    (interpreter := tmp_path / "bin" / "interpreter").symlink_to(program)
    for line, options in [(f"#! {interpreter}  -a -b ", ["-a -b"]), ("#!/usr/bin/env interpreter", []),
                          ("#!/usr/bin/env -S interpreter -a -b", ["-a", "-b"])]:
        launch = launching.follow([script(f"{line}\ntext\n"), "last"], 2, None)
        assert launch.command == [str(interpreter), *options, "./run.sh", "last"]


def test_a_check_in_this_process_leaves_it_as_it_was(verify, script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = dict(os.environ), os.getcwd()
    assert not verify(script("#!/bin/bash\ncd /\nFAIL=1 exec PROGRAM\n")).ok
    assert (dict(os.environ), os.getcwd()) == before


@pytest.mark.parametrize("text, words", [
    ("#!/bin/sh\nPROGRAM\necho done\n", "as a child process"),
    ("#!/bin/sh\nexec timeout 5 PROGRAM\n", "as a child process"),
    ("#!/bin/sh\npython3 -c 'import mpi4py.MPI'\necho done\n", "as a child process"),
    ("#!/bin/sh\nexec PROGRAM $PMI_RANK\n", "gives ranks 0 and 1 different"),
    ("#!/bin/sh\nexec PROGRAM < run.sh\n", "redirects the standard input"),
    ("#!/bin/sh\nexec gdb PROGRAM\n", "put aislinn in the place of gdb"),
    ("#!/bin/sh\nls > /dev/null; exit 7\n", "ends with status 7"),
    ("#!/bin/sh\nsleep 100\n", "within the time limit"),
    ("#!/bin/sh\r\nexec PROGRAM\r\n", "CRLF"),
    ("#!/no/such/shell\n", "interpreter '/no/such/shell' cannot be found"),
    ("#!\n", "names no interpreter"),
    ("#!./run.sh\n", "lead to no executable"),
    ("#!/usr/bin/env no-such-interpreter\n", "cannot find the program 'no-such-interpreter'"),
])
def test_what_cannot_be_followed_is_named(script, text, words, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AislinnError, match=words):
        launching.follow([script(text)], 2, 1 if "time" in words else None)
    assert capfd.readouterr().out == ""
