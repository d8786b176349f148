"""What a finding's trace tells a reader: the places, the choices that led there, and what each rank was doing."""
from collections import defaultdict
from dataclasses import dataclass, field

from . import words
from .report import Event, Finding, Frame, Location, Report, Wait

Spot = Location | Frame

# The arguments that tell calls apart, most telling first.
_TELLING = ("dest", "source", "root", "target_rank", "rank", "op", "tag", "sendtag", "recvtag", "comm")
_USUAL = "MPI_COMM_WORLD"
_FIRST_CHOICES, _LAST_CHOICES = 2, 8


@dataclass
class Place:
    """A source line, with the locations on it."""
    first: Location
    ranks_by_label: dict[str, list[int]] = field(default_factory=dict)

    @property
    def captions(self) -> list[str]:
        return [": ".join(filter(None, [words.ranks(ranks) if ranks else "", words.of_ranks(ranks, label)]))
                for label, ranks in self.ranks_by_label.items() if ranks or label]


@dataclass
class Choice:
    number: int
    event: Event
    spot: Spot | None


@dataclass
class Activity:
    ranks: list[int]
    doing: str  # as said of one rank
    spot: Spot | None

    @property
    def text(self) -> str:
        return words.of_ranks(self.ranks, self.doing)


def places(locations: list[Location]) -> list[Place]:
    found: dict[object, Place] = {}
    for location in locations:
        place = found.setdefault((location.file, location.line, location.function), Place(location))
        ranks = place.ranks_by_label.setdefault(location.label, [])
        ranks += [] if location.rank is None else [location.rank]
    return list(found.values())


def short_path(report: Report, path: str) -> str:
    return path.removeprefix(report.run.folder.rstrip("/") + "/")


def where(report: Report, spot: Spot | None) -> str:
    """As file:line if that is known, and otherwise the function."""
    if spot is None:
        return ""
    if spot.file:
        return short_path(report, spot.file) + (f":{spot.line}" if spot.line else "")
    return spot.function or ""


def telling_arguments(call: Event) -> list[str]:
    arguments = call.arguments or {}
    return [f"{name}={arguments[name]}" for name in _TELLING if arguments.get(name, _USUAL) != _USUAL]


def call_text(call: Event) -> str:
    arguments = ", ".join(telling_arguments(call))
    return f"{call.function}({arguments})" if arguments else call.function or "a call"


def _in_thread(thread: int) -> str:
    return f" in thread {thread}" if thread else ""


def event_text(event: Event) -> str:
    """What the event's rank does in it."""
    match event.kind:
        case "call":
            return f"calls {call_text(event)}"
        case "match":
            return f"receives {words.counted(event.bytes or 0, 'byte')} from rank {event.source}, with tag {event.tag}"
        case "collective":
            return "is the last to join a collective"
        case "return":
            return "returns without waiting for the other side" if event.early else "returns"
        case "window" | "file":
            return event.text
        case "output":
            return f"prints to {event.stream}: {words.shortened(event.text.strip(), 200)}"
        case "exit":
            return f"exits with status {event.status}"
    return f"{words.counted(event.count, 'event')} left out of the report"


