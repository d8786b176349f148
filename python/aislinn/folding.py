"""Shortens a trace for the chart: its beginning, its end and what matters stay, and the stretches between fold."""
import itertools
from collections import Counter
from dataclasses import dataclass

from .report import Event
from .story import Story

MOST_LANES = 64
_SHORTEST_FOLD = 12
_NEIGHBOURS = 2
_MOST_MARKED = 2 * MOST_LANES


@dataclass
class Fold:
    events: list[Event]

    @property
    def count(self) -> int:
        return sum(event.count if event.kind == "gap" else 1 for event in self.events)

    def calls(self) -> list[tuple[Event, int]]:
        """A sample and the number of each kind of call, most frequent first."""
        calls = [event for event in self.events if event.kind == "call"]
        samples = {(call.function, call.stack): call for call in calls}
        counts = Counter((call.function, call.stack) for call in calls)
        return [(samples[kind], count) for kind, count in counts.most_common()]


def lanes(story: Story) -> list[int]:
    """The ranks to draw: all, or if there are too many, first those that the finding names."""
    named = [location.rank for location in story.finding.locations if location.rank is not None]
    return sorted(list(dict.fromkeys([*named, *range(story.report.program.ranks)]))[:MOST_LANES])


def _partners(event: Event) -> set[int | None]:
    return {event.send, event.receive, event.call, *(event.calls or ())} - {None}


def _marked(story: Story, trace: list[Event]) -> set[int | None]:
    """The events that the finding is about, with their matches and the calls on both sides of those."""
    finding = story.finding
    marked = {location.event for location in finding.locations[:_MOST_MARKED]}
    marked |= {wait.event for wait in finding.waits} | {choice.event.id for choice in story.choices} | {finding.cycle}
    marked.discard(None)
    related = [event for event in trace if event.id in marked or not marked.isdisjoint(_partners(event))]
    return marked.union(*({event.id} | _partners(event) for event in related))


def fold(story: Story, ranks: list[int]) -> list[Event | Fold]:
    drawn = set(ranks)
    trace = [event for event in story.finding.trace if event.rank in drawn or event.kind in ("gap", "collective")]
    head, tail = max(12, 3 * len(ranks)), max(48, 8 * len(ranks))
    kept = {*range(head), *range(len(trace) - tail, len(trace))}
    marked = _marked(story, trace)
    for index, event in enumerate(trace):
        if event.id in marked:
            kept.update(range(index - _NEIGHBOURS, index + _NEIGHBOURS + 1))

    parts: list[Event | Fold] = []
    for keep, run in itertools.groupby(enumerate(trace), lambda item: item[0] in kept and item[1].kind != "gap"):
        events = [event for _, event in run]
        stretch = Fold(events)
        if keep or stretch.count == len(events) < _SHORTEST_FOLD:
            parts += events
        else:
            parts.append(stretch)
    return parts
