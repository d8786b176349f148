"""The state of the reference interpreter.

Guaranteed order is kept as knowledge. A fact is one bit, named after an instruction: that this receive was posted,
that this buffered send was received, that this window access is complete. Ranks pass on all that they know.
"""

from typing import NamedTuple

from scripts import DONE, EMPTY, NONE, RESULTS, SLOTS


class ProgramError(Exception):
    """The script breaks a rule on some schedule."""


class Outcome(NamedTuple):
    """What a request reports, and what its rank learns by that."""
    value: int = DONE
    known: int = 0
    source: int = NONE
    early: bool = False  # only if the library chooses not to block, which it need never do


class Request(NamedTuple):
    kind: str  # the send mode, or recv, collective, access; "local" once its rank knows that it is complete
    outcome: Outcome = None
    subject: object = None
    cancelling: bool = False


class State:
    """The lists have an immutable value for each rank."""

    __slots__ = ("script", "size", "pc", "seen", "source", "known", "output", "requests", "sends", "receives", "claims",
                 "buffered", "joins", "accesses", "results", "window", "has_ready_sends", "has_empty_sends")

    def __init__(self, script):
        self.script, self.size, self.window = script, len(script.ranks), {}
        self.has_ready_sends = any(instruction.kind == "ready" for instruction in script.instructions())
        self.has_empty_sends = any(instruction.value == EMPTY for instruction in script.instructions())
        self.pc, self.seen, self.source, self.known, self.buffered = ([0] * self.size for _ in range(5))
        self.sends, self.receives, self.joins, self.accesses = ([()] * self.size for _ in range(4))
        self.requests, self.claims = ([(None,) * SLOTS] * self.size for _ in range(2))
        self.results = [(0,) * RESULTS] * self.size
        self.output = [""] * self.size

    def copy(self):
        other = State.__new__(State)
        other.script, other.size, other.window = self.script, self.size, self.window.copy()
        other.has_ready_sends, other.has_empty_sends = self.has_ready_sends, self.has_empty_sends
        other.pc, other.seen, other.source, other.known = self.pc[:], self.seen[:], self.source[:], self.known[:]
        other.output, other.requests, other.sends = self.output[:], self.requests[:], self.sends[:]
        other.receives, other.claims, other.buffered = self.receives[:], self.claims[:], self.buffered[:]
        other.joins, other.accesses, other.results = self.joins[:], self.accesses[:], self.results[:]
        return other

    def key(self):
        return (*self.pc, *self.seen, *self.source, *self.known, *self.output, *self.requests, *self.sends,
                *self.receives, *self.claims, *self.buffered, *self.joins, *self.accesses, *self.results,
                frozenset(self.window.items()))

    def instruction(self, rank):
        code = self.script.ranks[rank]
        return code[self.pc[rank]] if self.pc[rank] < len(code) else None

    def fact(self, rank):
        return 1 << self.pc[rank] * self.size + rank

    def set_request(self, rank, slot, request):
        self.requests[rank] = replaced(self.requests[rank], slot, request)

    def finish_request(self, rank, slot, outcome):
        if slot != NONE:
            self.set_request(rank, slot, Request(self.requests[rank][slot].kind, outcome))


def replaced(items, index, item):
    return items[:index] + (item,) + items[index + 1:]


def without(items, index):
    return items[:index] + items[index + 1:]
