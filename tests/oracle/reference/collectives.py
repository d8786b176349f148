"""Collective communication, by chapters 6 and 8 of the MPI standard. Each rank gives one number, and reports a sum."""

from typing import NamedTuple

from reference.state import Outcome, Request
from scripts import INTER, NEIGHBOURLY, NONE, Instruction, members, peers

ON_FILE = ("file_sync", "file_close")


class Join(NamedTuple):
    context: tuple  # the communicator; then a window, or the number of a persistent collective, if it is about one
    call: Instruction
    value: int
    known: int


def joins_in(state, rank, context):
    return [join for join in state.joins[rank] if join.context == context]


def nth_joins(state, context, number):
    """By rank, for the members that have come this far."""
    histories = ((rank, joins_in(state, rank, context)) for rank in members(context[0], state.size))
    return {rank: history[number] for rank, history in histories if number < len(history)}


def givers(call, rank, size):
    """The ranks whose data reaches this one. Section 6.2.3: on an intercommunicator, only those of the other group."""
    kind, root, group = call.kind, call.peer, peers(call.comm, rank, size)
    if kind in ON_FILE:
        return []
    if kind == "comm_free" or call.persistent or (kind in ("scatterv", "reduce_scatter") and not call.mask >> rank & 1):
        return []
    if kind in ("barrier", "win_free"):
        return group
    if kind in ("bcast", "scatter", "scatterv"):
        group = [root] if call.comm != INTER or root in group else []
    elif kind in ("gather", "gatherv", "reduce") and rank != root:
        group = []
    elif kind in ("scan", "exscan"):
        group = group[:group.index(rank) + (kind == "scan")]
    elif kind in NEIGHBOURLY:
        group = [other for other in group if abs(other - rank) == 1]
    if kind in ("scatterv", "reduce_scatter"):
        return group
    return [other for other in group if call.mask >> other & 1]


def differences(size, rank, call, other_rank, other):
    """Section 6.1: all members call the same collective in the same form, and give as much as is taken."""
    if (call.name, call.kind) != (other.name, other.kind):
        yield "mpi/collective-mixing/type"
        return
    if (call.slot == NONE, call.persistent) != (other.slot == NONE, other.persistent):
        yield "mpi/collective-mixing/blocking-nonblocking"
    if call.name == "fence":
        if any((word in call.asserts) != (word in other.asserts) for word in ("noprecede", "nosucceed")):
            yield "mpi/collective-mismatch/argument"
    elif call.peer != other.peer:
        yield "mpi/collective-mismatch/root"
    elif any((giver in givers(call, taker, size)) != (giver in givers(other, taker, size))
             for giver, taker in ((rank, other_rank), (other_rank, rank))):
        yield "mpi/collective-mismatch/count"


def join(state, rank, context, call, value, known):
    number = len(joins_in(state, rank, context))
    for other_rank, other in nth_joins(state, context, number).items():
        if other.call != call:
            state.findings += tuple(differences(state.size, rank, call, other_rank, other.call))
    state.joins[rank] += (Join(context, call, value, known),)
    return number


def of_window(call):
    return (call.comm, "window", call.window)


def start(state, rank, call, slot, series=None):
    """Section 6.13: the starts of a persistent collective match only each other."""
    context = of_window(call) if call.kind == "win_free" else (call.comm, "file" if call.kind in ON_FILE else series)
    number = join(state, rank, context, call, state.seen[rank] % 10 + rank + 1, state.known[rank])
    state.set_request(rank, slot, Request("collective", subject=(context, number)))


def outcome(state, rank, context, number):
    """Section 6.1: a rank may leave once it has its data, but may also be held until all have come."""
    joined, total, known = nth_joins(state, context, number), 0, 0
    call = joined[rank].call
    for giver in givers(call, rank, state.size):
        if giver not in joined:
            return None
        total += joined[giver].value
        known |= joined[giver].known
    return Outcome(2 if call.kind == "barrier" else 2 + total % 90, known,
                   early=len(joined) < len(members(call.comm, state.size)))


def all_joined(state):
    contexts = {join.context for joins in state.joins for join in joins}
    return all(len({len(joins_in(state, rank, context)) for rank in members(context[0], state.size)}) == 1
               for context in contexts)
