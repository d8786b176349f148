"""Scripts: small MPI programs as lists of instructions, which both perform.c and the reference interpreter run.

A rank has two registers. `seen` is a digest of what its last call reported, and 0 after a poll that said no. `source`
is the sender of the message that it last received or probed. Only `print` prints. Peers and roots are world ranks.

    send, recv        peer, tag, comm; `kind` is the send mode and `value` the payload; nonblocking if `slot` is set
    sendrecv          sends to `peer`, and receives from `value2`
    probe             peer, tag, comm, poll; a matched probe if `slot` is set
    mrecv             receives the message claimed for `slot`, if there is one; nonblocking if `value` is 1
    wait              `kind` is all, any, some or status (MPI_Request_get_status); `mask` has the slots; poll
    cancel, free      slot
    collective        `kind`, comm; `peer` is the root; `mask` has the ranks whose count is 1, not 0; slot
    fence             `kind` is an assertion, if any
    lock, unlock      `peer`, or ANY for all; `kind` is shared or exclusive
    flush             `peer`, or ANY for all; `kind` is local, or empty
    post, start       `mask` is the group
    complete, drain   MPI_Win_complete; MPI_Win_wait, or with `poll` MPI_Win_test
    access            `kind` (put, get, or an operation), peer, cell, value; fetches into `result` if that is set; slot
    load, store       one's own `cell`
    spin              calls MPI_Win_sync until one's own `cell` isn't 0
    show              sets `seen` to a `result`
    if, unless        go `jump` instructions on if `seen` is, or is not, `value`
    goto, print, abort
"""

import ast
import struct
from typing import NamedTuple

ANY, NOBODY, LAST_SOURCE = -1, -2, -3  # as a peer; ANY also as a tag
NONE = -1  # as a slot or result
SLOTS = 8  # the last two serve blocking calls
CELLS, RESULTS = 3, 8
WORLD, LINE, OTHERS = range(3)  # LINE has a Cartesian topology; OTHERS has all ranks but 0, in reverse
EMPTY = -1  # as the value of a send: its count is 0
FORMER = 60  # a receive's buffer starts as this plus `seen` modulo 3
DONE, CANCELLED = 1, 99  # what a request reports if it has no value


class Instruction(NamedTuple):
    name: str
    kind: str = ""
    peer: int = 0
    tag: int = 0
    comm: int = WORLD
    slot: int = NONE
    value: int = 0
    value2: int = 0
    mask: int = 0
    poll: int = 0
    cell: int = 0
    result: int = NONE
    jump: int = 0

    def __str__(self):
        changed = (f"{field}={getattr(self, field)!r}" for field, default in self._field_defaults.items()
                   if getattr(self, field) != default)
        return " ".join([self.name, *changed])


class Script(NamedTuple):
    ranks: tuple  # of tuples of instructions
    room: int = 0  # for so many buffered sends on each rank
    shared: bool = False  # whether all instructions of a kind are one place in the code, as in a loop

    def __str__(self):
        lines = [f"room {self.room}"] * bool(self.room) + ["shared"] * self.shared
        for rank, code in enumerate(self.ranks):
            lines += [f"rank {rank}", *(f"    {instruction}" for instruction in code)]
        return "\n".join(lines) + "\n"

    def __repr__(self):
        return f"\n{self}"

    def instructions(self):
        return (instruction for code in self.ranks for instruction in code)

    def encode(self):
        """The bytes that perform.c reads."""
        comms = sum({1 << instruction.comm for instruction in self.instructions()})
        window = any(instruction.name in WINDOW_NAMES for instruction in self.instructions())
        lengths = [len(code) for code in self.ranks] + [0] * (4 - len(self.ranks))
        return struct.pack("8i", self.room, self.shared, comms, window, *lengths) + b"".join(
            struct.pack("12s24s11i", name.encode(), kind.encode(), *numbers)
            for name, kind, *numbers in self.instructions())


WINDOW_NAMES = {"fence", "lock", "unlock", "flush", "post", "start", "complete", "drain", "access", "load", "store",
                "spin"}


def parse(text):
    room, shared, ranks = 0, False, []
    for name, *words in (line.split() for line in text.splitlines() if line.strip() and not line.startswith("#")):
        if name == "room":
            room = int(words[0])
        elif name == "shared":
            shared = True
        elif name == "rank":
            ranks.append([])
        else:
            fields = (word.split("=") for word in words)
            ranks[-1].append(Instruction(name, **{field: ast.literal_eval(value) for field, value in fields}))
    return Script(tuple(map(tuple, ranks)), room, shared)


def members(comm, size):
    return list(range(size - 1, 0, -1) if comm == OTHERS else range(size))


def bits(mask):
    return [bit for bit in range(SLOTS) if mask >> bit & 1]
