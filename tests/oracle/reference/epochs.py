"""The calls that synchronise windows, by section 12.5 of the MPI standard. Scripts close each epoch that they open."""

from typing import NamedTuple

from reference import accesses, assertions, collectives
from reference.state import Fatal
from scripts import ANY, Instruction, bits


class Lock(NamedTuple):
    call: Instruction
    ended: int  # the fact
    held: bool = False
    known: int = 0


class Signal(NamedTuple):
    call: Instruction
    known: int
    fact: int = 0  # that the call was made


def grants(state):
    for number, window in enumerate(state.windows):
        locks = {key[1:]: lock for key, lock in window.items() if key[0] == "lock"}
        for (origin, target), lock in locks.items():
            rivals = (other for (_, other_target), other in locks.items() if other_target == target and other.held)
            if lock.held or any("exclusive" in (lock.call.kind, other.call.kind) for other in rivals):
                continue
            after, known = state.copy(), window.get(("released", target, "exclusive"), 0)
            if lock.call.kind == "exclusive":
                known |= window.get(("released", target, "shared"), 0)
            after.windows[number]["lock", origin, target] = lock._replace(held=True, known=known)
            yield after


def send_signal(window, rank, peer, signal):
    window[signal.call.name, rank, peer] = window.get((signal.call.name, rank, peer), ()) + (signal,)


def has_posted(window, target, origin):
    """For the epoch that the origin has open, or opens next."""
    return len(window.get(("post", target, origin), ())) > len(window.get(("complete", origin, target), ()))


def targets(state, call):
    return range(state.size) if call.peer == ANY else [call.peer]


def post(state, rank, call):
    window, fact = state.windows[call.window], state.fact(rank) if "nocheck" in call.asserts else 0
    window["exposure", rank] = (call, assertions.open_epoch(state, rank, call, rank))
    state.known[rank] |= fact
    for origin in bits(call.mask):
        started = window.get(("start", origin))
        if started and rank in bits(started.mask) and not has_posted(window, rank, origin):
            assertions.check_start(state, started, call, is_posted=False)
        send_signal(window, rank, origin, Signal(call, state.known[rank], fact))


def start(state, rank, call):
    window = state.windows[call.window]
    window["start", rank] = call
    for target in bits(call.mask):
        if has_posted(window, target, rank):
            posted = window["post", target, rank][-1]
            assertions.check_start(state, call, posted.call, is_posted=bool(state.known[rank] & posted.fact))


def lock(state, rank, call):
    for target in targets(state, call):
        state.windows[call.window]["lock", rank, target] = Lock(call, assertions.open_epoch(state, rank, call, target))


def fence(state, rank, call):
    facts = sum({access.fact for access in accesses.pending(state, rank, call.window)})
    if facts and "noprecede" in call.asserts:
        raise Fatal("mpi/rma-sync/false-assertion")
    assertions.check_fence(state, rank, call)
    collectives.join(state, rank, collectives.of_window(call), call, 0, state.known[rank] | facts)


def begin(state, rank, call):
    """Does what a call does on entry. Returns whether it then waits."""
    if call.name not in ("flush", "spin"):
        assertions.synchronise(state, rank, call)
    if entry := {"post": post, "start": start, "lock": lock, "fence": fence}.get(call.name):
        entry(state, rank, call)
    return call.name != "post"


# Each of the following returns the state after the call and whether it returns early, or None while it must wait.

def locks_of(state, rank, call):
    window = state.windows[call.window]
    return {target: window["lock", rank, target] for target in targets(state, call) if ("lock", rank, target) in window}


def end_lock(state, rank, call):
    locks = locks_of(state, rank, call)
    if rank in locks and not locks[rank].held:
        return None
    after = state.copy()
    if rank in locks:
        after.known[rank] |= locks[rank].known
    return after, not all(lock.held for lock in locks.values())


def end_local_flush(state, rank, flushed):
    outcomes = [accesses.local_outcome(access) for access in flushed]
    if not all(outcomes):
        return None
    after = state.copy()
    accesses.complete_at_origin(after, rank, flushed)
    return after, any(outcome.early for outcome in outcomes)


def end_flush(state, rank, call):
    locks = locks_of(state, rank, call)
    flushed = [access for access in accesses.pending(state, rank, call.window) if access.call.peer in locks]
    if call.kind == "local":
        return end_local_flush(state, rank, flushed)
    if not all(lock.held for lock in locks.values()) or not all(access.outcome for access in flushed):
        return None
    after = state.copy()
    known, window = accesses.retire(after, rank, flushed), after.windows[call.window]
    for lock in locks.values():
        known |= lock.known | (call.name == "unlock" and lock.ended)
    after.known[rank] |= known
    for target, lock in locks.items() if call.name == "unlock" else ():
        del window["lock", rank, target]
        key = ("released", target, lock.call.kind)
        window[key] = window.get(key, 0) | after.known[rank]
    return after, False


def all_posted(window, rank):
    return all(has_posted(window, target, rank) for target in bits(window["start", rank].mask))


def end_start(state, rank, call):
    return state.copy(), not all_posted(state.windows[call.window], rank)


def end_complete(state, rank, call):
    """Section 12.5.2: the accesses are complete at the origin now, but at each target only when it has waited."""
    pending = accesses.pending(state, rank, call.window)
    if not all_posted(state.windows[call.window], rank) or not all(access.outcome for access in pending):
        return None
    after = state.copy()
    window = after.windows[call.window]
    accesses.complete_at_origin(after, rank, pending)
    for target in bits(window.pop(("start", rank)).mask):
        known = accesses.retire(after, rank, [access for access in pending if access.call.peer == target])
        send_signal(window, rank, target, Signal(call, after.known[rank] | known))
    return after, False


def end_drain(state, rank, call):
    window = state.windows[call.window]
    posted, known = window["exposure", rank]
    if any(has_posted(window, rank, origin) for origin in bits(posted.mask)):
        return None
    after = state.copy()
    del after.windows[call.window]["exposure", rank]
    for origin in bits(posted.mask):
        known |= window["complete", origin, rank][-1].known
    after.known[rank] |= known
    after.seen[rank] = 1
    return after, False


def end_fence(state, rank, call):
    """Section 12.5.1: only a fence that ends an epoch has to wait for the others."""
    fences = collectives.joins_in(state, rank, collectives.of_window(call))
    joined = collectives.nth_joins(state, collectives.of_window(call), len(fences) - 1)
    if len(fences) == 1 or "nosucceed" in fences[-2].call.asserts or "noprecede" in call.asserts:
        return state.copy(), len(joined) < state.size
    closing = ("fence", len(fences) - 2)
    if len(joined) < state.size or any(access.epoch == closing and not access.outcome for origin in range(state.size)
                                       for access in accesses.pending(state, origin, call.window)):
        return None
    after = state.copy()
    known = accesses.retire(after, rank, accesses.pending(state, rank, call.window))
    for join in joined.values():
        known |= join.known
    after.known[rank] |= known
    return after, False


def end_spin(state, rank, call):
    """Section 12.7: in the unified model a rank may poll its window for another's update."""
    value, taught = state.windows[call.window].get(("cell", rank, call.cell), (0, 0))
    if not value:
        return None
    after = state.copy()
    after.known[rank] |= taught
    return after, False


ENDINGS = {"lock": end_lock, "flush": end_flush, "unlock": end_flush, "start": end_start, "complete": end_complete,
           "drain": end_drain, "fence": end_fence, "spin": end_spin}
