"""What the page's smaller figures show: a block of memory, the sides of a mismatch, texts, and a profile."""
import difflib
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from .report import Finding, Output, Printed, Profile

_MOST_COMPARED_LINES = 200
_MOST_BARS = 32


@dataclass
class Block:
    """An access and the block that it concerns. Both are drawn to one scale, unless they are far apart."""
    size: int
    offset: int
    length: int

    WIDTH, MARGIN = 100, 0.5  # in percent

    def _extent(self) -> tuple[int, int, int]:
        reach = max(self.size, self.length, 1) * 2
        offset = min(max(self.offset, -self.length - reach), self.size + reach)
        return offset, min(0, offset), max(self.size, offset + self.length, 1)

    def _bar(self, start: int, length: int) -> tuple[float, float]:
        _, low, high = self._extent()
        scale = (self.WIDTH - 2 * self.MARGIN) / (high - low)
        return round(self.MARGIN + (start - low) * scale, 1), round(max(0.8, length * scale), 1)

    def block_bar(self) -> tuple[float, float]:
        return self._bar(0, self.size)

    def access_bar(self) -> tuple[float, float]:
        return self._bar(self._extent()[0], self.length)

    @property
    def position(self) -> str:
        if self.offset < 0:
            return f"begins {-self.offset:,} before the start"
        if self.offset > self.size:
            return f"begins {self.offset - self.size:,} past the end"
        if self.offset == self.size:
            return "just past the end"
        beyond = self.offset + self.length - self.size
        return f"at offset {self.offset:,}" + (f", ends {beyond:,} past the end" if beyond > 0 else "")


def block(finding: Finding) -> Block | None:
    numbers = {name: int(value) for name, value in finding.details.items() if re.fullmatch(r"-?[0-9]{1,20}", value)}
    if "address" in numbers and "block" in numbers:
        numbers.setdefault("offset", numbers["address"] - numbers["block"])
    if "block_size" not in numbers or "offset" not in numbers:
        return None
    return Block(abs(numbers["block_size"]), numbers["offset"], abs(numbers.get("size", 1)))


def columns(finding: Finding) -> tuple[list[str], dict[str, str]]:
    """Of a mismatch: the arguments that vary, first those that must not; and the values of those that all share."""
    passed = [{"function": side.function} | side.arguments for side in finding.sides]
    names = list(dict.fromkeys(name for own in passed for name in own))
    names.sort(key=lambda name: name not in finding.differing)
    shared = {name: passed[0][name] for name in names
              if name not in finding.differing and len({own.get(name) for own in passed}) == 1}
    return [name for name in names if name not in shared], shared


@dataclass
class Texts:
    """What some ranks print: one text, or two of those that they may."""
    ranks: list[int]
    stream: str
    samples: tuple[str, ...]


def alike(outputs: list[Output] | list[Printed], first: Collection[int] = ()) -> list[Texts]:
    """Each different output. Those that depend on the schedule come first, and those of some ranks."""
    groups = defaultdict(list)
    for output in outputs:
        texts = (output.text,) if isinstance(output, Printed) else tuple(output.samples[:2])
        groups[output.stream, texts].append(output.rank)
    found = [Texts(ranks, stream, texts) for (stream, texts), ranks in groups.items() if any(texts)]
    return sorted(found, key=lambda each: (len(each.samples) < 2, set(first).isdisjoint(each.ranks)))


def bars(profile: list[Profile], measure: str) -> list[tuple[list[int], int, int]]:
    """Ranks, with their least and most. Many ranks share bars: those that spend the same, or else much the same."""
    ranges = {row.rank: tuple(getattr(row, measure)) for row in profile}
    distinct = sorted(set(ranges.values()))
    number = {spent: index * _MOST_BARS // max(_MOST_BARS, len(distinct)) for index, spent in enumerate(distinct)}
    groups = defaultdict(list)
    for rank, spent in ranges.items():
        groups[rank if len(profile) <= _MOST_BARS else number[spent]].append(rank)
    return [(ranks, min(ranges[rank][0] for rank in ranks), max(ranges[rank][1] for rank in ranks))
            for ranks in groups.values()]


def compare(first: str, second: str) -> list[list[tuple[str, bool]]]:
    """The lines of two texts from shortly before their first difference, each with whether the other text lacks it."""
    texts = [first.split("\n"), second.split("\n")]
    same = next((number for number, (a, b) in enumerate(zip(*texts)) if a != b), min(map(len, texts)))
    start = max(0, same - 10)
    shown = [lines[start:start + _MOST_COMPARED_LINES] for lines in texts]
    blocks = difflib.SequenceMatcher(None, shown[0], shown[1]).get_matching_blocks()
    sides = []
    for side, lines in enumerate(shown):
        common = {match[side] + step for match in blocks for step in range(match.size)}
        marked = [(line, number not in common) for number, line in enumerate(lines)]
        sides.append([("…", False)] * (start > 0) + marked + [("…", False)] * (start + len(lines) < len(texts[side])))
    return sides
