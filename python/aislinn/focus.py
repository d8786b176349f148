"""Where a reader should look first: the ranks that stand out in a finding, and the event at which it begins."""
from collections import defaultdict

from .report import Wait
from .story import Story


def _minority(groups: list[list[int]]) -> list[int]:
    """All but the largest group, if that has most of the ranks."""
    largest: list[int] = max(groups, key=len, default=[])
    others = [rank for group in groups if group is not largest for rank in group]
    return others if len(others) < len(largest) else []


def _circle(waits: list[Wait]) -> set[int]:
    """Some ranks that wait for each other, if there are any."""
    awaited = {wait.rank: rank for wait in waits for rank in wait.on[:1]}
    path: dict[int, int] = {}
    rank = next(iter(awaited), None)
    while rank in awaited and rank not in path:
        path[rank], rank = len(path), awaited[rank]
    return set(list(path)[path[rank]:]) if rank in path else set()


def _apparently_odd(story: Story, circle: set[int]) -> list[int]:
    finding = story.finding
    if finding.sides:
        return _minority([side.ranks for side in finding.sides])
    waiting = {wait.rank for wait in finding.waits}
    if ended := {rank for wait in finding.waits if not wait.any for rank in wait.on} - waiting:
        return list(ended)
    by_place = defaultdict(list)
    for rank, location in {each.rank: each for each in reversed(finding.locations) if each.rank in waiting}.items():
        by_place[location.file, location.line, location.function].append(rank or 0)
    return [rank for rank in _minority(list(by_place.values())) if rank in circle]


class Focus:
    def __init__(self, story: Story) -> None:
        cause, everyone = story.finding.cause, range(story.report.program.ranks)
        self.circle = _circle(story.finding.waits)
        named = set(cause.ranks if cause else _apparently_odd(story, self.circle)).intersection(everyone)
        self.odd = named if len(named) < len(everyone) else set()
        self.title = "the cause" if cause else "stands out"
        self.event = story.events.get(cause.event) if cause else None
        self._waits = story.finding.waits

    def awaited(self) -> set[int]:
        """The ranks for which the odd ones wait."""
        return {rank for wait in self._waits if wait.rank in self.odd for rank in wait.on} - self.odd
