"""Who waits for whom. The nodes stand in a ring of two columns, so that any number of them fit on a narrow screen, and
of many ranks, those that wait alike share a node."""
from collections import defaultdict
from dataclasses import dataclass

from . import words
from .focus import Focus
from .report import Wait
from .story import Story

_MOST_UNSHARED = 8
_MOST_NODES = 12
_MOST_NEIGHBOURS = 4

Actor = tuple[int, int]  # a rank and its thread


@dataclass(eq=False)
class Node:
    actors: list[Actor]
    wait: Wait | None  # the first one's
    is_odd: bool
    column: int = 0
    row: int = 0

    @property
    def name(self) -> str:
        ranks = [rank for rank, _ in self.actors]
        if self.wait and self.wait.thread is not None:
            return f"{words.ranks_within(ranks, 14)}.{self.wait.thread}"
        return words.ranks_within(ranks, 17)

    @property
    def doing(self) -> str:
        if not self.wait:
            return "finished"
        return self.wait.function or self.wait.text.removeprefix("waits ").partition(" that ")[0]


def _awaited(wait: Wait, threads: dict[int, list[Actor]]) -> list[Actor]:
    """Any thread of a rank could do what the rank is waited for."""
    others = [actor for rank in wait.on for actor in threads.get(rank) or [(rank, 0)]]
    return [*others, *((wait.rank, thread) for thread in wait.on_threads)]


class WaitGraph:
    WIDTH, NODE_WIDTH, NODE_HEIGHT, ROW = 336, 132, 40, 68

    def __init__(self, story: Story) -> None:
        self._story, self._focus = story, Focus(story)
        self._waits = {(wait.rank, wait.thread or 0): wait for wait in story.finding.waits}
        threads = defaultdict(list)
        for actor in self._waits:
            threads[actor[0]].append(actor)
        self._awaited = {actor: _awaited(wait, threads) for actor, wait in self._waits.items()}
        self.has_threads = any(wait.thread is not None for wait in self._waits.values())
        self.has_odd = bool(self._focus.odd)
        nodes = sorted(self._nodes(), key=lambda node: not node.is_odd)
        self.nodes = sorted(nodes[:_MOST_NODES], key=lambda node: node.actors[0])
        self.left_out = sorted({rank for node in nodes[_MOST_NODES:] for rank, _ in node.actors})
        rows = (len(self.nodes) + 1) // 2
        right = len(self.nodes) - rows
        cells = [(0, 0), *((1, row) for row in range(right)), *((0, row) for row in range(rows - 1, 0, -1))]
        for node, cell in zip(self.nodes, cells):  # clockwise
            node.column, node.row = cell
        self.height = self.ROW * (rows - 1) + self.NODE_HEIGHT + 4
        self.edges = self._edges()

    def _nodes(self) -> list[Node]:
        actors = sorted(set(self._waits).union(*self._awaited.values()))
        telling = self._focus.odd, self._focus.circle, self._focus.awaited()
        alone = set().union(*(ranks for ranks in telling if len(ranks) <= _MOST_NEIGHBOURS))
        nodes: dict[object, Node] = {}
        for rank, thread in actors:
            wait, is_odd = self._waits.get((rank, thread)), rank in self._focus.odd
            call = wait and self._story.events.get(wait.event)
            spot = call and self._story.spot(call)
            key = (rank if len(actors) <= _MOST_UNSHARED or rank in alone else None, thread, is_odd,
                   wait and wait.function, spot and (spot.file, spot.line))
            nodes.setdefault(key, Node([], wait, is_odd)).actors.append((rank, thread))
        return list(nodes.values())

    def _edges(self) -> list[tuple[str, bool]]:
        """Each with whether another would do as well."""
        node_of = {actor: node for node in self.nodes for actor in node.actors}
        edges: dict[tuple[Node, Node], bool] = {}
        for actor, others in self._awaited.items():
            wait = self._waits[actor]
            is_any = len(others) > 1 and (wait.any or len(wait.on) < len(others))
            edges |= {(node_of[actor], end): is_any for end in dict.fromkeys(map(node_of.get, others))
                      if end and actor in node_of}
        return [(self._path(start, end), is_any) for (start, end), is_any in edges.items()]

    def corner(self, node: Node) -> tuple[int, int]:
        return 2 + node.column * (self.WIDTH - self.NODE_WIDTH - 4), 2 + node.row * self.ROW

    def _path(self, start: Node, end: Node) -> str:
        """Between neighbours in a column an edge runs straight, and all others keep between the columns."""
        (x, y), (end_x, end_y) = self.corner(start), self.corner(end)
        down = 1 if end.row > start.row else -1
        if start.column == end.column and abs(start.row - end.row) == 1:
            return (f"M{x + self.NODE_WIDTH // 2 + 12 * down} {y + self.NODE_HEIGHT * (down > 0)}"
                    f"v{down * (self.ROW - self.NODE_HEIGHT - 2)}")
        inward = -1 if start.column else 1
        x, end_x = x + self.NODE_WIDTH * (1 - start.column), end_x + (self.NODE_WIDTH + 4) * (1 - end.column) - 2
        y, end_y = y + self.NODE_HEIGHT // 2 - 7 * inward, end_y + self.NODE_HEIGHT // 2 - 7 * inward
        if start.column != end.column:
            return f"M{x} {y}L{end_x} {end_y}"
        return f"M{x} {y}C{x + 44 * inward} {y} {x + 44 * inward} {end_y + 14 * inward} {end_x} {end_y + 14 * inward}"

    def sentences(self) -> list[tuple[str, str]]:
        """Who, and what they wait for; the odd ranks first."""
        alike: dict[tuple[int | None, str], list[int]] = defaultdict(list)
        for wait in sorted(self._waits.values(), key=lambda wait: wait.rank not in self._focus.odd):
            alike[wait.thread, wait.text or wait.function].append(wait.rank)
        return [(words.ranks(ranks) + ("" if thread is None else f", thread {thread}"), words.of_ranks(ranks, text))
                for (thread, text), ranks in alike.items()]
