"""Floating point under the checker against the same program on the bare processor."""
import subprocess
from pathlib import Path

import pytest
from driving import ROOT

SAMPLER = ROOT / "tests" / "unit" / "float_sampler.c"
FEATURES = Path("/proc/cpuinfo").read_text().split()


@pytest.mark.parametrize("flags", [["-O0"], ["-O3", "-msse4.1"], ["-O3", "-mavx2", "-mfma"]], ids=" ".join)
def test_results_and_flags_are_those_of_the_processor(aislinn, build, tmp_path, flags):
    if "-mfma" in flags and not {"avx2", "fma"} <= set(FEATURES):
        pytest.skip("this processor lacks AVX2")
    flags = [*flags, "-frounding-math", "-fno-math-errno", "-lm"]
    subprocess.run(["cc", SAMPLER, "-o", tmp_path / "native", *flags], check=True)
    native = subprocess.run([tmp_path / "native"], capture_output=True, text=True, check=True).stdout
    checked = aislinn("-p=1", "--report-type=none", "--stdout-write=all", build(SAMPLER, "-DWITH_MPI", *flags))
    assert checked.status == 0, checked.stderr
    [printed] = tmp_path.glob("stdout-0-*")
    assert printed.read_text().splitlines() == native.splitlines()
    assert len({line.partition(":")[2] for line in native.splitlines()}) == len(native.splitlines())
