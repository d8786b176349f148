"""The standard ABI both ways, against the MPICH 5 whose prefix is in OTHER_MPI. `.ci/run` installs one."""
import os
import subprocess
from pathlib import Path

import pytest
from driving import ROOT

OTHER = Path(os.environ.get("OTHER_MPI", ""))
SOURCE = Path(__file__).with_name("portable.c")
PRINTED = "sum 3, largest 20 on rank 2, 2 elements with tag 7 from rank 2, window 12, MPI_COMM_WORLD\n"

pytestmark = pytest.mark.skipif("OTHER_MPI" not in os.environ, reason="OTHER_MPI is not set")


def build_with_other(source, output):
    subprocess.run([OTHER / "bin" / "mpicc_abi", "-g", source, "-o", output], check=True,
                   env=os.environ | {"MPICH_CC": "gcc"})
    return output


def test_its_binary_is_checked_as_it_is(aislinn, tmp_path):
    report = aislinn("-p=3", "--strict", "--report-type=json", build_with_other(SOURCE, tmp_path / "correct")).report
    assert (report["verdict"], report["outputs"][0]["samples"]) == ("ok", [PRINTED])
    faulty = build_with_other(ROOT / "examples" / "average.c", tmp_path / "faulty")
    report = aislinn("-p=3", "--report-type=json", faulty).report
    assert [finding["class"] for finding in report["findings"]] == ["crash"]


def test_our_binary_runs_under_it(build):
    process = subprocess.run([OTHER / "bin" / "mpiexec", "-n", "3", build(SOURCE)], capture_output=True, text=True,
                             env=os.environ | {"LD_LIBRARY_PATH": str(OTHER / "lib")}, timeout=120)
    assert (process.returncode, process.stdout) == (0, PRINTED), process.stderr
