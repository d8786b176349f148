"""--memory-limit covers the findings, their traces and the rendering."""
import json
import subprocess
import sys

import pytest
from driving import BIN

LIMIT = 200 << 20
# Linux gives the peak of the largest single process: the explorer, a worker, or the renderer after they have ended.
MEASURING = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL);"
             "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss << 10)")


def check(folder, *arguments):
    peak = subprocess.check_output([sys.executable, "-c", MEASURING, BIN / "aislinn", f"--memory-limit={LIMIT}",
                                    "--report-type=html+json+xml+sarif", *arguments], cwd=folder)
    assert int(peak) < LIMIT * 0.6
    return json.loads((folder / "report.json").read_text())


def test_300_leaks_after_a_long_and_talkative_run(aislinn, build, tmp_path):
    program = build('for (int i = 0; i < 600; i++) MPI_Barrier(MPI_COMM_WORLD), printf("%2000d", i);\n' +
                    "malloc(1);\n" * 300)
    report = check(tmp_path, "-p=2", program)
    first, *_, last = report["findings"]
    assert (report["verdict"], len(report["findings"]), report["bounds"]) == ("ok", 300, [])
    assert len(first["trace"]) > 10 > len(last["trace"])
    assert last["output"][0]["text"].startswith("[...]") and last["output"][0]["text"].endswith(" 599")
    assert "exited with status 0" in aislinn("--replay", "report.json", "--finding=300").stderr


def test_an_error_after_a_very_long_run(build, tmp_path):
    program = build("for (int i = 0; i < 20000; i++) MPI_Barrier(MPI_COMM_WORLD);\nabort();")
    [finding] = check(tmp_path, "-p=2", program)["findings"]
    assert finding["schedule"] and finding["trace"][0]["id"] == 1 and finding["trace"][-1]["id"] >= 100000


@pytest.mark.parametrize("options, verdict", [((), "ok"), (("--strict", "--keep-going"), "error")])
def test_findings_that_do_not_fit_are_counted(build, tmp_path, options, verdict):
    program = build("void grow(int depth) {\n  if (!depth) return (void)malloc(1);\n  grow(depth - 1);\n"
                    "  grow(depth - 1);\n}\ngrow(11);")
    report = check(tmp_path, *options, program)
    [bound] = report["bounds"]
    assert (report["verdict"], bound["kind"]) == (verdict, "unlisted-findings")
    assert len(report["findings"]) + bound["value"] == 2048
