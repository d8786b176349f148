"""Whatever can't be checked gets one line that names the cause, and exit status 2."""
import os
import shutil
import subprocess

import pytest
from driving import BIN, EXAMPLE, PREFIX


@pytest.mark.parametrize("arguments, cause", [
    ([], "name the program"),
    (["-p=0", "x"], "from 1 to 1024"),
    (["-p", "100000", "x"], "from 1 to 1024"),
    (["-p=two", "x"], "'two'"),
    (["--bogus", "x"], "--bogus"),
    (["-S", "lazy", "x"], "'lazy'"),
    (["-S", "2K:1K", "x"], "larger"),
    (["--report-type=html+pdf", "x"], "html+pdf"),
    (["--heap-size=1T", "x"], "not a size"),
    (["--memory-limit=0", "x"], "more than 0"),
    (["--time-limit=nan", "x"], "seconds"),
    (["--max-states=-1", "x"], "--max-states"),
    (["--error-exitcode=256", "x"], "255"),
    (["--stdout=drop", "--stdout-write=1", "x"], "nothing to write"),
    (["--gdb", "x"], "--replay"),
    (["--render", "a.json", "x"], "unexpected argument 'x'"),
    (["--render", "a.json"], "cannot read 'a.json'"),
    (["no-such\nprogram"], "cannot find the program 'no-such\\nprogram'"),
    (["."], "folder"),
    (["true"], "not dynamically linked with an MPI library"),
    ([EXAMPLE], "source code"),
])
def test_bad_arguments(aislinn, tmp_path, arguments, cause):
    aislinn(*arguments).assert_refused(cause)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("content, mode, cause", [
    (b"#!/bin/sh\n", 0o755, "has started no MPI program"),
    (b"", 0o755, "not a Linux executable"),
    (b"\x7fELF\x02" + bytes(11) + b"\x02\x00\x3e\x00", 0o644, "not executable"),
    (b"\x7fELF\x02" + bytes(11) + b"\x02\x00\x3e\x00", 0o755, "cannot be loaded"),
    (b"\x7fELF\x02" + bytes(11) + b"\x02\x00\xb7\x00", 0o755, "x86-64"),
])
def test_files_that_are_not_programs(aislinn, tmp_path, content, mode, cause):
    (tmp_path / "x").write_bytes(content)
    (tmp_path / "x").chmod(mode)
    aislinn("x").assert_refused("'x'", cause)


def test_an_rpath_to_another_library_with_the_standard_abi_is_overruled(aislinn, tmp_path):
    stand_in = "#include <stdlib.h>\nint MPI_Init(void) { exit(9); }"
    subprocess.run(["gcc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "libmpi_abi.so.1"], input=stand_in,
                   text=True, check=True)
    subprocess.run(["gcc", EXAMPLE, f"-I{PREFIX}/include", f"-L{PREFIX}/lib", "-lmpi_abi", "-o", tmp_path / "x",
                    f"-Wl,-rpath,{tmp_path},--disable-new-dtags"], check=True)
    assert subprocess.run([tmp_path / "x"]).returncode == 9
    assert "Assertion failed" in aislinn("-p=3", "--report-type=json", "x").stderr
    assert aislinn("--replay", "report.json").status == 134


@pytest.mark.parametrize("flag", ["-static", "-static-pie"])
def test_a_static_program_is_refused_without_being_run(aislinn, tmp_path, flag):
    code = '#include <stdio.h>\nint main(void) { return !fopen("ran", "w"); }'
    subprocess.run(["gcc", flag, "-xc", "-", "-o", tmp_path / "x"], input=code, text=True, check=True)
    aislinn("x").assert_refused("'x'")
    assert not (tmp_path / "ran").exists()


def test_a_missing_library(aislinn, build, tmp_path):
    subprocess.run(["gcc", "-shared", "-xc", "/dev/null", "-o", tmp_path / "libgone.so"], check=True)
    program = build("", f"-L{tmp_path}", "-Wl,--no-as-needed", "-lgone")
    (tmp_path / "libgone.so").unlink()
    aislinn(program).assert_refused("libgone.so")


def test_a_sanitized_program(aislinn, build):
    aislinn(build("", "-fsanitize=address")).assert_refused("-fsanitize")


def test_a_report_that_cannot_be_written(aislinn, build, tmp_path):
    program = build("")
    aislinn("--report-dir", program / "below-a-file", program).assert_refused("cannot write into the folder")
    (tmp_path / "report.html").mkdir()
    aislinn(program).assert_refused("report.html", "folder")


@pytest.mark.parametrize("missing", ["aislinn-explore", "aislinn-amd64-linux"])
def test_a_missing_part(aislinn, build, tmp_path, missing):
    shutil.copytree(PREFIX, tmp_path / "prefix", symlinks=True, ignore=shutil.ignore_patterns(missing))
    aislinn(build(""), env=os.environ | {"AISLINN_PREFIX": str(tmp_path / "prefix")}).assert_refused(missing)


def test_a_missing_compiler():
    process = subprocess.run([BIN / "aislinn-cc", "x.c"], env=os.environ | {"AISLINN_CC": "no-such-cc"},
                             capture_output=True, text=True)
    assert process.returncode == 2 and "cannot run the compiler 'no-such-cc'" in process.stderr
