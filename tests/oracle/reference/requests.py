"""Requests of every kind, and the calls that complete them, by section 3.7 of the MPI standard."""

from itertools import combinations

from reference import accesses, collectives, messages
from reference.state import Outcome, Request
from scripts import DONE, NONE, bits


def cancel(state, rank, instruction):
    request = state.requests[rank][instruction.slot]
    if request and not request.outcome:
        state.set_request(rank, instruction.slot, request._replace(cancelling=True))


def is_pending(request):
    return request and request.kind != "local"


def free(state, rank, instruction):
    if is_pending(state.requests[rank][instruction.slot]):
        state.freed[rank] |= messages.receipt_of(state, rank, instruction.slot)
    messages.detach_send(state, rank, instruction.slot)
    messages.detach_receive(state, rank, instruction.slot)
    state.set_request(rank, instruction.slot, None)


def reuse(state, rank, instruction):
    """Section 3.7.3: a freed send has its buffer until its rank knows that the message has arrived."""
    unacknowledged = state.freed[rank] & ~state.known[rank] & messages.receipt_of(state, rank, instruction.slot)
    if unacknowledged or is_pending(state.requests[rank][instruction.slot]):
        state.find("mem/write-to-pending-buffer")


def outcome_of(state, rank, request):
    """None while it can't be complete."""
    if request.outcome:
        return request.outcome
    if request.kind == "collective":
        return collectives.outcome(state, rank, *request.subject)
    if request.kind == "access":
        return accesses.request_outcome(state, rank, request.subject)
    return Outcome(early=True) if request.kind in ("standard", "ready") else None


def report(state, rank, slots, outcomes, keep):
    after, seen = state.copy(), 0
    for slot, outcome in outcomes:
        seen += outcome.value * 7 ** slots.index(slot)
        occupies = state.requests[rank][slot].occupies
        after.known[rank] |= outcome.known | (occupies[1] if occupies else 0)
        if outcome.source != NONE:
            after.source[rank] = outcome.source
        if outcome.early:
            messages.detach_send(after, rank, slot)
        after.set_request(rank, slot, Request("local", outcome._replace(early=False)) if keep else None)
    after.seen[rank] = seen or DONE
    return after, any(outcome.early for _, outcome in outcomes)


def waits(state, rank, kind, slots):
    """Section 3.7.5. Yields each state in which the call has said yes, and whether it is early."""
    active = [slot for slot in slots if state.requests[rank][slot]]
    ready = [(slot, outcome) for slot in active if (outcome := outcome_of(state, rank, state.requests[rank][slot]))]
    if kind in ("all", "status") or not active:
        sizes = [len(active)]
    else:
        sizes = [1] if kind == "any" else range(1, len(ready) + 1)
    for size in sizes:
        for outcomes in combinations(ready, size):
            yield report(state, rank, slots, outcomes, keep=kind == "status")


def may_say_no(state, rank, instruction):
    local = [request.kind == "local" for slot in bits(instruction.mask) if (request := state.requests[rank][slot])]
    return not all(local) if instruction.kind in ("all", "status") else bool(local) and not any(local)
