"""A check that is interrupted or killed leaves a report where it can, and never a process."""
import json
import os
import select
import signal
import subprocess
from pathlib import Path

import pytest
from driving import BIN, ROOT, read_terminal

ENDLESS_STEP = 'puts("begun"); MPI_Barrier(MPI_COMM_WORLD); for (volatile unsigned long i = 1; i; i++) {}'


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for path in lists for child in path.read_text().split()]
    return children + [below for child in children for below in descendants(child)]


@pytest.fixture
def running(build, tmp_path):
    """A check that is in an endless step. Afterwards, all of its processes must end."""
    command = [BIN / "aislinn", "-p=2", "--stdout=print", "--report-type=html+json", build(ENDLESS_STEP)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          start_new_session=True) as process:
        try:
            assert process.stdout.readline() == "begun\n"
            watched = [os.pidfd_open(pid) for pid in descendants(process.pid)]
            assert len(watched) >= 2
            yield process
        finally:
            process.kill()
    survivors = [pidfd for pidfd in watched if not select.select([pidfd], [], [], 60)[0]]
    for pidfd in survivors:
        signal.pidfd_send_signal(pidfd, signal.SIGKILL)
    assert survivors == []


def assert_incomplete(process, folder, cause):
    printed = process.communicate(timeout=60)[1]
    assert process.returncode == 3 and "No errors found" not in printed and "Traceback" not in printed
    report = json.loads((folder / "report.json").read_text())
    assert report["verdict"] == "incomplete" and cause in report["reason"]
    assert "incomplete" in (folder / "report.html").read_text()


def test_ctrl_c(running, tmp_path):
    os.killpg(running.pid, signal.SIGINT)
    assert_incomplete(running, tmp_path, "interrupted")


def test_sigterm(running, tmp_path):
    running.terminate()
    assert_incomplete(running, tmp_path, "interrupted")


def test_sighup(running, tmp_path):
    running.send_signal(signal.SIGHUP)
    assert_incomplete(running, tmp_path, "interrupted")


def test_a_terminal_that_is_closed(build, tmp_path):
    main, terminal = os.openpty()
    command = ["setsid", "--ctty", BIN / "aislinn", "-p=2", "--report-type=json", build(ENDLESS_STEP)]
    with subprocess.Popen(command, cwd=tmp_path, stdin=terminal, stdout=terminal, stderr=terminal,
                          env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        assert b"state" in os.read(main, 4096)
        os.close(main)
    assert process.returncode == 3 and "interrupted" in json.loads((tmp_path / "report.json").read_text())["reason"]


def test_sighup_stays_ignored_under_nohup(build, tmp_path):
    program = build('puts("begun"); MPI_Barrier(MPI_COMM_WORLD); getchar();')
    command = ["nohup", BIN / "aislinn", "--stdout=print", program]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True, start_new_session=True) as process:
        assert process.stdout.readline() == "begun\n"
        os.killpg(process.pid, signal.SIGHUP)
        assert "No errors found" in process.communicate("x", timeout=60)[1]


def test_a_killed_explorer(running, tmp_path):
    os.kill(descendants(running.pid)[0], signal.SIGKILL)
    assert_incomplete(running, tmp_path, "signal 9")


def test_sigkill_leaves_no_process_and_no_file(running, tmp_path):
    running.kill()
    running.wait()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["program", "program.c"]


def test_progress_on_a_terminal(build, tmp_path):
    main, terminal = os.openpty()
    with subprocess.Popen([BIN / "aislinn", "-p=14", "--time-limit=60", build(ROOT / "bench" / "orders.c")],
                          cwd=tmp_path, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        chunks = read_terminal(main)
        first = next(chunks)
        process.send_signal(signal.SIGINT)
        rest = b"".join(chunks)
    assert first.startswith(b"\r") and all(word in first for word in (b"state", b"/s", b"depth", b"MB"))
    assert b"interrupted" in rest
