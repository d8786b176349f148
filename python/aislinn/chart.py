"""The geometry of the sequence chart, in pixels. Arrows keep to the gaps between boxes, so that they cross none."""
from .rows import Arrow, Box, Rows
from .story import Story


class Chart:
    LANE, ROW = 188, 64
    BOX_WIDTH, BOX_HEIGHT = 164, 38
    MARGIN = 18

    def __init__(self, story: Story) -> None:
        self.story = story
        self.rows = Rows(story)
        self.width = self.LANE * len(self.rows.lanes) + 2 * self.MARGIN
        self.height = self.y(self.rows.count) + self.MARGIN
        self.boxes = sorted(self.rows.boxes, key=lambda box: (box.row, box.lane))
        self._numbers = {box: number for number, box in enumerate(self.boxes)}

    def x(self, lane: int) -> int:
        """The middle of a lane."""
        return self.MARGIN + self.LANE * lane + self.LANE // 2

    def y(self, row: int) -> int:
        """The top of the boxes in a row."""
        return self.MARGIN + self.ROW * row

    def number(self, event: int | None) -> int | None:
        """The number of the box that shows an event."""
        box = None if event is None else self.rows.box_of.get(event)
        return None if box is None else self._numbers[box]

    def first_selected(self) -> int:
        """The box of the finding's first location that has one."""
        return next((number for location in self.story.finding.locations for number, box in enumerate(self.boxes)
                     if location in box.locations), len(self.boxes) - 1)

    def choices(self, box: Box) -> list[int]:
        return [self.story.choice_numbers[event.id] for event in box.events
                if event.choice and self.rows.box_of.get(event.id) is box]

    def style(self, box: Box) -> str:
        kind = box.event.kind if box.event else "call"
        marks = {"joined": any(note.kind == "collective" for note in box.notes), "chosen": self.choices(box),
                 "failing": box.locations or box.is_blocked}
        return " ".join([kind, *(name for name, applies in marks.items() if applies)])

    def arrow_path(self, arrow: Arrow) -> str:
        start, end = arrow.start, arrow.end
        side = 1 if end.lane >= start.lane else -1
        x, y = self.x(start.lane), self.y(start.row)
        tip = f"{self.x(end.lane) - side * 30} {self.y(end.row) - 2}"
        gap = self.y(end.row) - (self.ROW - self.BOX_HEIGHT)
        passes_box = any(box.lane == start.lane and start.row < box.row < end.row for box in self.boxes)
        if not passes_box:
            return f"M{x + side * 30} {y + self.BOX_HEIGHT}V{gap}L{tip}"
        edge = x + side * self.BOX_WIDTH // 2
        return f"M{edge} {y + self.BOX_HEIGHT // 2}h{side * (4 + 3 * (start.row % 3))}V{gap + 2}L{tip}"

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
