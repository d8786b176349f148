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


def slipped(builder, call):
    """Another function, root or count; or None, for no call at all."""
    others = [None, call._replace(kind="allreduce" if call.kind == "barrier" else "barrier", peer=0)]
    if call.kind in ROOTED and call.comm != INTER:
        others += [call._replace(peer=builder.pick(members(call.comm, builder.size)))]
    if call.kind in ("bcast", "scatter", "gather", "allgather", "alltoall", "allreduce") and call.comm != INTER:
        others += [call._replace(mask=15 - call.mask)]
    return builder.pick(others)


def add_collective(builder):
    call = pick_collective(builder)
    group = members(call.comm, builder.size)
    have_slots = all(builder.has_slot(rank) for rank in group)
    is_nonblocking = builder.chance(35) and have_slots
    slip = builder.pick(group) if builder.chance(5) else None
    for rank in group:
        own, nonblocking = call, is_nonblocking
        if rank == slip and have_slots and builder.chance(20):
            nonblocking = not is_nonblocking
        elif rank == slip and not (own := slipped(builder, call)):
            continue
        builder.add(rank, own._replace(slot=builder.request(rank) if nonblocking else NONE),
                    *[PRINT] * (not nonblocking and builder.chance(50)))
