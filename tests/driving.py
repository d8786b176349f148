"""Where the parts of the project are, and what a run of aislinn leaves behind."""
import contextlib
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from aislinn import installation

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / "bin"
CASES = ROOT / "tests" / "cases"
PREFIX = Path(installation.PREFIX)
EXAMPLE = ROOT / "examples" / "average.c"
COMPILERS = {".c": "aislinn-cc", ".cpp": "aislinn-c++", ".f": "aislinn-fc", ".f90": "aislinn-fc"}
# Flags with which a program can emit records of its own.
PROTOCOL = (f"-I{ROOT / 'src'}", "-includeprotocol/guest.h", "-includefindings/bound_kinds.h",
            "-Wl,--unresolved-symbols=ignore-all")


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    folder: Path

    @property
    def report(self):
        return json.loads((self.folder / "report.json").read_text())

    def assert_refused(self, *words):
        """Bad input gets one line that names the cause, and exit status 2."""
        assert (self.status, len(self.stderr.splitlines())) == (2, 1), self.stderr
        assert self.stderr.startswith("==AN== ERROR: ")
        assert [word for word in words if word not in self.stderr] == [], self.stderr


def compile_program(source, output, flags=()):
    compiler = BIN / COMPILERS.get(source.suffix.lower(), "aislinn-cc")
    modules = ["-J", output.parent] * (compiler.name == "aislinn-fc")
    process = subprocess.run([compiler, "-g", *modules, source, "-o", output, *flags], capture_output=True, text=True,
                             errors="replace")
    assert process.returncode == 0, process.stderr
    return output


def read_terminal(descriptor):
    """What is written to a pseudo-terminal, until the last writer has closed it."""
    with contextlib.suppress(OSError), open(descriptor, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            yield chunk
