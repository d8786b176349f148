"""The geometry of the sequence chart, in pixels. Arrows keep to the gaps between boxes, so that they cross none. The
chart is drawn with all folds open, and cut into strips, of which those inside a fold can be hidden."""
import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass, replace

from . import words
from .calls import Calls
from .focus import Focus
from .lanes import Lane, Lanes
from .report import Event, Frame, Held
from .rows import Arrow, Box, Rows
from .story import Story, telling_arguments

_COLUMNS, _FOLD_LINES = 21, 6
_ABBREVIATIONS = {"=MPI_ANY_(SOURCE|TAG)": "=ANY", "=rank": "=r", r"^dest=(\S+) source=": r"to \1 from ",
                  "target_rank=": "target=", r"<\w+ ": "<"}


@dataclass
class Strip:
    rows: range
    top: int
    height: int
    is_inside: bool
    boxes: list[Box]
    arrows: list[Arrow]
    bands: list[list[Box]]


def _fold_lines(box: Box) -> list[tuple[str, bool]]:
    """Each with whether it is a count."""
    phrases = box.fold.phrases() if box.fold else []
    most = _FOLD_LINES // max(2, len(phrases)) - 1
    return [line for count, what in phrases for line in [(count + ":" * bool(what), True), *(
        (text, False) for text in textwrap.wrap(what, _COLUMNS, max_lines=most, placeholder=" …"))]]


