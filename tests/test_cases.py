"""Runs the `// check:` lines of the programs in tests/cases, whose format tests/cases/README.md describes."""
import contextlib
import json
import os
import re
import shlex
import zlib
from dataclasses import dataclass
from pathlib import Path

import pytest
from driving import CASES, COMPILERS, PREFIX, compile_program
from expectations import Expectation, marks_of

from aislinn import diagnosis
from aislinn.console import Console

EXIT_STATUSES = {"ok": 0, "error": 1, "incomplete": 3}


@dataclass(frozen=True)
class Case:
    source: Path
    check: str

    def __str__(self):
        return f"{self.source.relative_to(CASES)} {self.check}"

    def is_one_in(self, number, purpose):
        """Picks a sample that stays the same when other cases come and go."""
        return zlib.crc32(f"{purpose} {self}".encode()) % number == 0


def directives(source, name):
    return re.findall(rf"^(?://|!) {name}: *(.*?) *$", source.read_text(errors="replace"), re.MULTILINE)


SOURCES = sorted(source for source in CASES.rglob("*") if source.suffix.lower() in COMPILERS)
ALL = [Case(source, check) for source in SOURCES for check in directives(source, "check")]
VARIANTS = [(case, "--search=bfs") for case in ALL if case.source.parent.name in ("core", "p2p")]
VARIANTS += [(case, "--workers=2") for case in ALL if case.is_one_in(8, "workers")]
# Which of several errors comes first depends on the explorers.
SCATTERED = [case for case in ALL if case.is_one_in(16, "scattered") and "says:polled" not in case.check
             and case.source.name != "stuck.c"]


@pytest.fixture(scope="session")
def executables(tmp_path_factory):
    built = {}

    def executable(source):
        if source not in built:
            flags = shlex.split(" ".join(directives(source, "flags")))
            built[source] = compile_program(source, tmp_path_factory.mktemp("case") / "program", flags)
        return built[source]
    return executable


@pytest.fixture
def run_case(aislinn, verify, executables, pytestconfig, tmp_path, monkeypatch):
    """Runs the command only if `keywords` are given for it, and otherwise checks in this process, which is quicker."""
    def run(case, *more_options, scatters=False, **keywords):
        call, expected = case.check.split("=>")
        expectation = Expectation.parse(expected, marks_of(case.source.read_text(errors="replace")))
        options, _, arguments = call.partition(" -- ")
        options = [*shlex.split(pytestconfig.getoption("case_options")), *more_options, *shlex.split(options)]
        command = ["--report-type=json", *options, executables(case.source), *shlex.split(arguments)]
        stdin = "".join(line + "\n" for line in directives(case.source, "stdin"))
        if cluster := pytestconfig.getoption("cluster"):
            keywords["cluster"] = cluster.split(":")
        if keywords:
            result = aislinn(*command, input=stdin, **keywords)
            print(result.stderr)
            assert result.status == EXIT_STATUSES[result.report["verdict"]]
        else:
            monkeypatch.chdir(tmp_path)
            settings = {"scatters": True} if scatters else {}
            diagnosis.explain(Console(), verify("--time-limit=120", *command, stdin=stdin, **settings))
        report = json.loads((tmp_path / "report.json").read_text())
        assert "the explorer" not in (report.get("reason") or "")
        expectation.assert_met(report, case.source)
    return run


@pytest.mark.parametrize("case", ALL, ids=str)
def test_under_self_check(run_case, case):
    """But for those that go to the limit of 100,000 polls, which would take a minute each."""
    run_case(case, *["--self-check"] * ("says:polled" not in case.check))


@pytest.mark.parametrize("case", [case for case in ALL if case.is_one_in(2, "plain")], ids=str)
def test_case(run_case, case):
    """Now and then with all formats, which shows that every sort of report can be rendered."""
    run_case(case, *["--report-type=json+html+xml+sarif"] * case.is_one_in(4, "plain"))


@pytest.mark.parametrize("case, option", VARIANTS, ids=str)
def test_variant(run_case, case, option):
    run_case(case, option)


@pytest.mark.parametrize("case", SCATTERED, ids=str)
def test_scattered(run_case, case):
    """Divided from its first state on, and with half of all states handed to another explorer."""
    run_case(case, "--workers=3", scatters=True)


@pytest.mark.parametrize("case", [case for case in ALL if case.is_one_in(24, "resumed")], ids=str)
def test_stopped_and_resumed(run_case, case, tmp_path):
    with contextlib.suppress(AssertionError):
        run_case(case, "--max-states=1", "--checkpoint=saved")
    run_case(case, *["--resume=saved"] * (tmp_path / "saved").exists())


@pytest.mark.parametrize("case", [case for case in ALL if case.is_one_in(6, "sanitizers")], ids=str)
def test_sanitized_explorer(run_case, case):
    run_case(case, env=os.environ | {"AISLINN_PREFIX": str(PREFIX.parent / "sanitized" / "prefix")})
