"""What a finding's trace tells a reader: the places, the choices that led there, and what each rank was doing."""
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from . import words
from .report import Citation, Event, Finding, Frame, Location, Report, Wait

Spot = Location | Frame
Call = Event | Citation
_Line = tuple[str | None, int | None]

# The arguments that tell calls apart, most telling first.
_TELLING = ("dest", "source", "root", "target_rank", "rank", "op", "tag", "sendtag", "recvtag", "comm")
_USUAL = "MPI_COMM_WORLD"
_FIRST_CHOICES, _LAST_CHOICES = 2, 8
_MOST_VARIANTS = 3  # of one call at one place, that are listed each with its own arguments
_LONGEST_FOLDER = 16
_SYSTEM_FOLDERS = ("/usr/", "/lib/", "/opt/")


@dataclass
class Place:
    """A source line, with the locations on it that have the same callers."""
    first: Location
    callers: list[Frame] = field(default_factory=list)
    ranks_by_label: dict[str, list[int]] = field(default_factory=dict)

    @property
    def lines(self) -> list[_Line]:
        return [(self.first.file, self.first.line), *map(_line_of, self.callers)]

    @property
    def captions(self) -> list[str]:
        return [": ".join(filter(None, [words.ranks(ranks) if ranks else "", words.of_ranks(ranks, label)]))
                for label, ranks in self.ranks_by_label.items() if ranks or label]


@dataclass
class Choice:
    number: int
    event: Event
    spot: Spot | None
    ends: str  # where it was made, and where the message was sent
    is_decisive: bool
    left_out_before: int


@dataclass
class Activity:
    ranks: list[int]
    doing: str  # as said of one rank
    spot: Spot | None
    calls: list[Event] = field(default_factory=list)

    @property
    def text(self) -> str:
        return words.of_ranks(self.ranks, self.doing)


def own_frames(report: Report, stack: int | None) -> list[Frame]:
    """The frames in the user's own code, innermost first. Those without a line count only if there are no others."""
    own = [frame for frame in report.frames(stack) if frame.user]
    return [frame for frame in own if frame.file] or own[:1]


def _line_of(frame: Frame) -> _Line:
    return frame.file, frame.line


def places(locations: list[Location], report: Report | None = None) -> list[Place]:
    """With the report, they have their callers."""
    found: dict[object, Place] = {}
    for location in locations:
        callers = own_frames(report, location.stack)[1:] if report is not None else []
        key = (location.file, location.line, location.function, *((frame.file, frame.line) for frame in callers))
        ranks = found.setdefault(key, Place(location, callers)).ranks_by_label.setdefault(location.label, [])
        ranks += [] if location.rank is None else [location.rank]
    return list(found.values())


def short_path(report: Report, path: str) -> str:
    """From the folder in which the check ran, unless it is a file of the system's."""
    folder = report.run.folder.rstrip("/") + "/"
    is_systems = path.startswith(_SYSTEM_FOLDERS) and path.split("/")[:3] != folder.split("/")[:3]
    return path if is_systems or not (os.path.isabs(path) and os.path.isabs(folder)) else os.path.relpath(path, folder)


def where(report: Report, spot: Spot | None) -> str:
    """As file:line if that is known, and otherwise the function."""
    if spot is None:
        return ""
    if spot.file:
        return short_path(report, spot.file) + (f":{spot.line}" if spot.line else "")
    return spot.function or ""


def telling_arguments(call: Call) -> list[str]:
    arguments = call.arguments or {}
    return [f"{name}={arguments[name]}" for name in _TELLING if arguments.get(name, _USUAL) != _USUAL]


def call_text(call: Call) -> str:
    arguments = ", ".join(telling_arguments(call))
    return f"{call.function}({arguments})" if arguments else call.function or "a call"


def common_value(calls: list[Event], name: str, size: int) -> str:
    """An argument as all these calls have it, such as "0" or "rank+1"."""
    values = [(call.arguments or {}).get(name, "") for call in calls]
    if len(set(values)) == 1:
        return values[0]
    if name in ("dest", "source", "target_rank", "rank") and all(map(str.isdecimal, values)):
        half = size // 2
        distances = {(int(value) - (call.rank or 0) + half) % size - half for value, call in zip(values, calls)}
        return f"rank{distances.pop():+}".removesuffix("+0") if len(distances) == 1 else "…"
    return "…"


