"""The hunt on whole schedules, beside a search and alone."""
import pytest
from driving import ROOT

NEEDLE = ROOT / "bench" / "needle.c"
ROUNDS = """
    for (int round = 0; round < 3; round++) {
      if (rank) MPI_Ssend(&rank, 1, MPI_INT, 0, round, MPI_COMM_WORLD);
      for (int i = 1; !rank && i < size; i++)
        MPI_Recv(&argc, 1, MPI_INT, MPI_ANY_SOURCE, round, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }"""


def deviations(finding):
    """The matches in which rank 0 passes over a lower sender of the same round."""
    peers = [step["peer"] for step in finding["schedule"]["path"] if isinstance(step, dict)]
    rounds = [peers[first:first + 5] for first in range(0, len(peers), 5)]
    return sum(peer != min(senders[i:]) for senders in rounds for i, peer in enumerate(senders))


@pytest.mark.parametrize("kind, fewest", [(1, 1), (2, 5), (3, 10)])
def test_an_early_choice_is_found_shrunk_and_replayed(aislinn, build, kind, fewest):
    result = aislinn("-p=6", "--report-type=json", "--max-states=200000", build(NEEDLE, "-O2"), "40", "10", str(kind))
    [finding] = result.report["findings"]
    assert finding["key"] == "base/assertion" and deviations(finding) <= fewest + 2
    assert aislinn("--replay", "report.json").status == 134


def test_a_hunt_alone_repeats_and_its_seed_changes_it(verify, build):
    program = build("""
        unsigned digest = 0;
        for (int round = 0; round < 30; round++) {
          if (rank) MPI_Ssend(&rank, 1, MPI_INT, 0, round, MPI_COMM_WORLD);
          for (int i = 1; !rank && i < size; i++) {
            MPI_Recv(&argc, 1, MPI_INT, MPI_ANY_SOURCE, round, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            digest = 31 * digest + argc;
          }
        }
        assert(digest % 61 != 7);""")
    reports = [verify("-p=4", "--search=hunt", f"--seed={seed}", program) for seed in (1, 1, 2, 3)]
    assert {report.verdict for report in reports} == {"error"}
    states = [report.stats.states for report in reports]
    assert states[0] == states[1] and len(set(states)) > 1


def test_a_hunt_proves_nothing_and_says_what_it_covered(aislinn, build):
    result = aislinn("-p=3", "--search=hunt", "--report-type=json", build(ROUNDS))
    assert result.status == 3 and result.report["hunt"]["deviations"] == 3 and result.report["hunt"]["schedules"] >= 8
    assert "complete schedules, among them all with up to 3 deviations" in result.stderr


def test_a_long_hunt_drops_what_it_has_stored(verify, build):
    report = verify("-p=6", "--search=hunt", "--max-states=90000", build(NEEDLE, "-O2"), 40, 10, 0)
    assert report.cut_short and report.stats.steps_run > 150000 and report.hunt.schedules > 300


def test_a_hunt_finds_a_rank_that_polls_in_vain(verify, build):
    report = verify("-p=2", "--search=hunt", build("""
        for (int flag = rank; !flag;) MPI_Iprobe(1, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);"""))
    assert [finding.key for finding in report.findings] == ["mpi/livelock"]
