"""Scripts: small MPI programs as lists of instructions, which both perform.c and the reference interpreter run.

A rank has two registers. `seen` is a digest of what its last call reported, and 0 after a poll that said no. `source`
is the sender of the message that it last received or probed. Only `print` prints. Peers and roots are world ranks.

    send, recv        peer, tag, comm; `kind` is the send mode and `value` the payload; nonblocking if `slot` is set;
                      `count` integers, as the `type` unsigned or byte if that is set; with `exposed`,
                      the buffer is one's own `cell`
    sendrecv          sends to `peer`, and receives from `value2`
    probe             peer, tag, comm, poll; a matched probe if `slot` is set
    mrecv             receives the message claimed for `slot`, if there is one; nonblocking if `value` is 1
    wait              `kind` is all, any, some or status (MPI_Request_get_status); `mask` has the slots; poll
    cancel, free      slot
    reuse             stores to the buffer of the send in `slot`
    collective        `kind`, comm; `peer` is the root; `mask` has the ranks whose count is 1, not 0; slot
    launch            starts the requests in `mask`, each made by a send, recv or collective that is `persistent`
    ready, arrived    MPI_Pready and MPI_Parrived of partition `value`; the request in `slot` is of the kind partitioned
    fence             this and those below are about a `window`; the calls that open epochs have `asserts`
    lock, unlock      `peer`, or ANY for all; `kind` is shared or exclusive
    flush             `peer`, or ANY for all; `kind` is local, or empty
    post, start       `mask` is the group
    complete, drain   MPI_Win_complete; MPI_Win_wait, or with `poll` MPI_Win_test
    access            `kind` (put, get, or an operation), peer, slot; `count` cells from `cell` on, with `value` and
                      `value2`; fetches into `result` if that is set
    load, store       one's own `cell`
    spin              calls MPI_Win_sync, or by `kind` a probe or a flush, until one's own `cell` isn't 0
    file              `kind` is read or write, of `count` cells from `cell` on, with `value`; slot. Or it is read_shared
                      or write_shared. MPI_File_sync is the collective of the kind file_sync
    spawn             starts a thread `jump` instructions on, whose blocking calls have the slot HELPER
    end, join         the thread ends; the first waits for the other, and prints what that has printed
    acquire, release  the rank's mutex
    signal, await     `kind` is semaphore or flag, on which `await` spins
    ticket            sets `seen` to how many tickets the rank's threads have drawn, with this one
    shared            about the window that all ranks share. `kind` is load or store of a `cell`, with `value`; sync,
                      fence, lock or unlock; or on the atomic `cell`: get, set, add, spin until it isn't 0, or grab,
                      which spins until it has changed it from 0 to 1
    habit             by its `kind`, notes `seen` or not: keep, append to a list, or count up to MOST_COUNTED. Or it
                      sets `seen` to what they have left: recall, the first or the total of the list, or counted
    show              sets `seen` to a `result`
    if, unless        go `jump` instructions on if `seen` is, or is not, `value`
    work              changes the rank's memory the first few times, and nothing else
    goto, print, abort
"""

import ast
import functools
import struct
from pathlib import Path
from typing import NamedTuple

ANY, NOBODY, LAST_SOURCE = -1, -2, -3  # as a peer; ANY also as a tag
NONE = -1  # as a slot or result
SLOTS = 8  # the last two serve blocking calls
HELPER, MOST_COUNTED = 5, 3
LEVELS = ["multiple", "serialized", "funneled"]
CELLS, FILE_CELLS, RESULTS, PARTITIONS = 3, 4, 16, 2
# LINE has a Cartesian topology, OTHERS has all ranks but 0 in reverse, and INTER joins the even ranks with the odd.
WORLD, LINE, OTHERS, INTER = range(4)
EMPTY = -1  # as the value of a send: its count is 0
FORMER = 60  # a receive's buffer starts as this plus `seen` modulo 3
DONE, CANCELLED = 1, 99  # what a request reports if it has no value

