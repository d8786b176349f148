"""Arranges a trace in lanes and rows. Each box goes as high as the order of events allows, so that what happens side
by side is drawn side by side, and every message points downwards."""
import re
from dataclasses import dataclass, field

from . import folding, words
from .calls import Calls
from .focus import Focus
from .lanes import Lanes
from .loops import Fold
from .report import Event, Location, Wait
from .story import Story

_MOST_AT_AN_END = 16  # boxes of an open fold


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
    fold: Fold | None = None

    @property
    def events(self) -> list[Event]:
        return [self.event, *self.notes] if self.event else self.notes


@dataclass
class Arrow:
    start: Box
    end: Box
    event: Event


class Rows:
    def __init__(self, story: Story, lanes: Lanes, calls: Calls, focus: Focus, room: int) -> None:
        self.story, self.lanes = story, lanes
        self.boxes: list[Box] = []
        self.arrows: list[Arrow] = []
        self.bands: list[list[Box]] = []
        self.insides: list[range] = []  # the rows that show when the folds in the row above them are open
        self.box_of: dict[int | None, Box] = {}
        self._fold_of: dict[int | None, Box] = {}
        self._arrival_of: dict[int | None, Box] = {}  # by receive
        self._free_row = [0] * len(lanes.all)
        self._last: list[Box | None] = [None] * len(lanes.all)
        self._latest_row = dict.fromkeys(lanes.drawn, -1)  # so that the threads of a rank keep their order
        self._inside_from = 0  # while a fold's inside is laid out, its first row
        self._origins = {lanes.stand_in(event.send if event.kind == "match" else event.call)
                         for event in story.finding.trace if event.kind in ("match", "window")}
        before, cycle = folding.fold(story, lanes, calls, focus, room)
        folds = sum(len(part) for part in before + cycle if isinstance(part, list))
        self._at_an_end = max(1, min(_MOST_AT_AN_END, room // (2 * folds or 1)))
        self._add_parts(before)
        self.cycle_row = self._level() if cycle else None
        self._add_parts(cycle)
        self._add_shared_arrows()
        self._mark_finding()

    @property
    def count(self) -> int:
        return max(self._free_row)

    def shown_by(self, event: Event) -> Box | None:
        """The event's own box, or that of the call which is drawn in place of its call."""
        call = self.story.call_of(event)
        return self.box_of.get(event.id) or self.box_of.get(self.lanes.stand_in(call.id if call else None))

    def _level(self) -> int:
        """Makes all lanes go on from the first row below all that is drawn, and returns that."""
        self._free_row = [self.count] * len(self._free_row)
        self._last = [None] * len(self._last)
        return self.count

    def _lane(self, event: Event) -> int:
        """That of its thread, which for an event of a call is the call's."""
        return self.lanes.number(event.rank, (self.story.call_of(event) or event).thread)

    def _add_box(self, lane: int, title: str, subtitle: str, event: Event | None, below: int = -1) -> Box:
        rank = self.lanes.all[lane].rank
        box = Box(lane, max(self._free_row[lane], below + 1, self._latest_row[rank] + 1), title, subtitle, event)
        self._latest_row[rank] = box.row
        self._free_row[lane], self._last[lane] = box.row + 1, box
        self.boxes.append(box)
        if event and event.id is not None:
            self.box_of[event.id] = box
        return box

    def _can_sink(self, box: Box) -> bool:
        """A call that still waits, and that no arrow leaves, can be drawn at the moment when it completes."""
        return (self._last[box.lane] is box and self._latest_row[self.lanes.all[box.lane].rank] == box.row
                and box.event is not None and box.event.id not in self._origins and not box.notes)

    def _sink(self, box: Box, row: int) -> None:
        box.row = max(box.row, row, self._free_row[box.lane] - 1, *(rows.stop for rows in self.insides[-1:]))
        self._free_row[box.lane] = box.row + 1
        self._latest_row[self.lanes.all[box.lane].rank] = box.row

    def _attach(self, event: Event, box: Box) -> None:
        box.notes.append(event)
        self.box_of.setdefault(event.id, box)

    def _origin(self, call: int | None) -> Box | None:
        """An arrow that ends inside a fold begins there too, since both ends hide when the fold closes."""
        box = self.box_of.get(call) or self._fold_of.get(call)
        return box if box and box.row >= self._inside_from else None

    def _add_parts(self, parts: list[Event | list[Fold]]) -> None:
        for part in parts:
            if isinstance(part, Event):
                self._add_event(part)
            else:
                self._add_folds(part)

    def _add_row_of(self, folds: list[Fold]) -> list[Box]:
        self._level()
        boxes = [self._add_box(self._lane(fold.events[0]), fold.label, "", None) for fold in folds]
        for box, fold in zip(boxes, folds):
            box.fold = fold
        self._level()
        return boxes

    def _add_folds(self, folds: list[Fold]) -> None:
        folded = {fold.events[0].rank for fold in folds}  # another rank's call may sink past them
        waiting = [None if lane.rank in folded else box for lane, box in zip(self.lanes.all, self._last)]
        for box, fold in zip(self._add_row_of(folds), folds):
            senders = {self._origin(self.lanes.sender(event)): event for event in fold.events if event.kind == "match"}
            self.arrows += [Arrow(start, box, event) for start, event in senders.items()
                            if start and not start.fold and not self.is_inside(start)]
            self._fold_of.update(dict.fromkeys((event.id for event in fold.events), box))
        self._add_inside(folds)
        self._last = waiting

    def _add_inside(self, folds: list[Fold]) -> None:
        self._inside_from = self.count
        heads, middles, tails = zip(*(fold.opened(self._at_an_end) for fold in folds))
        self._add_parts([*folding.interleave(list(heads), self.lanes)])
        self._add_row_of(list(filter(None, middles)))
        self._add_parts([*folding.interleave(list(tails), self.lanes)])
        self.insides.append(range(self._inside_from, self._level()))
        self._inside_from = 0

    def is_inside(self, box: Box) -> bool:
        return any(box.row in rows for rows in self.insides)

    def _add_event(self, event: Event) -> None:
        match event.kind:
            case "call":
                self._add_box(self._lane(event), event.function or "call", "", event)
            case "match":
                self._add_match(event)
            case "collective":
                self._add_collective(event)
            case "return" if event.call in self.box_of:
                self._attach(event, self.box_of[event.call])
            case "window" if event.target in self.lanes.drawn_for:
                self._add_window_event(event)
            case "file":
                self._add_box(self._lane(event), "file", event.text, event)
            case "output":
                self._add_box(self._lane(event), f"prints to {event.stream}", event.text.strip(), event)
            case "exit":
                self._add_box(self._lane(event), "exits", f"status {event.status}", event)

    def _add_arrival(self, event: Event, origin: Box | None, lane: int, title: str, subtitle: str) -> Box:
        box = self._add_box(lane, title, subtitle, event, origin.row if origin else -1)
        self.arrows += [Arrow(origin, box, event)] if origin else []
        return box

    def _add_window_event(self, event: Event) -> None:
        """What the origin does later is drawn below, since it may have waited for this."""
        call, target = self.story.events.get(event.call), self.lanes.number(event.target)
        effect = re.sub(r"^MPI_\w+ | (at|of) rank \d+$", "", event.text)
        title = (call and call.function) or "window"
        self._add_arrival(event, self._origin(event.call), target, title, f"rank {event.rank}: {effect}")
        origin = self._lane(event)
        self._free_row[origin] = max(self._free_row[origin], self._free_row[target])

    def _add_match(self, event: Event) -> None:
        send, box = self._origin(self.lanes.sender(event)), self.box_of.get(event.receive)
        if event.send in self.box_of:
            self.box_of[event.send].notes.append(event)
        if box and (self._can_sink(box) or (not send and self._last[box.lane] is box)):
            if send:
                self._sink(box, send.row + 1)
            box.notes.append(event)
            self.box_of[event.id] = box
            self.arrows += [Arrow(send, box, event)] if send else []
        else:
            call = self.story.events.get(event.receive)
            box = self._add_arrival(event, send, self._lane(event), f"{call.function} gets" if call else "receives",
                                    f"{words.size(event.bytes or 0)} from rank {event.source}")
        self._arrival_of[event.receive] = box

    def _add_collective(self, event: Event) -> None:
        boxes = sorted((box for call in event.calls or () if (box := self._origin(call)) and not box.fold),
                       key=lambda box: box.lane)
        row = max((box.row for box in boxes), default=0)
        for box in boxes:
            if self._can_sink(box):
                self._sink(box, row)
            self._attach(event, box)
        self.bands += [boxes] if boxes else []

    def _add_shared_arrows(self) -> None:
        """A message to a rank that isn't drawn ends where the drawn rank of its lane receives the like."""
        joined = {(arrow.start, arrow.end) for arrow in self.arrows}
        for event in self.story.finding.trace:
            if event.kind == "match" and not self.lanes.is_drawn(event.rank):
                start = self.box_of.get(self.lanes.sender(event))
                end = self._arrival_of.get(self.lanes.stand_in(event.receive))
                if start and end and start.row < end.row and (start, end) not in joined and not self.is_inside(end):
                    joined.add((start, end))
                    self.arrows.append(Arrow(start, end, event))

    def _mark_finding(self) -> None:
        for location in self.story.finding.locations:
            if location.event is not None and location.event in self.box_of:
                self.box_of[location.event].locations.append(location)
        for choice in self.story.choices:
            if (box := self.shown_by(choice.event)) and choice.event not in box.events:
                self._attach(choice.event, box)
        self._mark_outside_calls()
        self._mark_waits()

    def _mark_outside_calls(self) -> None:
        finding = self.story.finding
        waits: dict[int | None, Wait] = {wait.rank: wait for wait in finding.waits}
        has_threads = any(wait.thread is not None for wait in finding.waits)
        is_race = finding.class_ in ("rma-race", "data-race", "io-race")  # a plain access has no place among the events
        for location in self.story.outside_calls():
            if self.lanes.is_drawn(location.rank) and not location.role and not has_threads:
                subtitle = f"in {location.function}" if location.function else location.label
                title, subtitle = (location.label, "at some point above") if is_race else (finding.name, subtitle)
                if wait := waits.get(location.rank):  # whose call lies in a gap
                    title, subtitle = wait.function or "waits", "called above"
                box = self._add_box(self.lanes.number(location.rank, location.thread), title, subtitle, None)
                box.is_blocked = wait is not None and finding.cycle is None
                box.locations.append(location)

    def _mark_waits(self) -> None:
        finding = self.story.finding
        for wait in finding.waits if finding.cycle is None else []:
            if wait.event is not None and wait.event in self.box_of:
                self.box_of[wait.event].is_blocked = True
            elif wait.thread is not None and not wait.function and self.lanes.is_drawn(wait.rank):
                lane = self.lanes.number(wait.rank, wait.thread)
                box = self._add_box(lane, "waits", wait.text.removeprefix("waits "), None)
                box.is_blocked = True
                box.locations += [location for location in finding.locations if location.event is None
                                  and (location.rank, location.thread) == (wait.rank, wait.thread)]
