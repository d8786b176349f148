"""Episodes of one collective."""

from generator.builder import PRINT
from scripts import BETWEEN_GROUPS, INTER, LINE, NEIGHBOURLY, NONE, ROOTED, UNROOTED, WORLD, Instruction as Do, members

PER_RANK_COUNTS = ("v", "w", "reduce_scatter")  # how the names of such collectives end


def pick_collective(builder):
    comm = builder.pick([builder.comm, builder.comm, WORLD])
    unrooted = BETWEEN_GROUPS + ["barrier"] * 4 if comm == INTER else UNROOTED
    kind = builder.pick(ROOTED * 2 + unrooted + NEIGHBOURLY * 3 * (comm == LINE))
    mask = builder.number(16) if kind.endswith(PER_RANK_COUNTS) else 0 if builder.chance(8) else 15
    root = builder.pick(members(comm, builder.size)) if kind in ROOTED else 0
    return Do("collective", kind, root, comm=comm, mask=mask)


def add_collective(builder):
    """Now and then one rank calls another, or none."""
    call = pick_collective(builder)
    group = members(call.comm, builder.size)
    nonblocking = builder.chance(35) and all(builder.has_slot(rank) for rank in group)
    slip = builder.pick(group) if builder.chance(3) else None
    other = call._replace(kind="allreduce" if call.kind == "barrier" else "barrier", peer=0)
    for rank in group:
        if rank == slip and builder.chance(50):
            continue
        own = other if rank == slip else call
        builder.add(rank, own._replace(slot=builder.request(rank) if nonblocking else NONE),
                    *[PRINT] * (not nonblocking and builder.chance(50)))
