"""Random file views put the same bytes in the same places as under MPICH."""
import os
import subprocess
from pathlib import Path

PROGRAM = Path(__file__).with_name("write_views.c")
COUNT = os.environ.get("AISLINN_VIEWS", "200")


def test_random_views_agree_with_mpich(aislinn, build, tmp_path):
    program = build(PROGRAM, "-O1")
    result = aislinn("--report-type=json", "--stdout-write=1", program, COUNT)
    assert (result.status, result.report["findings"]) == (0, []), result.stderr
    alone = subprocess.check_output([program, COUNT], cwd=tmp_path, text=True)
    subprocess.run(["mpicc.mpich", "-O1", PROGRAM, "-o", tmp_path / "native"], check=True)
    expected = subprocess.check_output(["./native", COUNT], cwd=tmp_path, text=True, timeout=30).splitlines()
    assert len(set(expected)) == int(COUNT)
    assert (tmp_path / "stdout-0-0").read_text().splitlines() == expected == alone.splitlines()
