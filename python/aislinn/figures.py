"""The geometry of the page's smaller figures: the wait-for graph, a block of memory, and two texts side by side."""
import difflib
import math
import re
from dataclasses import dataclass

from .report import Finding, Wait

_MOST_NODES = 24
_MOST_COMPARED_LINES = 200


@dataclass
class Node:
    name: str
    x: float
    y: float
    angle: float
    wait: Wait | None


Actor = tuple[int, int]  # a rank and its thread


def _awaited(wait: Wait, waiting: dict[Actor, Wait]) -> list[Actor]:
    """Any thread of a rank could do what the rank is waited for."""
    if wait.thread is None and all(waiting.get((rank, 0), wait).thread is None for rank in wait.on):
        return [(rank, 0) for rank in wait.on]
    others = [actor for rank in wait.on for actor in [each for each in waiting if each[0] == rank] or [(rank, 0)]]
    return [*others, *((wait.rank, thread) for thread in wait.on_threads)]


class WaitGraph:
    """The ranks or threads that wait or are waited for, on a circle, with an arrow to each that could let it go on."""
    NODE_RADIUS = 19

    def __init__(self, waits: list[Wait]) -> None:
        by_actor = {(wait.rank, wait.thread or 0): wait for wait in waits}
        self.has_threads = any(wait.thread is not None for wait in waits)
        awaited = {actor: _awaited(wait, by_actor) for actor, wait in by_actor.items()}
        reached = list(dict.fromkeys(each for actor, others in awaited.items() for each in (actor, *others)))
        actors = sorted(reached[:_MOST_NODES])
        self.left_out = len(reached) - len(actors)
        radius = max(76, 13 * len(actors))
        self.nodes = {}
        for number, actor in enumerate(actors):
            angle = math.pi * (2 * number / len(actors) - (1 if len(actors) == 2 else 0.5))
            wait = by_actor.get(actor)
            name = f"{actor[0]}.{actor[1]}" if wait and wait.thread is not None else str(actor[0])
            self.nodes[actor] = Node(name, radius * math.cos(angle), radius * math.sin(angle), angle, wait)
        top = min(node.y for node in self.nodes.values()) - 64
        self.width, self.height = 2 * radius + 300, round(max(node.y for node in self.nodes.values()) + 56 - top)
        self.view = f"{-self.width // 2} {top:.0f} {self.width} {self.height}"
        self.edges = [(self._path(node, self.nodes[other]),
                       len(awaited[actor]) > 1 and (node.wait.any or len(node.wait.on) < len(awaited[actor])))
                      for actor, node in self.nodes.items() if node.wait
                      for other in awaited[actor] if other in self.nodes]

    def label(self, node: Node) -> tuple[int, int, str]:
        """The position and the text-anchor of a node's caption, which lies outside the circle."""
        across, down = math.cos(node.angle), math.sin(node.angle)
        anchor = "middle" if abs(across) < 0.2 else "start" if across > 0 else "end"
        return round(node.x + 27 * across), round(node.y + 31 * down + 4), anchor

    def _rim(self, node: Node, angle: float) -> str:
        return f"{node.x + 21 * math.cos(angle):.1f} {node.y + 21 * math.sin(angle):.1f}"

    def _path(self, start: Node, end: Node) -> str:
        if start is end:
            inward = start.angle + math.pi
            return f"M{self._rim(start, inward - 0.5)}A14 14 0 1 1 {self._rim(start, inward + 0.5)}"
        across, down = end.x - start.x, end.y - start.y
        angle = math.atan2(down, across)
        bend = f"{start.x + across / 2 + down * 0.16:.1f} {start.y + down / 2 - across * 0.16:.1f}"
        return f"M{self._rim(start, angle - 0.35)}Q{bend} {self._rim(end, angle + math.pi + 0.35)}"


@dataclass
class Block:
    """An access and the block that it concerns. Both are drawn to one scale, unless they are far apart."""
    size: int
    offset: int
    length: int

    WIDTH, MARGIN = 520, 20

    def _extent(self) -> tuple[int, int, int]:
        reach = max(self.size, self.length, 1) * 2
        offset = min(max(self.offset, -self.length - reach), self.size + reach)
        return offset, min(0, offset), max(self.size, offset + self.length, 1)

    def _bar(self, start: int, length: int) -> tuple[float, float]:
        _, low, high = self._extent()
        scale = (self.WIDTH - 2 * self.MARGIN) / (high - low)
        return round(self.MARGIN + (start - low) * scale, 1), round(max(4, length * scale), 1)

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
