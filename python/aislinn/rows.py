"""Arranges a trace in lanes and rows. Each box goes as high as the order of events allows, so that what happens side
by side is drawn side by side, and every message points downwards."""
import re
from dataclasses import dataclass, field

from . import words
from .folding import Fold, fold, lanes
from .report import Event, Location, Wait
from .story import Story, telling_arguments


@dataclass(frozen=True)
class Lane:
    rank: int
    thread: int | None  # None if the rank has shown no other

    @property
    def name(self) -> str:
        return words.actor(self.rank, self.thread)


@dataclass(eq=False)
class Box:
    lane: int
    row: int
    title: str
    subtitle: str = ""
    event: Event | None = None
    notes: list[Event] = field(default_factory=list)  # the match, collective and return that belong to a call
    locations: list[Location] = field(default_factory=list)  # of the finding
    is_blocked: bool = False

    @property
    def events(self) -> list[Event]:
        return [self.event, *self.notes] if self.event else self.notes


@dataclass
class Point:
    """Where an arrow ends in a fold."""
    lane: int
    row: int


@dataclass
class Arrow:
    start: Box | Point
    end: Box | Point
    event: Event


def _brief(call: Event) -> str:
    return " ".join(telling_arguments(call)).replace("=MPI_ANY_SOURCE", "=ANY").replace("=MPI_ANY_TAG", "=ANY")


def _lanes_of(story: Story, ranks: list[int]) -> list[Lane]:
    threads: dict[int | None, set[int]] = {rank: {0} for rank in ranks}
    actors: list[Event | Location | Wait] = [*story.finding.trace, *story.finding.locations, *story.finding.waits]
    for actor in actors:
        threads.get(actor.rank, set()).add(actor.thread or 0)
    return [Lane(rank, thread if len(threads[rank]) > 1 else None)
            for rank in ranks for thread in sorted(threads[rank])]


