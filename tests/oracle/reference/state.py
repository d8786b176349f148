"""The state of the reference interpreter.

Guaranteed order is kept as knowledge. A fact is one bit, named after an instruction: that this receive was posted,
that this buffered send was received, that this window access is complete. Ranks pass on all that they know.
"""

from typing import NamedTuple

from scripts import DONE, EMPTY, NONE, RESULTS, SLOTS

DEAD = -1  # as a rank's place in its code


class Fatal(Exception):
    """The key of an error after which the rank can't go on."""


class Outcome(NamedTuple):
    """What a request reports, and what its rank learns by that."""
    value: int = DONE
    known: int = 0
    source: int = NONE
    early: bool = False  # only if the library chooses not to block, which it need never do


class Request(NamedTuple):
    kind: str  # the send mode, or recv, collective, access, file; "local" once its rank knows that it is complete
    outcome: Outcome = None
    subject: object = None
    cancelling: bool = False
    occupies: tuple = ()  # if its buffer is in a window: the call, and the fact that it is complete


class Program:
    """What all states of a script have in common."""

    def __init__(self, script):
        instructions = list(script.instructions())
        self.room, self.windows = script.room, script.windows()
        self.has_file, self.is_atomic, self.level = script.has_file(), script.atomic, script.level
        self.ends = [len(code) for code in script.ranks]
        self.code = [(*code, *script.ending(rank), None) for rank, code in enumerate(script.ranks)]
        self.persistent = [[call for call in code if call.persistent] for code in script.ranks]
        self.has_ready_sends = any(instruction.kind == "ready" for instruction in instructions)
        self.has_empty_sends = any(instruction.value == EMPTY for instruction in instructions)
        self.reuses = any(instruction.name == "reuse" for instruction in instructions)
        self.frees_receives = any(call.name == "free" and (made.name, made.slot) == ("recv", call.slot)
                                  for code in script.ranks for call in code for made in code)
        self.facts = {}
        self.sendings = {}  # by the receipt of a message: the fact that it was sent

    def fact(self, *name):
        return self.facts.setdefault(name, 1 << len(self.facts))


class State:
    """The lists have an immutable value for each rank. `findings` are those of the transition that led here."""

    __slots__ = ("program", "size", "findings", "pc", "seen", "source", "known", "output", "requests", "sends",
                 "receives", "claims", "buffered", "freed", "joins", "accesses", "results", "windows", "file",
                 "threads", "memory")

    def __init__(self, script):
        self.program, self.size, self.findings = Program(script), len(script.ranks), ()
        self.pc, self.seen, self.source, self.known, self.buffered, self.freed = ([0] * self.size for _ in range(6))
        self.sends, self.receives, self.joins, self.accesses = ([()] * self.size for _ in range(4))
        self.requests, self.claims = ([(None,) * SLOTS] * self.size for _ in range(2))
        self.results = [(0,) * RESULTS] * self.size
        self.output = [""] * self.size
        self.windows = [{} for _ in range(self.program.windows)]
        self.file, self.memory = {}, {}
        self.threads = [()] * self.size

    def copy(self):
        other = State.__new__(State)
        other.program, other.size, other.findings = self.program, self.size, ()
        other.pc, other.seen, other.source, other.known = self.pc[:], self.seen[:], self.source[:], self.known[:]
        other.output, other.requests, other.sends = self.output[:], self.requests[:], self.sends[:]
        other.receives, other.claims, other.buffered = self.receives[:], self.claims[:], self.buffered[:]
        other.joins, other.accesses, other.results = self.joins[:], self.accesses[:], self.results[:]
        other.freed, other.windows, other.file = self.freed[:], list(map(dict.copy, self.windows)), self.file.copy()
        other.threads, other.memory = self.threads[:], self.memory.copy()
        return other

    def key(self):
        return (*self.pc, *self.seen, *self.source, *self.known, *self.output, *self.requests, *self.sends,
                *self.receives, *self.claims, *self.buffered, *self.joins, *self.accesses, *self.results,
                *self.freed, *map(frozenset, map(dict.items, self.windows)), frozenset(self.file.items()),
                *self.threads, frozenset(self.memory.items()))

    def instruction(self, rank):
        """None once the rank has ended or died."""
        return self.program.code[rank][self.pc[rank]]

    def fact(self, rank, slot=NONE):
        return self.program.fact(rank, self.pc[rank], slot)

    def find(self, key):
        self.findings += (key,)

    def set_request(self, rank, slot, request):
        self.requests[rank] = replaced(self.requests[rank], slot, request)

    def finish_request(self, rank, slot, outcome):
        if slot != NONE:
            self.set_request(rank, slot, self.requests[rank][slot]._replace(outcome=outcome, cancelling=False))


def replaced(items, index, item):
    return items[:index] + (item,) + items[index + 1:]


def without(items, index):
    return items[:index] + items[index + 1:]
