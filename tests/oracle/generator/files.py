"""Scripts with a file: rounds of accesses, and between them all or some of sync, barrier, sync."""

from generator.builder import PRINT
from generator.collectives import add_collective
from generator.messages import add_completion, add_message
from scripts import FILE_CELLS, NONE, Instruction as Do

ALL_RANKS = 15
SEPARATIONS = ["sbs"] * 5 + ["sms", "sms", "scs", "sb", "bs", "b", "ss", "m", ""]


def add_access(builder, rank, shift, pending):
    """Within a round, each rank mostly keeps to a cell of its own."""
    strays = builder.chance(50 if builder.is_atomic else 15)
    cell = builder.number(FILE_CELLS) if strays else (rank + shift) % builder.size
    kind = builder.pick(["write", "read"] * 3 + ["write_shared", "read_shared"] * builder.uses_pointer * 2)
    slot = builder.request(rank) if kind in ("write", "read") and builder.chance(30) else NONE
    call = Do("file", kind, slot=slot, cell=cell, count=1 + builder.chance(15),
              value=builder.payload(rank) if kind.startswith("write") else 0)
    builder.add(rank, call, *[PRINT] * (slot == NONE and not call.value))
    pending[rank] |= slot != NONE and 1 << slot


def add_separation(builder, pending):
    for letter in builder.pick(SEPARATIONS):
        if letter in "mc":
            (add_message if letter == "m" else add_collective)(builder)
            continue
        for rank in range(builder.size):
            if pending[rank] and (letter == "s" or builder.chance(70)):
                builder.add(rank, Do("wait", "all", mask=pending[rank]), PRINT)
                pending[rank] = 0
            builder.add(rank, Do("collective", "file_sync" if letter == "s" else "barrier", mask=ALL_RANKS))


def add_file_rounds(builder, large):
    builder.is_atomic, builder.uses_pointer = builder.chance(35), builder.chance(30)
    pending = [0] * builder.size
    for turn in range(1 + builder.number(3) + large):
        if turn:
            add_separation(builder, pending)
        shift = builder.rank()
        for _ in range(1 + builder.number(3 + large)):
            add_access(builder, builder.rank(), shift, pending)
        if builder.chance(20):
            builder.pick([add_message, add_completion])(builder)
