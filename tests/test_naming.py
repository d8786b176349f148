"""The names of states, in explorers whose tables have different orders: see naming/listing.c."""
import os
import shlex

import pytest
from driving import PREFIX, ROOT
from test_cases import ALL, directives
from test_wide_waits import ACKNOWLEDGE, gather

FOLDERS = ("collectives", "io", "p2p", "process", "rma", "search", "shared-memory", "threads")
CHOSEN = [case for case in ALL if case.source.parent.name in FOLDERS and "says:polled" not in case.check
          and (case.is_one_in(40, "names") or case.source.name == "window-protocols.c" and "=> ok" in case.check)]

# Which file an explorer comes to first depends on the schedule.
FILES = """
    if (rank) {
      MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    } else {
      for (int i = 1, from; i < size; i++) {
        char path[20];
        MPI_Recv(&from, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        sprintf(path, "from-%d", from);
        dprintf(creat(path, 0644), "%d", i);
        for (DIR *folder = opendir("."); readdir(folder);) continue;
      }
    }
"""


@pytest.fixture
def names(aislinn, tmp_path_factory):
    """Of the states of one search, which must all differ."""
    file = tmp_path_factory.mktemp("names") / "list"

    def run(*arguments, seed=0, **keywords):
        file.write_text(str(seed))
        variables = {"AISLINN_PREFIX": str(PREFIX.parent / "naming" / "prefix"), "NAMES_FILE": str(file)}
        result = aislinn("--report-type=none", "--platforms=first", "--max-states=1000", *arguments,
                         env=os.environ | variables, **keywords)
        assert file.read_text() != str(seed) and "the explorer" not in result.stderr, result.stderr
        listed = file.read_text().split()
        assert len(set(listed)) == len(listed)
        return listed
    return run


@pytest.mark.parametrize("case", CHOSEN, ids=str)
def test_a_search_finds_the_same_names_whatever_came_before(names, build, case):
    program = build(case.source, *shlex.split(" ".join(directives(case.source, "flags"))))
    options, _, arguments = case.check.split("=>")[0].partition(" -- ")
    command = [*shlex.split(options), program, *shlex.split(arguments)]
    stdin = "".join(line + "\n" for line in directives(case.source, "stdin"))
    assert names(*command, input=stdin) == names(*command, input=stdin, seed=1)


@pytest.mark.parametrize("reduction", ["stubborn", "none"])
def test_files_may_be_discovered_in_any_order(names, build, reduction):
    command = ["-p=4", f"--reduction={reduction}", build(FILES, "-includefcntl.h", "-includedirent.h")]
    first = names(*command)
    assert len(first) > 6
    assert [names(*command, seed=seed) for seed in (1, 2)] == [first, first]


def test_services(names, build):
    command = ["-p=4", "--max-states=5000", build(ROOT / "bench" / "replies.c")]
    assert names(*command) == names(*command, seed=1)


def test_samples_of_wide_waits(names, build):
    command = ["-p=2", "-S", "eager", build(gather(each=ACKNOWLEDGE["each"].replace("&value", "&sum"),
                                                   then=ACKNOWLEDGE["then"]))]
    assert names(*command) == names(*command, seed=1)
