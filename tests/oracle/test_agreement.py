"""The explorer against the reference interpreter: on random scripts, and on some that those rarely stand in for."""

from collections import Counter
from pathlib import Path

import hypothesis
import pytest

import compare
import generator
from driving import PREFIX
from scripts import parse

KNOWN = sorted((Path(__file__).parent / "known").glob("*.txt"))


@pytest.fixture(scope="module")
def explorer():
    explorer = compare.Explorer(PREFIX.parent)
    yield explorer
    explorer.close()


@pytest.mark.parametrize("path", KNOWN, ids=lambda path: path.stem)
def test_a_known_script(explorer, path):
    script = parse(path.read_text())
    compare.compare(explorer, script, compare.judge(explorer, script, large=False), compare.SEARCHES)


@pytest.mark.parametrize("count, large", [(400, False), (200, True)])
def test_random_scripts(explorer, count, large):
    tally = Counter()

    @hypothesis.seed(0)
    @hypothesis.settings(max_examples=count, deadline=None, database=None, report_multiple_bugs=False,
                         suppress_health_check=list(hypothesis.HealthCheck))
    @hypothesis.given(generator.scripts(large))
    def agrees(script):
        tally.update(compare.check(explorer, script, large))

    agrees()
    for feature in ("verdict: correct, with several outputs", "verdict: deadlock", "has a window", "has a loop"):
        assert tally[feature] >= count // 20, feature
