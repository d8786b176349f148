"""Accesses to windows, by sections 12.3 and 12.7 of the MPI standard.

An access takes effect, as a whole, at any time between the opening of its epoch at the target and the call that
completes it. Each of `state.windows` maps:
    ("cell", rank, cell)              to its value, and what an atomic read of it teaches
    ("history", rank, cell)           to the accesses that have taken effect there
    ("lock", origin, target)          to a Lock
    ("released", target, kind)        to what the former holders of such locks knew
    ("post" | "complete", from, to)   to a Signal for each such call
    ("start", rank)                   to the call that opened the epoch
    ("exposure", rank)                to that call, and the fact that the epoch has ended
and what assertions.py keeps there.
"""

from typing import NamedTuple

from reference import assertions, collectives
from reference.state import Fatal, Outcome, Request, replaced
from scripts import NONE, Instruction

WRITES = {"put", "store", "sum", "max", "replace", "swap"}
ATOMIC = {"sum", "max", "replace", "swap", "no_op"}


class Access(NamedTuple):
    call: Instruction
    fact: int
    known: int
    epoch: tuple  # ("lock",), ("post", number) or ("fence", number)
    outcome: Outcome = None  # once it has taken effect; its value has the old one of each cell


def conflict(kind, origin, other_kind, other_origin):
    """Sections 12.7.1 and 12.7.2: atomic accesses go together if alike, and those of one origin are ordered.

    The hint accumulate_ops speaks only of calls that take an operation, so a compare-and-swap goes with any.
    """
    if kind in ATOMIC and other_kind in ATOMIC:
        return origin != other_origin and kind != other_kind and not {"no_op", "swap"} & {kind, other_kind}
    return kind in WRITES or other_kind in WRITES


def cells(call):
    return range(call.cell, call.cell + call.count)


def touch(state, origin, call, fact, known):
    """Applies an access to its cells. Returns their old values, and what reading them teaches."""
    window, kind, target = state.windows[call.window], call.kind, call.peer
    olds, learnt = [], 0
    for cell, value in zip(cells(call), (call.value, call.value2)):
        old, taught = window.get(("cell", target, cell), (0, 0))
        taught = taught if kind in ATOMIC and (kind != "replace" or call.result != NONE) else 0
        history = window.get(("history", target, cell), frozenset())
        if any(conflict(kind, origin, *other) and not known & other_fact for *other, other_fact in history):
            state.find("mpi/rma-race")
        window["history", target, cell] = history | {(kind, origin, fact)}
        if kind in WRITES and (kind != "swap" or old == call.value2):
            new = {"sum": old + value, "max": max(old, value)}.get(kind, value)
            window["cell", target, cell] = (new, known | taught | fact if kind in ATOMIC else 0)
        olds.append(old)
        learnt |= taught
    return tuple(olds), learnt


def touch_own(state, rank, call):
    olds, _ = touch(state, rank, call._replace(kind=call.name, peer=rank), state.fact(rank), state.known[rank])
    state.known[rank] |= state.fact(rank)
    return olds[0]


def load(state, rank, call):
    state.seen[rank] = touch_own(state, rank, call)


def store(state, rank, call):
    touch_own(state, rank, call)
    assertions.note_store(state, rank, call)


def occupy(state, rank, call, kind):
    """A message's buffer in a window is in use from the start of its operation until its rank knows that it is over.

    Returns what the buffer holds, and what the request keeps.
    """
    own = Instruction(kind, kind, rank, cell=call.cell, window=call.window)
    olds, _ = touch(state, rank, own, state.fact(rank), state.known[rank])
    return olds[0], (own, state.fact(rank))


def fill(state, rank, call, value):
    state.windows[call.window]["cell", rank, call.cell] = (value, 0)
    assertions.note_store(state, rank, call)