ROOTED = ["bcast", "scatter", "scatterv", "gather", "gatherv", "reduce"]
BETWEEN_GROUPS = ["barrier", "allreduce", "allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw"]
UNROOTED = BETWEEN_GROUPS + ["scan", "exscan", "reduce_scatter", "reduce_scatter_block"]
NEIGHBOURLY = ["neighbor_allgather", "neighbor_allgatherv", "neighbor_alltoall", "neighbor_alltoallv",
               "neighbor_alltoallw"]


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
    count: int = 1
    window: int = 0
    persistent: int = 0
    exposed: int = 0
    type: str = ""
    asserts: str = ""  # such as "nostore+noput"

    def __str__(self):
        changed = (f"{field}={getattr(self, field)!r}" for field, default in self._field_defaults.items()
                   if getattr(self, field) != default)
        return " ".join([self.name, *changed])


class Script(NamedTuple):
    ranks: tuple  # of tuples of instructions
    room: int = 0  # for so many buffered sends on each rank
    shared: bool = False  # whether all instructions of a kind are one place in the code, as in a loop
    atomic: bool = False  # the mode of the file
    level: str = LEVELS[0]

    def __str__(self):
        lines = [f"room {self.room}"] * bool(self.room) + ["shared"] * self.shared + ["atomic"] * self.atomic
        lines += [f"level {self.level}"] * (self.level != LEVELS[0])
        for rank, code in enumerate(self.ranks):
            lines += [f"rank {rank}", *(f"    {instruction}" for instruction in code)]
        return "\n".join(lines) + "\n"

    def __repr__(self):
        return f"\n{self}"

    def instructions(self):
        return (instruction for code in self.ranks for instruction in code)

    def comms(self):
        return sorted({instruction.comm for instruction in self.instructions()} - {WORLD})

    def windows(self):
        return max((call.window + 1 for call in self.instructions() if call.name in WINDOW_NAMES or call.exposed),
                   default=0)

    def has_file(self):
        return any(call.name == "file" or call.kind == "file_sync" for call in self.instructions())

    def has(self, name):
        return any(call.name == name for call in self.instructions())

    def ending(self, rank):
        """What perform.c does after a rank's last instruction."""
        yield from [Instruction("collective", "file_close")] * self.has_file()
        yield from (Instruction("collective", "win_free", window=window) for window in range(self.windows()))
        yield from [Instruction("collective", "win_free", window=NONE)] * self.has("shared")
        yield from (Instruction("collective", "comm_free", comm=comm) for comm in self.comms()
                    if rank in members(comm, len(self.ranks)))
        yield from [Instruction("detach")] * bool(self.room) + [Instruction("finalize")]

    def encode(self):
        """The bytes that perform.c reads."""
        comms = sum(1 << comm for comm in self.comms())
        lengths = [len(code) for code in self.ranks] + [0] * (4 - len(self.ranks))
        head = (self.room, self.shared, comms, self.windows(), self.has_file(), self.atomic, self.has("shared"),
                LEVELS.index(self.level), *lengths)
        return struct.pack("12i", *head) + b"".join(
            struct.pack("12s24s12s36s15i", *map(str.encode, (name, kind, datatype, asserts)), *numbers)
            for name, kind, *numbers, datatype, asserts in self.instructions())


WINDOW_NAMES = {"fence", "lock", "unlock", "flush", "post", "start", "complete", "drain", "access", "load", "store",
                "spin"}


def parse(text):
    room, modes, ranks, level = 0, set(), [], LEVELS[0]
    for name, *words in (line.split() for line in text.splitlines() if line.strip() and not line.startswith("#")):
        if name == "room":
            room = int(words[0])
        elif name == "level":
            level = words[0]
        elif name in ("shared", "atomic") and not ranks:
            modes.add(name)
        elif name == "rank":
            ranks.append([])
        else:
            fields = (word.split("=") for word in words)
            ranks[-1].append(Instruction(name, **{field: ast.literal_eval(value) for field, value in fields}))
    return Script(tuple(map(tuple, ranks)), room, "shared" in modes, "atomic" in modes, level)


def known_scripts():
    """Those that random ones rarely stand in for, by name."""
    return {path.stem: parse(path.read_text()) for path in sorted((Path(__file__).parent / "known").glob("*.txt"))}


def members(comm, size):
    return list(range(size - 1, 0, -1) if comm == OTHERS else range(size))


def peers(comm, rank, size):
    """The ranks that this one can name."""
    return [other for other in members(comm, size) if comm != INTER or (other - rank) % 2]


@functools.cache
def bits(mask):
    return tuple(bit for bit in range(SLOTS) if mask >> bit & 1)
