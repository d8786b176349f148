"""Which calls of a trace are the same call of the program: in other rounds of a loop, and on other ranks."""
from collections import Counter

from .report import Event, Held, Location, Report

Site = int  # stands for a function and the places of its stack, which the copies in an unrolled loop share


class Calls:
    def __init__(self, report: Report, trace: list[Event]) -> None:
        self._report = report
        self._by_stack: dict[tuple[str | None, int | None], Site] = {}
        self._by_places: dict[object, Site] = {}
        self.totals: Counter[tuple[int | None, Site]] = Counter()  # by rank, with the calls in gaps
        self.repeated: set[Site] = set()
        self._turns: dict[int | None, tuple[Site, int]] = {}
        self._calls: dict[tuple[int | None, Site, int], Event] = {}
        for event in trace:
            for held in event.holds or ():
                self.totals.update({(rank, self.site(held)): held.count for rank in held.ranks})
            if event.kind == "call":
                site = self.site(event)
                turn = self.totals[event.rank, site] = self.totals[event.rank, site] + 1
                self._turns[event.id] = site, turn
                self._calls[event.rank, site, turn] = event
                if (event.ordinal or 0) > 1:
                    self.repeated.add(site)

    def site(self, call: Event | Held | Location) -> Site:
        key = call.function, call.stack
        if key not in self._by_stack:
            frames = self._report.frames(call.stack)
            places = tuple((frame.file, frame.line, frame.column, frame.function, frame.module) for frame in frames)
            has_lines = any(frame.user and frame.line for frame in frames)
            self._by_stack[key] = self._by_places.setdefault((call.function, places) if has_lines else key,
                                                             len(self._by_places))
        return self._by_stack[key]

    def counterpart(self, call: int | None, rank: int) -> Event | None:
        """That rank's call from the same site, after as many others from there."""
        turn = self._turns.get(call)
        return turn and self._calls.get((rank, *turn))

    def ordinal(self, call: Event | None) -> int | None:
        """Only for a call in a loop."""
        return call.ordinal if call and call.ordinal and self.site(call) in self.repeated else None
