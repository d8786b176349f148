"""The lanes of the chart. Every rank is in one: of many ranks, those that do the same share a lane, which draws the
first of them, and those that the finding turns on have their own."""
import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from . import words
from .calls import Calls
from .focus import Focus
from .report import Event, Location, Wait
from .story import Story, common_value

_MOST_UNSHARED = 6  # up to so many ranks, each has a lane
_MOST_SINGLED_OUT = 6
_MOST_SHARED = 8
_LAST_CALLS = 16


@dataclass(eq=False)
class Lane:
    ranks: list[int]
    are_alike: bool  # in all their calls; if not, they only resemble each other
    thread: int | None  # None if the rank has shown no other

    @property
    def rank(self) -> int:
        return self.ranks[0]

    @property
    def name(self) -> str:
        return words.ranks_within(self.ranks, 19) + ("" if self.thread is None else f", thread {self.thread}")


def partition(ranks: Iterable[int], key: Callable[[int], Hashable]) -> list[list[int]]:
    groups = defaultdict(list)
    for rank in ranks:
        groups[key(rank)].append(rank)
    return list(groups.values())


def _singled_out(story: Story, focus: Focus) -> set[int]:
    """Sets of ranks, the most telling first, are taken whole or not at all."""
    wildcards = [choice.event for choice in reversed(story.choices) if choice.event.kind == "match"]
    ends = [{event.rank, event.source} if event else set() for event in (focus.event, *wildcards[:2])]
    located = {location.rank for location in story.finding.locations}
    events = {location.event for location in story.finding.locations} - {None}
    targets = {event.target for event in story.finding.trace if event.kind == "window" and event.call in events}
    taken: set[int] = set()
    wanted: list[Iterable[int | None]] = [focus.odd, ends[0], focus.circle, located, focus.awaited(), targets]
    for ranks in itertools.chain(wanted, ends[1:]):
        more = taken | {rank for rank in ranks if rank is not None}
        taken = more if len(more) <= _MOST_SINGLED_OUT else taken
    return taken


def _roles(story: Story, calls: Calls) -> dict[int | None, frozenset[object]]:
    """What the finding says of each rank."""
    roles: dict[int | None, set[object]] = defaultdict(set)
    for location in story.finding.locations:
        roles[location.rank].add((calls.site(location), location.label, location.thread))
    for number, side in enumerate(story.finding.sides):
        for rank in side.ranks:
            roles[rank].add(number)
    return {rank: frozenset(role) for rank, role in roles.items()}


def _deeds(story: Story, calls: Calls) -> dict[int, list[object]]:
    """What each rank does, in order. A gap cuts the ranks at different calls, so with one it is their last deeds."""
    deeds: dict[int, list[object]] = defaultdict(list)
    for event in story.finding.trace:
        if event.rank is not None and event.kind in ("call", "output", "exit"):
            deeds[event.rank].append((calls.site(event) if event.kind == "call" else event.kind, event.status))
    if any(event.kind == "gap" for event in story.finding.trace):
        return defaultdict(list, {rank: done[-_LAST_CALLS:] for rank, done in deeds.items()})
    return deeds


def _share(ranks: list[int], story: Story, calls: Calls, focus: Focus) -> list[tuple[list[int], bool]]:
    """Groups the ranks by the strictest likeness that leaves few groups, and says of each whether it is exact."""
    roles, deeds = _roles(story, calls), _deeds(story, calls)
    totals: dict[int | None, dict[int, int]] = defaultdict(dict)
    for (rank, site), count in calls.totals.items():
        totals[rank][site] = count
    likenesses: list[Callable[[int], Hashable]] = [
        lambda rank: (roles.get(rank), frozenset(totals[rank].items()), *deeds[rank]),
        lambda rank: (roles.get(rank), frozenset(totals[rank]), *deeds[rank][-1:]),
        lambda rank: (roles.get(rank), *deeds[rank][-1:]),
        lambda rank: rank in roles]
    for likeness in likenesses:
        groups = partition(ranks, lambda rank: (rank in focus.odd, likeness(rank)))
        if len(groups) <= _MOST_SHARED:
            break
    return [(group, len(partition(group, likenesses[0])) == 1) for group in groups]


def _threads(story: Story) -> dict[int | None, set[int]]:
    threads: dict[int | None, set[int]] = defaultdict(lambda: {0})
    actors: list[Event | Location | Wait] = [*story.finding.trace, *story.finding.locations, *story.finding.waits]
    for actor in actors:
        threads[actor.rank].add(actor.thread or 0)
    return threads


class Lanes:
    def __init__(self, story: Story, calls: Calls, focus: Focus) -> None:
        self._story, self._calls = story, calls
        everyone = range(story.report.program.ranks)
        alone = everyone if len(everyone) <= _MOST_UNSHARED else _singled_out(story, focus)
        groups = [([rank], True) for rank in everyone if rank in alone]
        groups += _share([rank for rank in everyone if rank not in alone], story, calls, focus)
        threads = _threads(story)
        self.all = [Lane(ranks, are_alike, thread if len(threads[ranks[0]]) > 1 else None)
                    for ranks, are_alike in sorted(groups) for thread in sorted(threads[ranks[0]])]
        self.drawn = sorted(ranks[0] for ranks, _ in groups)
        self.drawn_for: dict[int | None, int] = {rank: ranks[0] for ranks, _ in groups for rank in ranks}
        self._numbers = {(lane.rank, lane.thread or 0): number for number, lane in enumerate(self.all)}

    def number(self, rank: int | None, thread: int | None = 0) -> int:
        drawn = self.drawn_for.get(rank, 0)
        return self._numbers.get((drawn, thread or 0), self._numbers[drawn, 0])

    def is_drawn(self, rank: int | None) -> bool:
        return rank is not None and self.drawn_for.get(rank) == rank

    def stand_in(self, call: int | None) -> int | None:
        """The call that is drawn in place of this one, which may be itself."""
        event = self._story.events.get(call)
        if event is None or self.is_drawn(event.rank):
            return call if event else None
        counterpart = self._calls.counterpart(call, self.drawn_for[event.rank])
        return counterpart.id if counterpart else None

    def sender(self, match: Event) -> int | None:
        """The call at which a message's arrow begins. One between two ranks of a lane has none."""
        stays_in_lane = match.source != match.rank and self.drawn_for.get(match.source) == self.drawn_for[match.rank]
        return None if stays_in_lane else self.stand_in(match.send)

    def arguments(self, call: Event) -> dict[str, str]:
        """Those of a call, as they hold for all the ranks of its lane."""
        others = [other for rank in self.all[self.number(call.rank)].ranks
                  if (other := self._calls.counterpart(call.id, rank))]
        size = self._story.report.program.ranks
        return {name: common_value(others or [call], name, size) for name in call.arguments or {}}