class Story:
    def __init__(self, report: Report, finding: Finding) -> None:
        self.report, self.finding = report, finding
        self.events: dict[int | None, Event] = {event.id: event for event in finding.trace if event.id is not None}
        self.places = places(finding.locations)
        chosen = [event for event in finding.trace if event.choice]
        self.choice_numbers = {event.id: number for number, event in enumerate(chosen, 1)}
        self.choices_left_out = max(0, len(chosen) - _FIRST_CHOICES - _LAST_CHOICES)
        del chosen[_FIRST_CHOICES:_FIRST_CHOICES + self.choices_left_out]
        self.choices = [Choice(self.choice_numbers[event.id], event, self.spot(event)) for event in chosen]

    def opening(self) -> str:
        """Where the finding is, and the last choice before it."""
        first = self.finding.locations[0] if self.finding.locations else None
        parts = [f"at {where(self.report, first)}"] if first and first.file else []
        parts = [part for part in parts if part not in self.finding.message]
        if self.choices:
            last = self.choices[-1]
            place = where(self.report, last.spot)
            parts.append(f"on a schedule in which {last.event.choice}" + (place and f" ({place})"))
        return words.sentence(", ".join(parts)) if parts else ""

    def call_of(self, event: Event) -> Event | None:
        """The call that an event belongs to: for a match, the receive."""
        if event.kind == "call":
            return event
        return self.events.get(event.receive if event.kind == "match" else event.call)

    def spot(self, event: Event) -> Frame | None:
        """The innermost frame of the user's own code in the event's call."""
        call = self.call_of(event)
        own = [frame for frame in self.report.frames(call.stack) if frame.user] if call else []
        return next((frame for frame in own if frame.file), own[0] if own else None)

    def outside_calls(self) -> list[Location]:
        """For each rank whose first location is not an event of the trace, such as a crash: that location."""
        firsts: dict[int | None, Location] = {}
        for location in self.finding.locations:
            firsts.setdefault(location.rank, location)
        return [first for rank, first in firsts.items() if rank is not None and first.event not in self.events]

    def _wait_text(self, wait: Wait) -> str:
        call = self.events.get(wait.event)
        place = where(self.report, self.spot(call)) if call else ""
        return f"waits in {call_text(call)}" + (place and f" ({place})") if call else wait.text

    def activities(self) -> list[Activity]:
        """What the ranks were doing at the end of the trace. Ranks that did the same share an entry."""
        latest = {event.rank: event for event in self.finding.trace if event.kind in ("call", "exit")}
        waits = {wait.rank: wait for wait in self.finding.waits}
        threads: dict[int, list[str]] = defaultdict(list)
        for wait in self.finding.waits:
            threads[wait.rank] += [] if wait.thread is None else [f"thread {wait.thread} {self._wait_text(wait)}"]
        first = self.finding.locations[0] if self.finding.locations else None
        stopped = first.rank if first in self.outside_calls() else None
        groups: dict[tuple[str, str], Activity] = {}
        for rank in range(self.report.program.ranks if latest else 0):
            event = latest.get(rank)
            spot: Spot | None
            if threads[rank]:
                text, spot = "; ".join(threads[rank]), None
            elif rank in waits and (call := self.events.get(waits[rank].event, event)):
                verb = "waits in" if self.finding.cycle is None else "keeps coming back to"
                text, spot = f"{verb} {call_text(call)}", self.spot(call)
            elif event and event.kind == "exit":
                text, spot = "has finished" if event.status == 0 else f"has exited with status {event.status}", None
            elif rank == stopped and self.finding.class_ == "leak":  # whose place is where the thing was made
                text, spot = "is finishing", None
            elif first and rank == stopped:
                text, spot = f"is in {first.function or 'its own code'}{_in_thread(first.thread)}", first
            elif event:
                text, spot = f"last called {call_text(event)}{_in_thread(event.thread)}", self.spot(event)
            else:
                text, spot = "has not communicated yet", None
            groups.setdefault((text, where(self.report, spot)), Activity([], text, spot)).ranks.append(rank)
        return list(groups.values())

    def cycle(self) -> list[Activity]:
        """The distinct calls of the part of a livelock's trace that repeats."""
        start = self.finding.cycle
        ranks: dict[tuple[str, int | None], list[int]] = defaultdict(list)
        spots = {}
        for event in self.finding.trace if start is not None else []:
            if event.kind == "call" and event.rank is not None and (event.id or 0) >= (start or 0):
                ranks[call_text(event), event.stack].append(event.rank)
                spots[event.stack] = self.spot(event)
        return [Activity(members, text, spots[stack]) for (text, stack), members in ranks.items()]
