"""Collective communication, by chapters 6 and 8 of the MPI standard. Each rank gives one number, and reports a sum."""

from typing import NamedTuple

from reference_state import Outcome, ProgramError, Request
from scripts import NONE, members

ROOTED = ["bcast", "scatter", "scatterv", "gather", "gatherv", "reduce"]
UNROOTED = ["barrier", "allreduce", "allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw", "scan", "exscan",
            "reduce_scatter", "reduce_scatter_block"]
NEIGHBOURLY = ["neighbor_allgather", "neighbor_allgatherv", "neighbor_alltoall", "neighbor_alltoallv",
               "neighbor_alltoallw"]


class Join(NamedTuple):
    comm: object
    terms: tuple  # what all members must agree on
    value: int
    known: int


def joins_on(state, rank, comm):
    return [join for join in state.joins[rank] if join.comm == comm]


def nth_joins(state, comm, number):
    """By rank, for the members that have come this far."""
    histories = ((rank, joins_on(state, rank, comm)) for rank in members(comm, state.size))
    return {rank: history[number] for rank, history in histories if number < len(history)}


def join(state, rank, comm, terms, value, known):
    number = len(joins_on(state, rank, comm))
    if any(other.terms != terms for other in nth_joins(state, comm, number).values()):
        raise ProgramError("collectives differ")
    state.joins[rank] += (Join(comm, terms, value, known),)
    return number


def start(state, rank, instruction, slot):
    terms = (instruction.kind, instruction.peer, instruction.mask, instruction.slot == NONE)
    number = join(state, rank, instruction.comm, terms, state.seen[rank] % 10 + rank + 1, state.known[rank])
    state.set_request(rank, slot, Request("collective", subject=(instruction, number)))


def givers(instruction, rank, group):
    """The ranks whose data reaches this one."""
    kind, root, place = instruction.kind, instruction.peer, group.index(rank)
    if kind == "barrier":
        return group
    if kind in ("scatterv", "reduce_scatter") and not instruction.mask >> rank & 1:
        return []
    if kind in ("bcast", "scatter", "scatterv"):
        group = [root]
    elif kind in ("gather", "gatherv", "reduce") and rank != root:
        group = []
    elif kind in ("scan", "exscan"):
        group = group[:place + (kind == "scan")]
    elif kind in NEIGHBOURLY:
        group = [other for other in group if abs(other - rank) == 1]
    if kind in ("scatterv", "reduce_scatter"):
        return group
    return [other for other in group if instruction.mask >> other & 1]


def outcome(state, rank, instruction, number):
    """Section 6.1: a rank may leave once it has its data, but may also be held until all have come."""
    group, joined = members(instruction.comm, state.size), nth_joins(state, instruction.comm, number)
    total = known = 0
    for giver in givers(instruction, rank, group):
        if giver not in joined:
            return None
        total += joined[giver].value
        known |= joined[giver].known
    return Outcome(2 if instruction.kind == "barrier" else 2 + total % 90, known, early=len(joined) < len(group))


def all_joined(state):
    comms = {join.comm for joins in state.joins for join in joins}
    return all(len({len(joins_on(state, rank, comm)) for rank in members(comm, state.size)}) == 1 for comm in comms)
