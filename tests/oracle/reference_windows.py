"""One-sided communication on one window, by chapter 12 of the MPI standard. Scripts keep the rules for epochs.

An access takes effect at any time between the opening of its epoch at the target and the call that completes it.
`state.window` maps:
    ("cell", rank, cell)              to its value, and what an atomic read of it teaches
    ("history", rank, cell)           to the accesses that have taken effect there
    ("lock", origin, target)          to a Lock
    ("released", target, exclusive)   to what the former holders of such locks knew
    ("post" | "complete", from, to)   to what the caller knew at each such call
    ("start" | "exposure", rank)      to the group of the open epoch
"""

from typing import NamedTuple

import reference_collectives as collectives
from reference_state import Outcome, ProgramError, Request, replaced
from scripts import ANY, NONE, Instruction, bits

FENCES = "window"  # as a communicator
WRITES = {"put", "store", "sum", "max", "replace", "swap"}
ATOMIC = {"sum", "max", "replace", "swap", "no_op"}


class Access(NamedTuple):
    instruction: Instruction
    fact: int
    known: int
    epoch: tuple  # ("lock",), ("post", number) or ("fence", number)
    outcome: Outcome = None  # once it has taken effect


class Lock(NamedTuple):
    exclusive: bool
    held: bool = False
    known: int = 0


def conflict(kind, origin, other_kind, other_origin):
    """Sections 12.7.1 and 12.7.2: atomic accesses go together if alike, and those of one origin are ordered.

    The hint accumulate_ops speaks only of calls that take an operation, so a compare-and-swap goes with any.
    """
    if kind in ATOMIC and other_kind in ATOMIC:
        return origin != other_origin and kind != other_kind and not {"no_op", "swap"} & {kind, other_kind}
    return kind in WRITES or other_kind in WRITES


def touch(state, origin, target, instruction, kind, fact, known):
    """Applies an access to a cell. Returns the old value, and what reading it teaches."""
    place = (target, instruction.cell)
    old, taught = state.window.get(("cell", *place), (0, 0))
    learnt = taught if kind in ATOMIC and (kind != "replace" or instruction.result != NONE) else 0
    history = state.window.get(("history", *place), frozenset())
    for other_kind, other_origin, other_fact in history:
        if conflict(kind, origin, other_kind, other_origin) and not known & other_fact:
            raise ProgramError("a race on the window")
    state.window[("history", *place)] = history | {(kind, origin, fact)}
    if kind in WRITES and (kind != "swap" or old == instruction.value2):
        new = {"sum": old + instruction.value, "max": max(old, instruction.value)}.get(kind, instruction.value)
        state.window[("cell", *place)] = (new, known | learnt | fact if kind in ATOMIC else 0)
    return old, learnt


def opening(state, origin, access):
    """What the opening of the access's epoch at its target teaches, or None if it isn't open yet."""
    target = access.instruction.peer
    if access.epoch[0] == "lock":
        lock = state.window["lock", origin, target]
        return lock.known if lock.held else None
    if access.epoch[0] == "post":
        calls = state.window.get(("post", target, origin), ())
    else:
        calls = [join.known for join in collectives.joins_on(state, target, FENCES)]
    return calls[access.epoch[1]] if access.epoch[1] < len(calls) else None


def must_follow(access, earlier):
    first, second = earlier.instruction, access.instruction
    return (not earlier.outcome and first.kind in ATOMIC and second.kind in ATOMIC
            and (first.peer, first.cell) == (second.peer, second.cell))


def effects(state):
    for origin, accesses in enumerate(state.accesses):
        for index, access in enumerate(accesses):
            opened = None if access.outcome else opening(state, origin, access)
            if opened is None or any(must_follow(access, earlier) for earlier in accesses[:index]):
                continue
            after, instruction = state.copy(), access.instruction
            known = access.known | opened
            old, learnt = touch(after, origin, instruction.peer, instruction, instruction.kind, access.fact, known)
            outcome = Outcome(old, known | learnt) if instruction.result != NONE else Outcome(0, known)
            after.accesses[origin] = replaced(accesses, index, access._replace(outcome=outcome))
            yield after