def issue(state, rank, call):
    window, fences = state.windows[call.window], collectives.joins_in(state, rank, collectives.of_window(call))
    if ("lock", rank, call.peer) in window:
        epoch = ("lock",)
    elif ("start", rank) in window:
        epoch = ("post", len(window.get(("complete", rank, call.peer), ())))
    elif fences and "nosucceed" not in fences[-1].call.asserts:
        epoch = ("fence", len(fences) - 1)
    else:
        raise Fatal("mpi/rma-sync/no-epoch")
    if epoch[0] != "fence" and fences:
        assertions.note_other_epoch(state, rank, fences[-1].call)
    state.accesses[rank] += (Access(call, state.fact(rank), state.known[rank], epoch),)
    if call.slot != NONE:
        state.set_request(rank, call.slot, Request("access", subject=state.fact(rank)))


def opening(state, origin, access):
    """What opened the access's epoch at its target: a `call`, and what was `known`. None if it isn't open yet."""
    call = access.call
    window = state.windows[call.window]
    if access.epoch[0] == "lock":
        lock = window["lock", origin, call.peer]
        return lock if lock.held else None
    if access.epoch[0] == "post":
        calls = window.get(("post", call.peer, origin), ())
    else:
        calls = collectives.joins_in(state, call.peer, collectives.of_window(call))
    return calls[access.epoch[1]] if access.epoch[1] < len(calls) else None


def must_follow(access, earlier):
    first, second = earlier.call, access.call
    return (not earlier.outcome and first.kind in ATOMIC and second.kind in ATOMIC
            and (first.window, first.peer) == (second.window, second.peer) and set(cells(first)) & set(cells(second)))


def updates(call, window):
    """A compare-and-swap that fails leaves the window as it is."""
    return call.kind in WRITES and (call.kind != "swap"
                                    or window.get(("cell", call.peer, call.cell), (0, 0))[0] == call.value2)


def effects(state):
    for origin, accesses in enumerate(state.accesses):
        for index, access in enumerate(accesses):
            opened = None if access.outcome else opening(state, origin, access)
            if opened is None or any(must_follow(access, earlier) for earlier in accesses[:index]):
                continue
            after, known = state.copy(), access.known | opened.known
            if updates(access.call, state.windows[access.call.window]):
                assertions.check_update(after, opened.call)
            olds, learnt = touch(after, origin, access.call, access.fact, known)
            outcome = Outcome(olds, known | learnt) if access.call.result != NONE else Outcome(0, known)
            after.accesses[origin] = replaced(accesses, index, access._replace(outcome=outcome))
            yield after


def local_outcome(access):
    """An access that fetches nothing may be complete at its origin before it takes effect."""
    if access.call.result == NONE:
        return Outcome(early=not access.outcome)
    return access.outcome and Outcome(known=access.outcome.known | (access.call.kind == "get" and access.fact))


def request_outcome(state, rank, fact):
    access = next((access for access in state.accesses[rank] if access.fact == fact), None)
    return local_outcome(access) if access else Outcome()


def complete_at_origin(state, rank, accesses):
    """Section 12.3.5: a later wait or test for one of their requests completes locally."""
    for access in accesses:
        if access.call.slot != NONE and state.requests[rank][access.call.slot]:
            state.set_request(rank, access.call.slot, Request("local", Outcome()))
        if access.call.result != NONE:
            for result, old in enumerate(access.outcome.value, access.call.result):
                state.results[rank] = replaced(state.results[rank], result, old)
            state.known[rank] |= local_outcome(access).known


def retire(state, rank, accesses):
    """Forgets accesses that have taken effect. Returns what is known by one who knows that they are complete."""
    complete_at_origin(state, rank, accesses)
    state.accesses[rank] = tuple(access for access in state.accesses[rank] if access not in accesses)
    known = 0
    for access in accesses:
        known |= access.fact | access.outcome.known
    return known


def pending(state, rank, window):
    return [access for access in state.accesses[rank] if access.call.window == window]
