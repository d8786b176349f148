"""The explorer against the reference interpreter: on random scripts, and on some that those rarely stand in for."""

import pytest

import agreement
import compare
from driving import PREFIX
from explorer import SETUPS, Explorer
from reference import Verdict
from scripts import Script, known_scripts

KNOWN = known_scripts()
COVERED = ["verdict: correct, with several outputs", "finding: mpi/deadlock", "finding: mpi/rma-race", "has a loop",
           "has a persistent request", "has two windows", "has an intercommunicator",
           "has an access of several elements", *(f"setup: {setup}" for setup in SETUPS)]


@pytest.fixture(scope="module")
def explorer():
    with Explorer(PREFIX.parent) as explorer:
        yield explorer


@pytest.mark.parametrize("name", KNOWN)
def test_a_known_script(explorer, name):
    agreement.check_every_way(explorer, KNOWN[name])


@pytest.mark.parametrize("count, large", [(400, False), (150, True)])
def test_random_scripts(count, large):
    tally = compare.run_share(PREFIX.parent, count, 0, large)
    assert [feature for feature in COVERED if tally[feature] < count // 50] == []
    assert tally["searches: undivided"] < tally["searches: explorers"] / 20
    assert tally["searches: frontier_dropped"] < tally["searches: resumed"] / 20
    assert tally["searches: guided"] > tally["searches: resumed"] / 10


def test_random_scripts_with_a_file():
    tally = compare.run_share(PREFIX.parent, 150, 0, large=False, family="files")
    covered = ["verdict: correct, with several outputs", "finding: mpi/io-race", "finding: mpi/io-race/sync",
               "has file write_shared", "has collective file_sync"]
    assert [feature for feature in covered if not tally[feature]] == []


def test_random_scripts_with_threads_or_a_shared_window():
    tally = compare.run_share(PREFIX.parent, 150, 0, large=False, family="hybrid")
    covered = ["verdict: correct, with several outputs", "finding: mpi/data-race", "finding: mpi/data-race/sync",
               "finding: mpi/thread-level", "finding: mpi/deadlock", "has acquire", "has await flag", "has shared grab"]
    assert [feature for feature in covered if not tally[feature]] == []


def test_random_scripts_with_habits():
    tally = compare.run_share(PREFIX.parent, 200, 0, large=False, family="habits")
    covered = ["verdict: correct, with several outputs", "finding: base/abort",
               *(f"has habit {kind}" for kind in ("keep", "append", "count", "recall", "first", "total", "counted"))]
    assert [feature for feature in covered if not tally[feature]] == []


def test_random_scripts_with_services():
    tally = compare.run_share(PREFIX.parent, 120, 0, large=False, family="services")
    covered = ["verdict: correct", "verdict: correct, with several outputs", "finding: mpi/livelock", "has mrecv"]
    assert [feature for feature in covered if not tally[feature]] == []


def report(errors=(), warnings=(), samples=("1 ",)):
    findings = [{"key": key, "severity": "error"} for key in errors]
    findings += [{"key": key, "severity": "warning"} for key in warnings]
    return {"findings": findings, "bounds": [], "reason": None,
            "outputs": [{"rank": 0, "stream": "stdout", "count": len(samples), "samples": samples}]}


FAULTY = Verdict({"a", "b", "later"}, {"w"}, {"a", "b"}, None)
CORRECT = Verdict(set(), {"w"}, {"w"}, [{"1 "}])


@pytest.mark.parametrize("expected, found, search, difference", [
    (FAULTY, report(["a"]), "default", ""), (FAULTY, report(["a", "b"]), "keep-going", ""),
    (FAULTY, report(["a", "later"]), "keep-going", "missed finding"), (FAULTY, report(), "default", "missed error"),
    (FAULTY, report(["c"]), "default", "false alarm"), (FAULTY, report(["a"], ["v"]), "default", "false alarm"),
    (CORRECT, report([], ["w"]), "default", ""), (CORRECT, report(), "default", "missed finding"),
    (CORRECT, report([], ["w"], []), "default", "missed output"),
    (CORRECT, report([], ["w"], ["1 ", "2 "]), "default", "invented output")])
def test_what_counts_as_a_difference(expected, found, search, difference):
    assert agreement.difference(Script(()), expected, found, search).partition(":")[0] == difference