class Rows:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.ranks = lanes(story)
        self.lanes = _lanes_of(story, self.ranks)
        self.boxes: list[Box] = []
        self.arrows: list[Arrow] = []
        self.bands: list[list[Box]] = []
        self.folds: list[tuple[int, Fold]] = []
        self.cycle_row: int | None = None
        self.box_of: dict[int | None, Box] = {}
        self._numbers: dict[tuple[int | None, int], int] = {(lane.rank, lane.thread or 0): number
                                                            for number, lane in enumerate(self.lanes)}
        self._lane_of: dict[int | None, int] = {rank: self._numbers[rank, 0] for rank in self.ranks}
        self._free_row = [0] * len(self.lanes)
        self._last: list[Box | None] = [None] * len(self.lanes)
        self._latest_row = dict.fromkeys(self.ranks, -1)  # so that the threads of a rank keep their order
        self._folded_row: dict[int | None, int] = {}
        self._origins = {event.send if event.kind == "match" else event.call
                         for event in story.finding.trace if event.kind in ("match", "window")}
        for part in fold(story, self.ranks):
            if isinstance(part, Fold):
                self._add_fold(part)
            else:
                self._add_event(part)
        self._mark_finding()

    @property
    def count(self) -> int:
        return max(self._free_row)

    def _level(self, extra: int = 0) -> int:
        """Makes all lanes go on from the same row, and returns the first row below all that is drawn."""
        row = self.count
        self._free_row = [row + extra] * len(self.lanes)
        self._last = [None] * len(self.lanes)
        return row

    def _lane(self, event: Event) -> int:
        """That of its thread, which for an event of a call is the call's."""
        call = self.story.call_of(event) or event
        return self._numbers.get((event.rank, call.thread), self._lane_of.get(event.rank, 0))

    def _add_box(self, lane: int, title: str, subtitle: str, event: Event | None, below: int = -1) -> Box:
        rank = self.lanes[lane].rank
        box = Box(lane, max(self._free_row[lane], below + 1, self._latest_row[rank] + 1), title, subtitle, event)
        self._latest_row[rank] = box.row
        self._free_row[lane], self._last[lane] = box.row + 1, box
        self.boxes.append(box)
        if event and event.id is not None:
            self.box_of[event.id] = box
        return box

    def _can_sink(self, box: Box) -> bool:
        """A call that still waits, and that no arrow leaves, can be drawn at the moment when it completes."""
        return (self._last[box.lane] is box and self._latest_row[self.lanes[box.lane].rank] == box.row
                and box.event is not None and box.event.id not in self._origins and not box.notes)

    def _sink(self, box: Box, row: int) -> None:
        box.row = max(box.row, row)
        self._free_row[box.lane] = box.row + 1
        self._latest_row[self.lanes[box.lane].rank] = box.row

    def _attach(self, event: Event, box: Box) -> None:
        box.notes.append(event)
        self.box_of.setdefault(event.id, box)

    def _origin(self, call: int | None) -> Box | Point | None:
        event = self.story.events.get(call)
        if event and call in self._folded_row:
            return Point(self._lane(event), self._folded_row[call])
        return self.box_of.get(call) if event else None

    def _add_fold(self, stretch: Fold) -> None:
        row = self._level(extra=1)
        self.folds.append((row, stretch))
        for event in stretch.events:
            self._folded_row[event.id] = row
            if event.kind == "match" and event.send in self.box_of:
                self.arrows.append(Arrow(self.box_of[event.send], Point(self._lane(event), row), event))

    def _add_event(self, event: Event) -> None:
        if event.id is not None and event.id == self.story.finding.cycle:
            self.cycle_row = self._level()
        match event.kind:
            case "call":
                self._add_box(self._lane(event), event.function or "call", _brief(event), event)
            case "match":
                self._add_match(event)
            case "collective":
                self._add_collective(event)
            case "return" if event.call in self.box_of:
                self._attach(event, self.box_of[event.call])
            case "window" if event.target in self._lane_of:
                self._add_window_event(event)
            case "file":
                self._add_box(self._lane(event), "file", event.text, event)
            case "output":
                self._add_box(self._lane(event), f"prints to {event.stream}", event.text.strip(), event)
            case "exit":
                self._add_box(self._lane(event), "exits", f"status {event.status}", event)

    def _add_arrival(self, event: Event, call: int | None, lane: int, title: str, subtitle: str) -> None:
        origin = self._origin(call)
        box = self._add_box(lane, title, subtitle, event, origin.row if origin else -1)
        if origin:
            self.arrows.append(Arrow(origin, box, event))

    def _add_window_event(self, event: Event) -> None:
        """What the origin does later is drawn below, since it may have waited for this."""
        call, target = self.story.events.get(event.call), self._lane_of[event.target]
        effect = re.sub(r"^MPI_\w+ | (at|of) rank \d+$", "", event.text)
        title = (call and call.function) or "window"
        self._add_arrival(event, event.call, target, title, f"rank {event.rank}: {effect}")
        origin = self._lane(event)
        self._free_row[origin] = max(self._free_row[origin], self._free_row[target])

    def _add_match(self, event: Event) -> None:
        send, receive = self._origin(event.send), self.box_of.get(event.receive)
        if isinstance(send, Box):
            self._attach(event, send)
        if receive and self._can_sink(receive):
            self._sink(receive, send.row + 1 if send else 0)
            receive.notes.append(event)
            self.box_of[event.id] = receive
            self.arrows += [Arrow(send, receive, event)] if send else []
            return
        call = self.story.events.get(event.receive)
        title = f"{call.function} gets" if call else "receives"
        subtitle = f"{words.size(event.bytes or 0)} from rank {event.source}"
        self._add_arrival(event, event.send, self._lane(event), title, subtitle)

    def _add_collective(self, event: Event) -> None:
        boxes = sorted((self.box_of[call] for call in event.calls or () if call in self.box_of), key=lambda b: b.lane)
        row = max((box.row for box in boxes), default=0)
        for box in boxes:
            if self._can_sink(box):
                self._sink(box, row)
            self._attach(event, box)
        self.bands += [boxes] if boxes else []

    def _mark_finding(self) -> None:
        finding = self.story.finding
        for location in finding.locations:
            if location.event is not None and location.event in self.box_of:
                self.box_of[location.event].locations.append(location)
        for location in self.story.outside_calls():
            if location.rank in self._lane_of and not any(wait.thread is not None for wait in finding.waits):
                subtitle = f"in {location.function}" if location.function else location.label
                # A plain access has no place among the events.
                is_race = finding.class_ in ("rma-race", "data-race", "io-race")
                title, subtitle = (location.label, "at some point above") if is_race else (finding.name, subtitle)
                lane = self._numbers[location.rank, location.thread]
                self._add_box(lane, title, subtitle, None).locations.append(location)
        for wait in finding.waits if finding.cycle is None else []:
            if wait.event is not None and wait.event in self.box_of:
                self.box_of[wait.event].is_blocked = True
            elif wait.thread is not None and not wait.function and wait.rank in self._lane_of:
                lane = self._numbers[wait.rank, wait.thread]
                box = self._add_box(lane, "waits", wait.text.removeprefix("waits "), None)
                box.is_blocked = True
                box.locations += [location for location in finding.locations if location.event is None
                                  and (location.rank, location.thread) == (wait.rank, wait.thread)]
