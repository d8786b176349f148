"""Folds the events of one rank. A loop reaches from the first call from a site to the last, together with all loops
that overlap it. That finds the program's outermost loops however their rounds differ, and since a fold only counts the
calls from each site, it is as true of a gap as of events that are there."""
import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from . import words
from .calls import Calls, Site
from .report import Event, Held

_LEAST_ROUNDS, _LEAST_CALLS = 3, 8
_FEW = 6  # events between two calls, or turns of an inner loop
_SHORT_ROUND = 16  # calls
_DEEDS = {"output": "print", "match": "receive", "window": "access a window", "file": "access a file"}


@dataclass(eq=False)
class Fold:
    """Events of one rank. A gap among them holds only that rank's calls."""
    events: list[Event]
    calls: Calls = field(repr=False)

    @property
    def gaps(self) -> list[Event]:
        return [event for event in self.events if event.kind == "gap"]

    @property
    def left_out(self) -> int:
        return sum(held.count for gap in self.gaps for held in gap.holds or ())

    @property
    def is_counted(self) -> bool:
        """A report of an earlier version doesn't say what its gaps hold."""
        return all(gap.holds is not None for gap in self.gaps)

    def counts(self) -> list[tuple[Event | Held, int]]:
        """The first call from each site, and how many there are."""
        firsts: dict[Site, Event | Held] = {}
        counts: Counter[Site] = Counter()
        for call in itertools.chain.from_iterable(map(_calls_in, self.events)):
            firsts.setdefault(self.calls.site(call), call)
            counts[self.calls.site(call)] += call.count or 1
        return [(call, counts[site]) for site, call in firsts.items()]

    def deeds(self) -> dict[str, int]:
        """What it has besides calls."""
        return Counter(_DEEDS[event.kind] for event in self.events if event.kind in _DEEDS)

    def phrases(self) -> list[tuple[str, str]]:
        """How often, and what: "250 times" and "Sendrecv, Allreduce". Nested loops have a phrase each."""
        counts = [((call.function or "call").removeprefix("MPI_"), count) for call, count in self.counts()]
        by_count = _by_count(counts or list(self.deeds().items()))
        at_least = "" if self.is_counted else "at least "
        if not by_count:
            return [("left out", "")]
        if len(by_count) > 3 or 1 in by_count and len(by_count) > 2 or list(by_count) == [1]:
            total = sum(count * len(names) for count, names in by_count.items())
            names = [name for count in sorted(by_count, reverse=True) for name in by_count[count]]
            return [(at_least + words.counted(total, "call" if counts else "event"), ", ".join(dict.fromkeys(names)))]
        return [(at_least + (f"{count:,} times" if count > 1 else "once"), _listed(names))
                for count, names in by_count.items()]

    @property
    def label(self) -> str:
        return "; ".join(": ".join(filter(None, phrase)) for phrase in self.phrases())

    def opened(self, most: int) -> tuple[list[Event], "Fold | None", list[Event]]:
        """Its first rounds and its last, in up to `most` boxes each, and what lies between."""
        events = self.events
        boxes = [index for index, event in enumerate(events) if _has_box(event)]
        if len(boxes) <= 2 * most and not self.gaps:
            return events, None, []
        gaps = [index for index, event in enumerate(events) if event.kind == "gap"]
        reach = min(most, (len(boxes) - 1) // 2)
        head, tail = (boxes[reach], boxes[-reach]) if reach > 0 else (0, len(events))
        head, tail = min([head, *gaps[:1]]), max([tail, *(gap + 1 for gap in gaps[-1:])])
        rounds = _rounds(events, self.calls)
        head = max((start for start in rounds[1:3] if start <= head), default=head)
        tail = min((start for start in rounds[-2:] if start >= tail), default=tail)
        return events[:head], Fold(events[head:tail], self.calls), events[tail:]


Part = list[Event] | Fold  # a list has one box at most


def _by_count(counts: list[tuple[str, int]]) -> dict[int, list[str]]:
    """What is done a few times in each round of a loop is listed so often under the number of rounds."""
    rounds: list[int] = []
    outer = {}
    for count in sorted({count for _, count in counts}):
        outer[count] = next((each for each in rounds if count % each == 0 and count <= _FEW * each), count)
        rounds += [count] if outer[count] == count >= _LEAST_ROUNDS else []
    by_count: dict[int, list[str]] = defaultdict(list)
    for name, count in counts:
        by_count[outer[count]] += [name] * (count // outer[count])
    return by_count


def _listed(names: list[str]) -> str:
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in Counter(names).items())


def _calls_in(event: Event) -> Sequence[Event | Held]:
    if event.kind == "call":
        return [event]
    return event.holds or []


def _has_box(event: Event) -> bool:
    return event.kind not in ("return", "collective")


def _rounds(events: list[Event], calls: Calls) -> list[int]:
    """Where the first call is made again. If it is in a short inner loop, that is only after the others."""
    indexes = [index for index, event in enumerate(events) if event.kind == "call"]
    sites = [calls.site(events[index]) for index in indexes]
    starts = [number for number, site in enumerate(sites) if site == sites[0]]
    outer = starts[:1] + [number for number in starts[1:] if sites[number - 1] != sites[starts[1] - 1]]
    is_nested = len(outer) >= _LEAST_ROUNDS and outer[1] <= _SHORT_ROUND
    return [indexes[number] for number in (outer if is_nested else starts)]


def _singly(events: list[Event]) -> list[Part]:
    starts = [index for index, event in enumerate(events) if not index or _has_box(event)]
    return [events[start:end] for start, end in zip(starts, [*starts[1:], len(events)])]


def _without_loops(events: list[Event], calls: Calls) -> list[Part]:
    """Only long runs fold, such as the many messages of one MPI_Waitall."""
    parts: list[Part] = []
    for is_deed, grouped in itertools.groupby(events, lambda event: event.kind in _DEEDS):
        run = list(grouped)
        is_long = is_deed and len(run) > _FEW
        parts += [run[:1], Fold(run[1:-2], calls), *_singly(run[-2:])] if is_long else _singly(run)
    return parts


def _reaches(events: list[Event], calls: Calls) -> list[tuple[int, int]]:
    """The start and end of each loop, or of a call that is in none."""
    sites = [[calls.site(call) for call in _calls_in(event)] for event in events]
    last = {site: index for index, own in enumerate(sites) for site in own}
    reaches: list[tuple[int, int]] = []
    for index, event in enumerate(events):
        start, end = reaches[-1] if reaches else (0, -1)
        own_end = max((last[site] for site in sites[index]), default=index) + 1
        if index < end or (index == end and event.kind not in ("call", "gap", "output", "exit")):
            reaches[-1] = start, max(end, own_end)
        elif event.kind in ("call", "gap"):
            reaches.append((index, own_end))
    return reaches


def _whole_rounds(events: list[Event], calls: Calls) -> int:
    """Where the last round begins if it is only a part of the one before, as when the finding cuts it short."""
    rounds = _rounds(events, calls)
    if len(rounds) < _LEAST_ROUNDS or any(event.kind == "gap" for event in events[rounds[-2]:]):
        return len(events)
    before, last = (Counter(calls.site(event) for event in events[start:end] if event.kind == "call")
                    for start, end in ((rounds[-2], rounds[-1]), (rounds[-1], len(events))))
    return rounds[-1] if last < before else len(events)


def _with_loops(events: list[Event], calls: Calls) -> list[Part]:
    parts: list[Part] = []
    done = 0
    for start, end in _reaches(events, calls):
        whole = start + _whole_rounds(events[start:end], calls)
        loop = Fold(events[start:whole], calls)
        counts = [count for _, count in loop.counts()]
        if loop.gaps or (sum(counts) >= _LEAST_CALLS and max(counts) >= _LEAST_ROUNDS):
            parts += [*_without_loops(events[done:start], calls), loop, *_with_loops(events[whole:end], calls)]
            done = end
    return parts + _without_loops(events[done:], calls)


def _at_most(parts: list[Part], most: int, calls: Calls) -> list[Part]:
    """More stays of the end, which is nearer to the finding."""
    if len(parts) <= most + 2:
        return parts
    head, tail = most // 4, len(parts) - (most - most // 4)
    middle = [event for part in parts[head:tail] for event in (part.events if isinstance(part, Fold) else part)]
    return [*parts[:head], Fold(middle, calls), *parts[tail:]]


def fold(events: list[Event], kept: set[int | None], room: int, calls: Calls) -> list[Event | Fold]:
    """The kept events stay, and of the others about `room` boxes."""
    runs = [(is_kept, list(run)) for is_kept, run in itertools.groupby(events, lambda event: event.id in kept)]
    stretches: list[list[Part]] = [[run] if is_kept else _with_loops(run, calls) for is_kept, run in runs]
    most = room
    while most > 1 and sum(min(len(parts), most) for parts in stretches) > room:
        most -= 1
    folded: list[Event | Fold] = []
    for part in (part for parts in stretches for part in _at_most(parts, most, calls)):
        if isinstance(part, Fold):
            folded.append(part)
        else:
            folded += part
    return folded