def grants(state):
    locks = {key[1:]: lock for key, lock in state.window.items() if key[0] == "lock"}
    for (origin, target), lock in locks.items():
        rivals = (other for (_, other_target), other in locks.items() if other_target == target and other.held)
        if lock.held or any(lock.exclusive or other.exclusive for other in rivals):
            continue
        after, known = state.copy(), state.window.get(("released", target, True), 0)
        if lock.exclusive:
            known |= state.window.get(("released", target, False), 0)
        after.window["lock", origin, target] = Lock(lock.exclusive, True, known)
        yield after


def signal(state, name, rank, peer, known):
    state.window[name, rank, peer] = state.window.get((name, rank, peer), ()) + (known,)


def signals(state, name, rank, peer):
    return len(state.window.get((name, rank, peer), ()))


def targets(state, instruction):
    return range(state.size) if instruction.peer == ANY else [instruction.peer]


def issue(state, rank, instruction):
    if ("lock", rank, instruction.peer) in state.window:
        epoch = ("lock",)
    elif ("start", rank) in state.window:
        epoch = ("post", signals(state, "complete", rank, instruction.peer))
    else:
        epoch = ("fence", len(collectives.joins_on(state, rank, FENCES)) - 1)
    state.accesses[rank] += (Access(instruction, state.fact(rank), state.known[rank], epoch),)
    if instruction.slot != NONE:
        state.set_request(rank, instruction.slot, Request("access", subject=state.fact(rank)))


def begin(state, rank, instruction):
    """Does what a call does on entry. Returns whether it then waits."""
    name = instruction.name
    if name == "access":
        issue(state, rank, instruction)
    elif name in ("load", "store"):
        old, _ = touch(state, rank, rank, instruction, name, state.fact(rank), state.known[rank])
        state.known[rank] |= state.fact(rank)
        if name == "load":
            state.seen[rank] = old
    elif name == "post":
        state.window["exposure", rank] = instruction.mask
        for origin in bits(instruction.mask):
            signal(state, "post", rank, origin, state.known[rank])
    elif name == "start":
        state.window["start", rank] = instruction.mask
    elif name == "lock":
        for target in targets(state, instruction):
            state.window["lock", rank, target] = Lock(instruction.kind == "exclusive")
    elif name == "fence":
        facts = sum({access.fact for access in state.accesses[rank]})
        collectives.join(state, rank, FENCES, (instruction.kind,), 0, state.known[rank] | facts)
    return name not in ("access", "load", "store", "post")


def local_outcome(access):
    """An access that fetches nothing may be complete at its origin before it takes effect."""
    if access.instruction.result == NONE:
        return Outcome(early=not access.outcome)
    return access.outcome and Outcome(known=access.outcome.known | (access.instruction.kind == "get" and access.fact))


def request_outcome(state, rank, fact):
    access = next((access for access in state.accesses[rank] if access.fact == fact), None)
    return local_outcome(access) if access else Outcome()


def complete_at_origin(state, rank, accesses):
    """Section 12.3.5: a later wait or test for one of their requests completes locally."""
    for access in accesses:
        if access.instruction.slot != NONE and state.requests[rank][access.instruction.slot]:
            state.set_request(rank, access.instruction.slot, Request("local", Outcome()))
        if access.instruction.result != NONE:
            state.results[rank] = replaced(state.results[rank], access.instruction.result, access.outcome.value)
            state.known[rank] |= local_outcome(access).known


def retire(state, rank, accesses):
    """Forgets accesses that have taken effect. Returns what is known by one who knows that they are complete."""
    complete_at_origin(state, rank, accesses)
    state.accesses[rank] = tuple(access for access in state.accesses[rank] if access not in accesses)
    known = 0
    for access in accesses:
        known |= access.fact | access.outcome.known
    return known