def _common_call_text(calls: list[Event], size: int) -> str:
    return call_text(replace(calls[0], arguments={name: common_value(calls, name, size)
                                                  for name in calls[0].arguments or {}}))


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
        self.places = places([location for location in finding.locations if not location.role], report)
        chosen = [event for event in finding.trace if event.choice]
        self.choice_numbers = {event.id: number for number, event in enumerate(chosen, 1)}
        self._repeated = {event.stack for event in finding.trace if (event.ordinal or 0) > 1}
        self.choices = self._select(chosen)

    def _select(self, chosen: list[Event]) -> list[Choice]:
        """The first, the last, and the decisive one."""
        cause = self.finding.cause
        decisive = cause.event if cause and cause.choice else None
        choices: list[Choice] = []
        for number, event in enumerate(chosen, 1):
            if number <= _FIRST_CHOICES or number > len(chosen) - _LAST_CHOICES or event.id == decisive:
                left_out = number - 1 - (choices[-1].number if choices else 0)
                is_decisive = event.id == decisive
                choices.append(Choice(number, event, self.spot(event), self.ends(event), is_decisive, left_out))
        return choices

    def opening(self) -> str:
        """Where the finding is, and unless its cause is known, the last choice before it."""
        first = self.finding.locations[0] if self.finding.locations else None
        parts = [f"at {where(self.report, first)}"] if first and first.file else []
        parts = [part for part in parts if part not in self.finding.message]
        if self.choices and not self.finding.cause:
            last = self.choices[-1]
            parts.append(f"on a schedule in which {last.event.choice} {last.ends}".rstrip())
        return words.sentence(", ".join(parts)) if parts else ""

    def count(self, calls: Sequence[Call]) -> str:
        """Which of their rank's calls from that place they are, such as "251st call"; nothing outside loops."""
        numbers = sorted({call.ordinal for call in calls if call.ordinal})
        if not numbers or (numbers[-1] == 1 and calls[0].stack not in self._repeated):
            return ""
        return " to ".join(map(words.ordinal, sorted({numbers[0], numbers[-1]}))) + " call"

    def line(self, call: Call, beside: Spot | None = None) -> str:
        """As "line 12" in the file of `beside`. In a helper that has several callers, they follow."""
        frames = own_frames(self.report, call.stack)
        lines, depth = tuple(map(_line_of, frames)), 1
        while depth < len(lines) and any(other[:depth] == lines[:depth] and other != lines for other in self._lines):
            depth += 1
        return " via ".join(self.brief(frame, frames[0] if index and beside is None else beside)
                            for index, frame in enumerate(frames[:depth]))

    def brief(self, spot: Spot | None, beside: Spot | None = None) -> str:
        """A place without a long or distant folder, unless that is needed to tell two files apart."""
        if spot and spot.file and spot.line:
            if beside and beside.file == spot.file:
                return f"line {spot.line}"
            name, folder = os.path.basename(spot.file), os.path.dirname(short_path(self.report, spot.file))
            if self._file_names[name] <= 1 and (len(folder) > _LONGEST_FOLDER or folder.startswith("..")):
                return f"{name}:{spot.line}"
        return where(self.report, spot)

    @cached_property
    def _lines(self) -> set[tuple[_Line, ...]]:
        """Of the user's frames in each stack of the report."""
        return {tuple(map(_line_of, own_frames(self.report, index))) for index in range(len(self.report.stacks))}

    @cached_property
    def _file_names(self) -> Counter[str]:
        files = {file for lines in self._lines for file, _ in lines if file}
        return Counter(os.path.basename(file) for file in files)

    def position(self, calls: Sequence[Call], beside: Spot | None = None) -> str:
        """As "heat.c:12, 251st call", for calls from one place."""
        return ", ".join(filter(None, [self.line(calls[0], beside), self.count(calls)]))

    def ends(self, event: Event) -> str:
        """As "(heat.c:9), 2nd call, sent at line 13": an event's call, and that of the message which it gets."""
        call, send = self.call_of(event), self.events.get(event.send)
        line, sent = self.line(call) if call else "", self.line(send, self.spot(event)) if send else ""
        count = self.count([send]) if send else ""
        parts = [line and f"({line})", self.count([call]) if call else "",
                 sent and f"sent at {sent}" + (count and f" ({count})")]
        return ", ".join(filter(None, parts))

    def call_of(self, event: Event) -> Event | None:
        """The call that an event belongs to: for a match, the receive."""
        if event.kind == "call":
            return event
        return self.events.get(event.receive if event.kind == "match" else event.call)

    def spot(self, event: Event) -> Frame | None:
        """The innermost frame of the user's own code in the event's call."""
        call = self.call_of(event)
        return next(iter(own_frames(self.report, call.stack)), None) if call else None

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

    def _activity(self, rank: int, latest: Event | None, waits: list[Wait], stopped: Location | None) -> Activity:
        if threads := [f"thread {wait.thread} {self._wait_text(wait)}" for wait in waits if wait.thread is not None]:
            return Activity([rank], "; ".join(threads), None)
        if waits and (call := self.events.get(waits[-1].event, latest)):
            verb = "waits in" if self.finding.cycle is None else "keeps coming back to"
            return Activity([rank], f"{verb} {call_text(call)}", self.spot(call), [call])
        if latest and latest.kind == "exit":
            ending = f"has exited with status {latest.status}" if latest.status else "has finished"
            return Activity([rank], ending, None)
        if stopped and stopped.rank == rank and self.finding.class_ == "leak":  # whose place is where it was made
            return Activity([rank], "is finishing", None)
        if stopped and stopped.rank == rank:
            return Activity([rank], f"is in {stopped.function or 'its own code'}{_in_thread(stopped.thread)}", stopped)
        if latest:
            return Activity([rank], f"last called {call_text(latest)}{_in_thread(latest.thread)}", self.spot(latest),
                            [latest])
        return Activity([rank], "has not communicated yet", None)

    def _likeness(self, activity: Activity) -> object:
        """All of it but its rank and its call's arguments."""
        if not activity.calls:
            return activity.doing, where(self.report, activity.spot)
        [call] = activity.calls
        lines = map(_line_of, own_frames(self.report, call.stack))
        return activity.doing.replace(call_text(call), call.function or ""), *lines

    def _merge(self, alike: list[Activity]) -> list[Activity]:
        """Of ranks that differ at most in their call's arguments."""
        variants: dict[str, Activity] = {}
        for each in alike:
            merged = variants.setdefault(each.doing, Activity([], each.doing, each.spot))
            merged.ranks += each.ranks
            merged.calls += each.calls
        if len(variants) <= _MOST_VARIANTS:
            return list(variants.values())
        calls = [call for each in alike for call in each.calls]
        doing = alike[0].doing.replace(call_text(calls[0]), _common_call_text(calls, self.report.program.ranks))
        return [Activity([rank for each in alike for rank in each.ranks], doing, alike[0].spot, calls)]

    def activities(self) -> list[Activity]:
        """What the ranks were doing at the end of the trace. Those that did the same share an entry, and the odd ones
        come first."""
        latest = {event.rank: event for event in self.finding.trace if event.kind in ("call", "exit")}
        waits = defaultdict(list)
        for wait in self.finding.waits:
            waits[wait.rank].append(wait)
        stopped = next((first for first in self.finding.locations[:1] if first in self.outside_calls()), None)
        odd = set(self.finding.cause.ranks if self.finding.cause else ())
        groups = defaultdict(list)
        for rank in range(self.report.program.ranks if latest else 0):
            each = self._activity(rank, latest.get(rank), waits[rank], stopped)
            groups[rank in odd, self._likeness(each)].append(each)
        merged = [activity for alike in groups.values() for activity in self._merge(alike)]
        return sorted(merged, key=lambda each: (each.ranks[0] not in odd, len(each.ranks), each.ranks[0]))

    def whereabouts(self, activity: Activity) -> str:
        return self.position(activity.calls) if activity.calls else self.brief(activity.spot)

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
