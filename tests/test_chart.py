"""What holds of the chart of any trace: its counts are true, no rank is missing, and its drawing is in order."""
import json
import lzma
import random
from collections import Counter

import made_reports
import pytest
from driving import ROOT

from aislinn import report
from aislinn.chart import Chart
from aislinn.story import Story

STORED = sorted((ROOT / "tests" / "data").glob("edition-*/*.json*"))


def assert_sound(chart):
    finding, rows = chart.story.finding, chart.rows
    lanes = [lane for lane in chart.lanes.all if not lane.thread]
    assert sorted(rank for lane in lanes for rank in lane.ranks) == list(range(chart.story.report.program.ranks))
    assert len({(box.lane, box.row) for box in chart.boxes}) == len(chart.boxes)
    assert all(arrow.start.row < arrow.end.row for arrow in rows.arrows)
    assert not any(rows.is_inside(box) for box in chart.boxes if chart.role(box))
    made = Counter((event.rank, event.function) for event in finding.trace if event.kind == "call")
    for held in (held for event in finding.trace for held in event.holds or ()):
        made.update({(rank, held.function): held.count for rank in held.ranks})
    for is_open in (False, True):
        shown = Counter()
        for box in chart.boxes:
            if chart.opens(box) if is_open else rows.is_inside(box):
                continue
            is_call = box.event and box.event.kind == "call"
            for call, count in box.fold.counts() if box.fold else [(box.event, 1)] if is_call else []:
                shown[chart.lane(box).rank, call.function] += count
        assert shown == {key: count for key, count in made.items() if chart.lanes.is_drawn(key[0])}


def charts(document, room=300):
    typed = report.from_json(document)
    return [Chart(Story(typed, finding), room) for finding in typed.findings if finding.trace]


def test_the_charts_of_stored_reports():
    drawn = [chart for path in STORED
             for chart in charts(json.loads((lzma.open if path.suffix == ".xz" else open)(path).read()))]
    assert len(drawn) > 20
    for chart in drawn:
        assert_sound(chart)


@pytest.mark.parametrize("seed", range(40))
def test_the_chart_of_a_random_program(seed):
    [chart] = charts(made_reports.random_run(random.Random(seed)), room=60 if seed % 2 else 300)
    assert_sound(chart)
    assert len(chart.lanes.all) <= 14 and len(chart.boxes) < 1200


def labels(program, ranks=1):
    """Those of the first lane, with its folds closed."""
    [chart] = charts(made_reports.run_of(ranks, [(rank, call, None) for call in program for rank in range(ranks)]))
    return [box.title for box in chart.boxes if box.lane == 0 and not chart.rows.is_inside(box)]


@pytest.mark.parametrize("program, expected", [
    ("ab" * 3, ["a", "b"] * 3),
    ("x" + "ab" * 9 + "y" + "c" * 20 + "z", ["x", "9 times: a, b", "y", "20 times: c", "z"]),
    ("abc" * 9 + "ab", ["9 times: a, b, c", "a", "b"]),
    ("ababw" * 30 + "aba", ["30 times: 2 × a, 2 × b, w", "a", "b", "a"]),
    (("ab" * 50 + "c") * 4 + "z", ["200 times: a, b; 4 times: c", "z"]),
    ("".join("t" * (n % 5 + 1) + "r" for n in range(21)) + "z", ["61 times: t; 21 times: r", "z"]),
])
def test_loops(program, expected):
    assert labels(program) == labels(program, ranks=40) == expected
