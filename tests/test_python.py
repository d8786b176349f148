"""Scripts with mpi4py. Each start of the interpreter takes seconds, so one script has several findings."""
import os
import subprocess
import sysconfig
import textwrap

import pytest
from driving import ROOT

PYTHON = "/usr/bin/python3"
HEAD = "from mpi4py import MPI; comm = MPI.COMM_WORLD\n"


@pytest.fixture
def write(tmp_path):
    def run(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(HEAD + textwrap.dedent(text).lstrip("\n"))
        return path
    return run


def first_lines(report):
    return {finding["key"]: finding["locations"][0]["line"] for finding in report["findings"]}


def test_an_exception_on_one_schedule_has_its_traceback_and_replays(aislinn, write, tmp_path):
    write("größe ☃/helper.py", """
        def check(parts):
            assert parts == sorted(parts), f"out of order: {parts}"
        """)
    script = write("größe ☃/main.py", """
        import helper, time
        if comm.rank:
            comm.send(comm.rank, dest=0)
        else:
            print(hash("text"), time.monotonic() > 0)
            helper.check([comm.recv() for _ in range(2)])
        """)
    result = aislinn("-p3", "--report-type=json+html", PYTHON, script)
    report, [finding] = result.report, result.report["findings"]
    assert (result.status, finding["key"]) == (1, "base/exception")
    assert "AssertionError: out of order: [2, 1]" in finding["message"]
    frames = [(os.path.basename(frame["file"]), frame["line"], frame["function"])
              for frame in report["stacks"][finding["locations"][0]["stack"]]]
    assert frames == [("helper.py", 3, "check"), ("main.py", 7, "<module>")]
    assert "found rank 2's message (größe ☃/main.py:7)" in result.stderr and "has changed" not in result.stderr
    assert "main.py:4" in (tmp_path / "report.html").read_text()
    assert not list(tmp_path.rglob("__pycache__"))

    replay = aislinn("--replay", "report.json")
    assert [replay.stdout] == [printed["text"] for printed in finding["output"] if printed["stream"] == "stdout"]
    assert replay.status == 1 and "Traceback" in replay.stderr and "out of order: [2, 1]" in replay.stderr


def test_a_correct_module_in_a_virtual_environment_has_no_finding(aislinn, write, tmp_path):
    subprocess.run([PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", tmp_path / "env"], check=True)
    write(f"env/lib/python{sysconfig.get_python_version()}/site-packages/ring.py", """
        import sys, time
        assert sys.prefix.endswith("env")
        request = comm.isend({"from": comm.rank}, dest=(comm.rank + 1) % comm.size)
        while comm.rank == 0 and not comm.iprobe():
            time.sleep(0.01)
        print(comm.allreduce(comm.recv()["from"]))
        request.wait()
        """)
    result = aislinn("-p3", "--report-type=json", "env/bin/python", "-I", "-m", "ring")
    report = result.report
    assert (report["verdict"], report["findings"]) == ("ok", [])
    kinds = {bound["kind"] for bound in report["bounds"]}
    assert "python/interpreter" in kinds and not {kind for kind in kinds if kind.startswith(("platform", "variables"))}


def test_mistakes_with_arrays_point_to_their_lines(aislinn, write):
    script = write("arrays.py", """
        import numpy, sys
        data = numpy.zeros(4)
        if comm.rank == 0:
            try:
                comm.Send(data, dest=7)
            except MPI.Exception:
                comm.Send(data, dest=1)
            sys.exit(3)
        if comm.rank == 1:
            request = comm.Irecv(data, source=0)
            print(data[3])
        """)
    report = aislinn("-p3", "--report-type=json", "--keep-going", PYTHON, script).report
    assert first_lines(report) == {"mpi/invalid-arg/rank": 6, "base/exitcode": 9, "mem/read-of-pending-buffer": 12}
    [read] = [finding for finding in report["findings"] if finding["class"] == "buffer"]
    assert [(place["line"], place.get("library")) for place in read["locations"]][:2] == [(12, "numpy"), (11, None)]


@pytest.mark.parametrize("arguments, words", [(["-W", "error", "absent.py"], "cannot find the script 'absent.py'"),
                                              (["-u"], "name the script")])
def test_an_interpreter_without_a_script_is_refused(aislinn, arguments, words):
    aislinn("-p2", PYTHON, *arguments).assert_refused(words)


def test_the_layout_of_frames_is_that_of_the_headers(tmp_path):
    subprocess.run(["gcc", f"-I{ROOT / 'src'}", f"-I{sysconfig.get_path('include')}", "-o", tmp_path / "layout",
                    ROOT / "tests/unit/python_layout.c", ROOT / "src/python/layouts.c"], check=True)
    assert subprocess.run([tmp_path / "layout"]).returncode == 0


def test_modules_for_sockets_and_processes_can_be_imported_while_a_rank_writes_a_file(verify, write):
    script = write("main.py", """
        if comm.rank == 0:
            with open(__file__ + ".log", "w") as log:
                log.write("started")
        import socket, subprocess
        """)
    assert verify("-p2", PYTHON, script).verdict == "ok"


def test_a_thread_that_is_joined_too_early_deadlocks(aislinn, write):
    script = write("listener.py", """
        import threading
        for joins_first in (False, True):
            listener = threading.Thread(target=comm.recv)
            listener.start()
            if joins_first:
                listener.join()
            comm.send(comm.rank, dest=1 - comm.rank)
            listener.join()
        """)
    [finding] = aislinn("-p=2", "--report-type=json", PYTHON, script).report["findings"]
    assert finding["key"] == "mpi/deadlock" and 7 in [location["line"] for location in finding["locations"]]


def test_a_scout_runs_the_contrary_clocks_beside_the_search(aislinn, write):
    script = write("timed.py", """
        import time
        start = time.time()
        for _ in range(10):
            comm.bcast(None if comm.rank else sum(i * i for i in range(100000)))
        assert abs(comm.bcast(start) - start) < 100
        """)
    report = aislinn("-p2", "--workers=3", "--report-type=json", PYTHON, script).report
    assert report["findings"][0]["platform"]["differences"] == ["clock-starts"] and report["stats"]["steps_scouted"]
