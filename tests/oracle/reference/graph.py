"""The graph of all of a script's states, and what it means under each send protocol."""

from typing import NamedTuple

from reference import steps, threads
from reference.messages import EARLY_READY_SEND, UNAWAITED_READY_SEND
from reference.state import DEAD, State

WARNINGS = {"mpi/type-mismatch/byte", "mpi/rma-sync/between-fences", "mpi/startall-order", "mpi/io-race/tolerated",
            "mpi/data-race/sync", "mpi/thread-level/probe"}
DEADLOCK, LIVELOCK = "mpi/deadlock", "mpi/livelock"


class TooLarge(Exception):
    pass


class Verdict(NamedTuple):
    """Findings go by their keys."""
    errors: set  # on any schedule, which goes on after an error as far as it can
    warnings: set
    first: set  # the errors and warnings that some schedule reaches with no error before them
    outputs: list  # each rank's set of texts, on the schedules that end


class Edge(NamedTuple):
    to: int
    early: bool
    findings: tuple


def first_parts(start, rules):
    """An edge for each rank's part of the start, beside only those earlier ranks that have had no error."""
    for rank in range(start.size):
        after = start.copy()
        rules.run(after, rank)
        edge, after.findings = Edge(1, False, after.findings), ()
        start = start if is_faulty(edge) else after
        yield edge


def explore(script, limit):
    """Returns the states, and the edges of each. The edges of state 0 lead to the start."""
    start, rules = State(script), threads if script.has("spawn") else steps
    edges = [list(first_parts(start, rules))]
    for rank in range(start.size):
        rules.run(start, rank)
    edges[0].append(Edge(1, False, start.findings))
    start.findings = ()
    states, numbers = [None, start], {start.key(): 1}
    while len(edges) < len(states):
        own = []
        for after, early in rules.transitions(states[len(edges)]):
            number = numbers.setdefault(after.key(), len(states))
            if number == len(states):
                states.append(after)
            own.append(Edge(number, early, after.findings))
        edges.append(own)
        if len(states) > limit:
            raise TooLarge
    return states, edges


def closure(seeds, neighbours):
    reached, work = set(seeds), list(seeds)
    while work:
        for number in neighbours[work.pop()]:
            if number not in reached:
                reached.add(number)
                work.append(number)
    return reached


def is_faulty(edge):
    return not WARNINGS.issuperset(edge.findings)


def up_to_an_error(findings):
    for key in findings:
        yield key
        if key not in WARNINGS:
            return


class Graph:
    """The part that a protocol allows. `eager` never refuses to return early, and `rendezvous` always does."""

    def __init__(self, states, edges, protocol):
        self.states = states
        self.edges = [[edge for edge in own if not edge.early] for own in edges] if protocol == "rendezvous" else edges
        self.reached = closure([0], [[edge.to for edge in own] for own in self.edges])
        self.predecessors = [[] for _ in states]  # by transitions that can't be refused
        self.resting, self.failing = set(self.reached), set()
        for number in self.reached:
            for edge in self.edges[number]:
                if protocol == "eager" or not edge.early:
                    self.predecessors[edge.to].append(number)
                    self.resting.discard(number)
                    if edge.findings and is_faulty(edge):
                        self.failing.add(number)
        self.dead = {number for number in self.reached if number and DEAD in states[number].pc}

    def faultless(self):
        """The states that some schedule reaches without an error."""
        if any(map(is_faulty, self.edges[0])):
            return {0}
        return closure([0], [[edge.to for edge in own if not (edge.findings and is_faulty(edge))]
                             for own in self.edges])

    def verdict(self):
        found, first, faultless = set(), set(), self.faultless()
        outputs = [set() for _ in range(self.states[1].size)]
        for number in self.reached:
            for edge in self.edges[number]:
                if edge.findings:
                    found.update(edge.findings)
                    first.update(up_to_an_error(edge.findings) if number in faultless else ())
        for number in self.resting - self.dead:
            state = self.states[number]
            keys = {DEADLOCK} if any(map(state.instruction, range(state.size))) else set(steps.left_over(state))
            found |= keys
            first.update(keys if number in faultless else ())
            for texts, text in zip(outputs, state.output if DEADLOCK not in keys else ()):
                texts.add(text)
        if self.reached - closure(self.resting | self.dead, self.predecessors):
            found.add(LIVELOCK)
            if faultless - closure(self.resting | self.failing, self.predecessors) - {0}:
                first.add(LIVELOCK)
        found = {EARLY_READY_SEND if key == UNAWAITED_READY_SEND else key for key in found}
        return Verdict(found - WARNINGS, found & WARNINGS, first - {UNAWAITED_READY_SEND}, outputs)


def judge(script, protocols, limit=float("inf")):
    """The verdict under each protocol. Raises TooLarge past `limit` states."""
    states, edges = explore(script, limit)
    return {protocol: Graph(states, edges, protocol).verdict() for protocol in protocols}
