"""pip installs a working Aislinn, from a wheel and from a git URL. Debian's packages stand in for a package index."""
import os
import shutil
import subprocess
import sys

import pytest
from driving import EXAMPLE, ROOT

OFFLINE = ["--quiet", "--no-index", "--no-build-isolation", "--no-cache-dir"]
# Optimisation is not what is tested here, and would double the time.
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if name not in ("AISLINN_PREFIX", "MAKEFLAGS", "PYTHONPATH")} | {"CFLAGS": "-O0"}


def run(*command, cwd, status=0):
    process = subprocess.run(command, cwd=cwd, env=ENVIRONMENT | {"XDG_DATA_HOME": str(cwd)}, capture_output=True,
                             text=True, stdin=subprocess.DEVNULL)
    assert process.returncode == status, process.stdout + process.stderr
    return process.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installation(tmp_path, way):
    source, commands = tmp_path / "source", tmp_path / "an environment" / "bin"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__"))
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", commands.parent, cwd=tmp_path)
    pip = [commands / "python", "-m", "pip"]
    if way == "wheel":
        run(*pip, "wheel", *OFFLINE, "--no-deps", source, cwd=tmp_path)
        [requirement] = tmp_path.glob("aislinn-*-linux_x86_64.whl")
    else:
        run("sh", "-ec", "git init -q; git add .; git -c user.name=test -c user.email= commit -qm All", cwd=source)
        requirement = f"git+{source.as_uri()}"
    run(*pip, "install", *OFFLINE, requirement, cwd=tmp_path)
    shutil.rmtree(source)

    run(commands / "aislinn-cc", "-g", EXAMPLE, "-o", "average", cwd=tmp_path)
    run(commands / "aislinn-c++", "-g", "-xc++", EXAMPLE, "-o", "average++", cwd=tmp_path)
    run(commands / "aislinn-fc", EXAMPLE.with_name("heat.f90"), "-o", "heat", cwd=tmp_path)
    run(commands / "aislinn", "-p=3", "--report-type=html+json", "average++", cwd=tmp_path, status=1)
    assert "wildcard receive" in (tmp_path / "report.html").read_text()
    assert "average" in run(commands / "aislinn", "--replay", "report.json", cwd=tmp_path, status=134)
    run(run(commands / "aislinn", "--mpi-prefix", cwd=tmp_path).strip() + "/bin/mpiexec", "-n", "2", "./average",
        cwd=tmp_path)
    relay = run(commands / "aislinn", "--cluster-explorer", "mpicc.mpich", cwd=tmp_path).strip()
    run("mpiexec.mpich", "-n", "2", relay, "-p=3", "average", cwd=tmp_path, status=1)
    run(commands / "python", "-c", "import aislinn; assert aislinn.verify('average', ranks=2).ok", cwd=tmp_path)
    assert (commands.parent / "share" / "man" / "man1" / "aislinn.1").exists()
