"""The explorer against the reference interpreter: on scripts that once told them apart, and on random ones."""

from pathlib import Path

import pytest

import compare
from driving import PREFIX
from scripts import parse

REGRESSIONS = sorted((Path(__file__).parent / "regressions").glob("*.txt"))


@pytest.fixture(scope="module")
def explorer():
    explorer = compare.Explorer(PREFIX.parent)
    yield explorer
    explorer.close()


@pytest.mark.parametrize("path", REGRESSIONS, ids=lambda path: path.stem)
def test_a_known_script(explorer, path):
    script = parse(path.read_text())
    compare.compare(explorer, script, compare.judge(explorer, script, large=False), compare.SEARCHES)


@pytest.mark.parametrize("count, large", [(400, False), (200, True)])
def test_random_scripts(explorer, count, large):
    tally = compare.run(explorer, count, seed=0, large=large, shrink=False)
    for feature in ("verdict: correct, with several outputs", "verdict: deadlock", "has a window", "has a loop"):
        assert tally[feature] >= count // 20, feature