# Each of the following returns the state after the call and whether it returns early, or None while it must wait.

def end_lock(state, rank, instruction):
    locks = {target: state.window["lock", rank, target] for target in targets(state, instruction)}
    if rank in locks and not locks[rank].held:
        return None
    after = state.copy()
    if rank in locks:
        after.known[rank] |= locks[rank].known
    return after, not all(lock.held for lock in locks.values())


def end_local_flush(state, rank, accesses):
    outcomes = [local_outcome(access) for access in accesses]
    if not all(outcomes):
        return None
    after = state.copy()
    complete_at_origin(after, rank, accesses)
    return after, any(outcome.early for outcome in outcomes)


def end_flush(state, rank, instruction):
    locks = {target: state.window["lock", rank, target] for target in targets(state, instruction)
             if ("lock", rank, target) in state.window}
    accesses = [access for access in state.accesses[rank] if access.instruction.peer in locks]
    if instruction.kind == "local":
        return end_local_flush(state, rank, accesses)
    if not all(lock.held for lock in locks.values()) or not all(access.outcome for access in accesses):
        return None
    after = state.copy()
    known = retire(after, rank, accesses)
    for lock in locks.values():
        known |= lock.known
    after.known[rank] |= known
    if instruction.name == "unlock":
        for target, lock in locks.items():
            del after.window["lock", rank, target]
            key = ("released", target, lock.exclusive)
            after.window[key] = after.window.get(key, 0) | after.known[rank]
    return after, False


def all_posted(state, rank):
    return all(signals(state, "post", target, rank) > signals(state, "complete", rank, target)
               for target in bits(state.window["start", rank]))


def end_start(state, rank, _):
    return state.copy(), not all_posted(state, rank)


def end_complete(state, rank, _):
    """Section 12.5.2: the accesses are complete at the origin now, but at each target only when it has waited."""
    accesses = state.accesses[rank]
    if not all_posted(state, rank) or not all(access.outcome for access in accesses):
        return None
    after = state.copy()
    complete_at_origin(after, rank, accesses)
    for target in bits(after.window.pop(("start", rank))):
        known = retire(after, rank, [access for access in accesses if access.instruction.peer == target])
        signal(after, "complete", rank, target, after.known[rank] | known)
    return after, False


def end_drain(state, rank, _):
    origins = bits(state.window["exposure", rank])
    if any(signals(state, "complete", origin, rank) < signals(state, "post", rank, origin) for origin in origins):
        return None
    after = state.copy()
    del after.window["exposure", rank]
    for origin in origins:
        after.known[rank] |= state.window["complete", origin, rank][-1]
    after.seen[rank] = 1
    return after, False


def end_fence(state, rank, instruction):
    """Section 12.5.1: only a fence that ends an epoch has to wait for the others."""
    fences = collectives.joins_on(state, rank, FENCES)
    joined = collectives.nth_joins(state, FENCES, len(fences) - 1)
    if len(fences) == 1 or fences[-2].terms == ("nosucceed",) or instruction.kind == "noprecede":
        return state.copy(), len(joined) < state.size
    closing = ("fence", len(fences) - 2)
    if len(joined) < state.size or any(access.epoch == closing and not access.outcome
                                       for accesses in state.accesses for access in accesses):
        return None
    after = state.copy()
    known = retire(after, rank, state.accesses[rank])
    for join in joined.values():
        known |= join.known
    after.known[rank] |= known
    return after, False


def end_spin(state, rank, instruction):
    """Section 12.7: in the unified model a rank may poll its window for another's update."""
    value, taught = state.window.get(("cell", rank, instruction.cell), (0, 0))
    if not value:
        return None
    after = state.copy()
    after.known[rank] |= taught
    return after, False


ENDINGS = {"lock": end_lock, "flush": end_flush, "unlock": end_flush, "start": end_start, "complete": end_complete,
           "drain": end_drain, "fence": end_fence, "spin": end_spin}
