"""Shortens a trace for the chart. What the finding is about stays; the loops of each drawn rank fold on their own, and
those that run at the same time stand side by side."""
import dataclasses
import math
from collections import deque
from collections.abc import Iterator

from . import loops
from .calls import Calls
from .focus import Focus
from .lanes import Lanes
from .loops import Fold
from .report import Event
from .story import Story

_MOST_MARKED = 64
_MOST_IN_LANE = 48

Queue = deque[Event | Fold]


def _partners(event: Event) -> set[int | None]:
    return {event.send, event.receive, event.call, *(event.calls or ())} - {None}


def _marked(story: Story, lanes: Lanes, calls: Calls, focus: Focus) -> set[int | None]:
    """The events that the finding is about, with the calls on their other side, and the cause's round on all ranks."""
    finding = story.finding
    marked = set([location.event for location in finding.locations if lanes.is_drawn(location.rank)][:_MOST_MARKED])
    marked |= {wait.event for wait in finding.waits if lanes.is_drawn(wait.rank)}
    marked |= {choice.event.id for choice in story.choices}
    if focus.event:
        counterparts = (calls.counterpart(focus.event.id, rank) for rank in lanes.drawn)
        marked |= {focus.event.id, *(call.id for call in counterparts if call)}
    marked.discard(None)
    related = [event for event in finding.trace if event.id in marked or not marked.isdisjoint(_partners(event))]
    marked = marked.union(*({event.id} | _partners(event) for event in related))
    return marked | {lanes.stand_in(call) for call in marked}


def _by_rank(story: Story, lanes: Lanes) -> dict[int | None, list[Event]]:
    """A collective goes with the last drawn rank to join it. A gap gets the id of the first event that it lacks."""
    events: dict[int | None, list[Event]] = {rank: [] for rank in lanes.drawn}
    next_id = 0
    for event in story.finding.trace:
        if event.kind == "gap":
            for rank, own in events.items():
                holds = event.holds and [held for held in event.holds if rank in held.ranks]
                own += [dataclasses.replace(event, id=next_id, rank=rank, holds=holds)] if holds != [] else []
        elif event.kind == "collective":
            joined = (story.events[call].rank for call in sorted(event.calls or (), reverse=True)
                      if call in story.events)
            events.get(next(filter(lanes.is_drawn, joined), None), []).append(event)
        elif event.rank in events:
            events[event.rank].append(event)
        next_id = (event.id or 0) + 1
    return events


def _kept(events: list[Event], marked: set[int | None]) -> set[int | None]:
    """What happens during a call keeps that call too."""
    kept, latest = set(), None
    for event in events:
        latest = event.id if event.kind == "call" else latest
        if event.id in marked and event.kind != "gap":
            kept |= {event.id, latest}
    return kept


def _events(part: Event | Fold) -> list[Event]:
    return part.events if isinstance(part, Fold) else [part]


def _start(queue: Queue) -> int:
    return _events(queue[0])[0].id or 0


def _end(fold: Fold) -> int:
    return (fold.events[-1].id or 0) + fold.events[-1].count


def _weave(queues: list[Queue], lanes: Lanes) -> Iterator[Event | list[Fold]]:
    """A fold waits for the events that can be drawn before it, so that the other ranks reach theirs."""
    pending = {event.id for queue in queues for part in queue for event in _events(part)}

    def is_ready(part: Event | Fold) -> bool:
        return isinstance(part, Event) and pending.isdisjoint([lanes.sender(part)] if part.send else part.calls or ())

    while queues := sorted(filter(None, queues), key=_start):
        horizon = min((_end(queue[0]) for queue in queues if isinstance(queue[0], Fold)), default=math.inf)
        due = [queue for queue in queues if _start(queue) <= horizon]
        taken = ([queue for queue in due if is_ready(queue[0])][:1]
                 or [queue for queue in due if isinstance(queue[0], Fold)] or due[:1] or queues[:1])
        parts = [queue.popleft() for queue in taken]
        pending.difference_update(event.id for part in parts for event in _events(part))
        yield parts[0] if isinstance(parts[0], Event) else [part for part in parts if isinstance(part, Fold)]


def interleave(stretches: list[list[Event]], lanes: Lanes) -> list[Event]:
    """Events of different ranks, in an order in which they can be drawn."""
    return [part for part in _weave([deque(events) for events in stretches], lanes) if isinstance(part, Event)]


def fold(story: Story, lanes: Lanes, calls: Calls, focus: Focus, room: int) -> list[list[Event | list[Fold]]]:
    """The trace in about `room` boxes: before a livelock's cycle, and in it."""
    marked, by_rank = _marked(story, lanes, calls, focus), _by_rank(story, lanes)
    cycle = math.inf if story.finding.cycle is None else story.finding.cycle
    share = min(_MOST_IN_LANE, room // len(lanes.drawn))
    phases = []
    for in_cycle in (False, True):
        stretches = [[event for event in events if ((event.id or 0) >= cycle) == in_cycle]
                     for events in by_rank.values()]
        queues = [deque(loops.fold(events, _kept(events, marked), share, calls)) for events in stretches]
        phases.append(list(_weave(queues, lanes)))
    return phases
