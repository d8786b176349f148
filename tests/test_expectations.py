"""The judge of the cases refuses checks that are vague, and reports that are only nearly right."""
from pathlib import Path

import pytest
from expectations import Expectation, Vague, marks_of

NAMED = "a /* HERE:put */\nb /* HERE:load */\nc /* HERE:other */\n"


@pytest.mark.parametrize("check, text", [
    ("deadlock", "a /* HERE */"), ("mpi/deadlock|mpi/livelock", "a /* HERE */"), ("mpi/deadlock", "a"),
    ("mpi/deadlock", "a /* HERE */\nb /* HERE */"), ("mpi/deadlock", "a /* HERE */\nb /* HERE:b */"),
    ("mpi/deadlock at:a", "a /* HERE:a */\nb /* HERE:a */"), ("mpi/deadlock", NAMED), ("mpi/deadlock at:get", NAMED),
    ("incomplete", ""), ("ok at:put", NAMED), ("pass says:word", ""), ("ok output:0=1", "")])
def test_a_vague_check_is_refused(check, text):
    with pytest.raises(Vague):
        Expectation.parse(check, marks_of(text))


def finding(key, severity, *lines):
    return {"key": key, "severity": severity, "message": "two accesses",
            "locations": [{"file": "/a/case.c", "line": line} for line in lines]}


RACE = ("error", [finding("mpi/rma-race", "error", 1, 2), finding("mpi/deadlock", "error", 3)], [])
LEAK = ("ok", [finding("mem/leak", "warning", 3)], [])
POLLS = ("ok", [], [{"kind": "polling"}])


@pytest.mark.parametrize("facts, right, wrong", [
    (RACE, "mpi/rma-race at:put at:load", "mpi/rma-race at:put at:other"),
    (RACE, "mpi/rma-race at:load", "mpi/rma-race at:none"),
    (RACE, "mpi/rma-race at:put says:two", "mpi/rma-race at:put says:three"),
    (RACE, "mpi/rma-race at:put", "mpi/deadlock at:other"), (RACE, "mpi/rma-race at:put", "pass"),
    (LEAK, "warn:mem/leak at:other", "mem/leak at:other"), (LEAK, "pass", "ok"), (LEAK, "pass", "bounded"),
    (POLLS, "bounded says:polling", "bounded says:clock"), (POLLS, "ok outputs:0=2", "ok outputs:0=1")])
def test_only_the_expected_report_passes(facts, right, wrong):
    report = dict(zip(("verdict", "findings", "bounds"), facts), reason=None,
                  outputs=[{"rank": 0, "stream": "stdout", "count": 2}])
    Expectation.parse(right, marks_of(NAMED)).assert_met(report, Path("case.c"))
    with pytest.raises(AssertionError):
        Expectation.parse(wrong, marks_of(NAMED)).assert_met(report, Path("case.c"))