class Chart:
    LANE, BOX_WIDTH, BOX_HEIGHT = 180, 160, 38
    GAP, LINE = 26, 15  # between rows, and between the lines of a fold
    MARGIN = 4

    def __init__(self, story: Story, room: int) -> None:
        self.story, self.focus = story, Focus(story)
        self.calls = Calls(story.report, story.finding.trace)
        self.lanes = Lanes(story, self.calls, self.focus)
        self.rows = Rows(story, self.lanes, self.calls, self.focus, room)
        self.boxes = sorted(self.rows.boxes, key=lambda box: (box.row, box.lane))
        self.numbers = {box: number for number, box in enumerate(self.boxes)}
        self.lines = {box: _fold_lines(box) for box in self.boxes if box.fold}
        self._cuts = sorted({0, self.rows.count}.union(*((rows.start, rows.stop) for rows in self.rows.insides)))
        self._tops = self._place_rows()
        self.width, self.height = self.LANE * len(self.lanes.all) + 2 * self.MARGIN, self._tops[-1] + 6
        self.strips = [self._strip(range(*ends)) for ends in zip(self._cuts, self._cuts[1:])]
        self.cause = self._cause()
        self.opening = self.cause or self._first_located()

    def _place_rows(self) -> list[int]:
        heights = [self.BOX_HEIGHT] * self.rows.count
        for box in self.lines:
            heights[box.row] = max(heights[box.row], self.box_height(box))
        tops = [22]
        for row, height in enumerate(heights, 1):
            tops.append(tops[-1] + height + self.GAP + 8 * (row in self._cuts))
        return tops

    def _strip(self, rows: range) -> Strip:
        top = self.y(rows.start) - self.GAP if rows.start else 0
        bands = ([box for box in band if box.row in rows] for band in self.rows.bands)
        arrows = [arrow for arrow in self.rows.arrows if arrow.start.row < rows.stop and arrow.end.row >= rows.start]
        return Strip(rows, top, self.y(rows.stop) - self.GAP - top, rows in self.rows.insides,
                     [box for box in self.boxes if box.row in rows], arrows, list(filter(None, bands)))

    def _first_located(self) -> Box | None:
        """That of the finding's first location that has one, or else the last."""
        located = {id(location): box for box in self.boxes for location in box.locations}
        boxes = [located[id(location)] for location in self.story.finding.locations if id(location) in located]
        return next(iter(boxes or [box for box in reversed(self.boxes) if not self.rows.is_inside(box)]), None)

    def _cause(self) -> Box | None:
        """That of the cause's event, or else the one in which the first odd rank fails, waits or ends."""
        if self.focus.event and (cause := self.rows.shown_by(self.focus.event)):
            return cause
        own = [box for box in self.boxes if self.is_odd(self.lane(box)) and not self.rows.is_inside(box)]
        return max(own, key=lambda box: (box.is_blocked, bool(box.locations), -box.lane, box.row)) if own else None

    def x(self, lane: int) -> int:
        """The middle of a lane."""
        return self.MARGIN + self.LANE * lane + self.LANE // 2

    def y(self, row: int) -> int:
        """The top of the boxes in a row."""
        return self._tops[row]

    def box_height(self, box: Box) -> int:
        return max(self.BOX_HEIGHT, self.LINE * len(self.lines.get(box, ())) + 8)

    def lane(self, box: Box) -> Lane:
        return self.lanes.all[box.lane]

    def is_odd(self, lane: Lane) -> bool:
        return lane.rank in self.focus.odd

    def number(self, event: int | None) -> int | None:
        """The number of the box that shows an event."""
        box = self.rows.shown_by(self.story.events[event]) if event in self.story.events else None
        return self.numbers[box] if box else None

    def opens(self, box: Box) -> int | None:
        """The first row inside a fold."""
        return box.row + 1 if box.fold and not self.rows.is_inside(box) else None

    def by_site(self) -> list[list[Box]]:
        """The boxes that show the same source and stack."""
        sites: dict[object, list[Box]] = defaultdict(list)
        for box in self.boxes:
            call = self.story.call_of(box.event) if box.event else None
            sites[self.calls.site(call) if call else box if box.locations else None].append(box)
        return list(sites.values())

    def spot(self, call: Event | Held) -> Frame | None:
        return self.story.spot(Event("call", stack=call.stack))

    def subtitle(self, box: Box) -> str:
        """For a call, as many whole arguments as fit beside its ordinal."""
        if not box.event or box.event.kind != "call":
            return box.subtitle
        telling = " ".join(telling_arguments(replace(box.event, arguments=self.lanes.arguments(box.event))))
        for long, short in _ABBREVIATIONS.items():
            telling = re.sub(long, short, telling)
        ordinal = self.calls.ordinal(box.event)
        width = _COLUMNS - len(f"#{ordinal}") if ordinal else _COLUMNS + 1
        return textwrap.shorten(telling, width, placeholder="") or words.shortened(telling, width)

    def choices(self, box: Box) -> list[int]:
        return [self.story.choice_numbers[event.id] for event in box.events
                if event.choice and self.rows.box_of.get(event.id) is box]

    def role(self, box: Box) -> str:
        """A rank that only waits for the odd ones is told from them."""
        if box is self.cause:
            return "failing"
        waits = box.is_blocked or (box.locations and self.story.finding.sides)
        if waits and self.focus.odd and not self.is_odd(self.lane(box)):
            return "waiting"
        return "failing" if box.locations or box.is_blocked else ""

    def style(self, box: Box) -> str:
        kind = box.event.kind if box.event else "call" if not box.fold else "fold" if self.opens(box) else "rest"
        marks = {"joined": any(note.kind == "collective" for note in box.notes), "chosen": self.choices(box),
                 self.role(box): self.role(box)}
        return " ".join([kind, *(name for name, applies in marks.items() if applies)])

    def arrow_path(self, arrow: Arrow) -> str:
        start, end = arrow.start, arrow.end
        side = 1 if end.lane >= start.lane else -1
        x, y = self.x(start.lane), self.y(start.row)
        tip = f"{self.x(end.lane) - side * 30} {self.y(end.row) - 2}"
        gap = self.y(end.row) - self.GAP
        passes_box = any(box.lane == start.lane and start.row < box.row < end.row for box in self.boxes)
        if not passes_box:
            return f"M{x + side * 30} {y + self.box_height(start)}V{gap}L{tip}"
        edge = x + side * self.BOX_WIDTH // 2
        return f"M{edge} {y + self.BOX_HEIGHT // 2}h{side * (3 + 3 * (start.row % 3))}V{gap + 2}L{tip}"

    def band_paths(self, band: list[Box]) -> tuple[str, str]:
        """The band's own path, and the thin links across lanes that are not members."""
        wide: list[str] = []
        links: list[str] = []
        previous = None
        for box in band:
            left, middle = self.x(box.lane) - self.BOX_WIDTH // 2, self.y(box.row) + self.BOX_HEIGHT // 2
            adjacent = previous is not None and previous.lane == box.lane - 1
            top, bottom = middle - self.BOX_HEIGHT // 2 - 6, middle + self.BOX_HEIGHT // 2 + 6
            wide.append(f"M{left - 6} {top}h{self.BOX_WIDTH + 12}V{bottom}H{left - 6}Z")
            if previous is not None:
                right, above = self.x(previous.lane) + self.BOX_WIDTH // 2 + 6, self.y(previous.row) - 6
                if adjacent:
                    wide.append(f"M{right} {above}L{left - 6} {top}V{bottom}L{right} {above + bottom - top}Z")
                else:
                    links.append(f"M{right} {above + 1}L{left - 6} {top + 1}")
            previous = box
        return "".join(wide), "".join(links)
