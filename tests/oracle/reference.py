"""The reference interpreter: runs a script on every schedule, by the MPI standard's rules and with no reduction.

It shares nothing with the explorer. A transition is a match, a cancellation, a window access taking effect, a lock
being granted, or a rank's return from a call, with all that it then does up to the next call that can wait.
"""

from itertools import combinations
from typing import NamedTuple

import reference_collectives as collectives
import reference_messages as messages
import reference_windows as windows
from reference_state import Outcome, ProgramError, Request, State
from scripts import DONE, NONE, SLOTS, WINDOW_NAMES, bits

BLOCKING, SECOND = SLOTS - 2, SLOTS - 1


class Verdict(NamedTuple):
    error: str  # empty if there is none
    outputs: list = None  # otherwise, each rank's set of texts


class TooLarge(Exception):
    pass


def begin(state, rank, instruction):
    """Does what an instruction does on entry. Returns whether it then waits."""
    name, blocking = instruction.name, instruction.slot == NONE
    slot = BLOCKING if blocking else instruction.slot
    request = state.requests[rank][slot]
    if name == "send":
        messages.post_send(state, rank, instruction, slot)
    elif name == "recv":
        messages.post_receive(state, rank, instruction, instruction.peer, slot)
    elif name == "sendrecv":
        messages.post_send(state, rank, instruction, SECOND)
        messages.post_receive(state, rank, instruction, instruction.value2, BLOCKING)
    elif name == "collective":
        collectives.start(state, rank, instruction, slot)
    elif name == "mrecv" and state.claims[rank][slot]:
        blocking = not instruction.value
        messages.receive_claimed(state, rank, slot, BLOCKING if blocking else slot)
    elif name == "cancel" and request and not request.outcome:
        state.set_request(rank, slot, request._replace(cancelling=True))
    elif name == "free":
        messages.detach_send(state, rank, slot)
        messages.detach_receive(state, rank, slot)
        state.set_request(rank, slot, None)
    elif name in WINDOW_NAMES:
        return windows.begin(state, rank, instruction)
    return blocking or name == "probe"


def run(state, rank):
    """Runs a rank until it waits or ends."""
    while instruction := state.instruction(rank):
        name, distance = instruction.name, 1
        if name == "print":
            state.output[rank] += f"{state.seen[rank]} "
        elif name == "show":
            state.seen[rank] = state.results[rank][instruction.result]
        elif name == "abort":
            raise ProgramError("abort")
        elif name in ("goto", "if", "unless"):
            if name == "goto" or (state.seen[rank] == instruction.value) == (name == "if"):
                distance = instruction.jump
        elif begin(state, rank, instruction):
            return
        state.pc[rank] += distance


def outcome_of(state, rank, request):
    if request.outcome:
        return request.outcome
    if request.kind == "collective":
        return collectives.outcome(state, rank, *request.subject)
    if request.kind == "access":
        return windows.request_outcome(state, rank, request.subject)
    return Outcome(early=True) if request.kind in ("standard", "ready") else None


def report(state, rank, slots, outcomes, keep):
    after, seen = state.copy(), 0
    for slot, outcome in outcomes:
        seen += outcome.value * 7 ** slots.index(slot)
        after.known[rank] |= outcome.known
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
    if instruction.name != "wait":
        return True
    local = [request.kind == "local" for slot in bits(instruction.mask) if (request := state.requests[rank][slot])]
    return not all(local) if instruction.kind in ("all", "status") else bool(local) and not any(local)


def returns(state, rank, instruction):
    name = instruction.name
    if name == "wait":
        yield from waits(state, rank, instruction.kind, bits(instruction.mask))
    elif name == "probe":
        yield from ((after, False) for after in messages.probes(state, rank, instruction))
    elif name not in WINDOW_NAMES:
        yield from waits(state, rank, "all", [BLOCKING, SECOND])
    elif ending := windows.ENDINGS[name](state, rank, instruction):
        yield ending
    if instruction.poll and may_say_no(state, rank, instruction):
        after = state.copy()
        after.seen[rank] = 0
        yield after, False


def transitions(state, protocol):
    """Yields each next state, and whether the library may refuse that transition for ever."""
    for moves in (messages.matches, messages.cancellations, windows.effects, windows.grants):
        for after in moves(state):
            yield after, False
    for rank in range(state.size):
        instruction = state.instruction(rank)
        for after, early in returns(state, rank, instruction) if instruction else ():
            if not (early and protocol == "rendezvous"):
                after.pc[rank] += 1
                run(after, rank)
                yield after, early and protocol == "full"


def check_end(state):
    if any(map(any, state.sends + state.receives + state.requests + state.claims)) or not collectives.all_joined(state):
        raise ProgramError("something is pending at the end")


def check_ends_are_reachable(ends, predecessors):
    reaching, work = set(ends), list(ends)
    while work:
        fresh = set(predecessors[work.pop()]) - reaching
        reaching |= fresh
        work += fresh
    if len(reaching) < len(predecessors):
        raise ProgramError("livelock")


def explore(script, protocol, limit):
    first = State(script)
    for rank in range(first.size):
        run(first, rank)
    numbers, work, ends = {first.key(): 0}, [(0, first)], []
    predecessors = [[]]  # by transitions that can't be refused
    outputs = [set() for _ in script.ranks]
    while work:
        number, state = work.pop()
        if not any(map(state.instruction, range(state.size))) and not any(messages.matches(state)):
            check_end(state)
            ends.append(number)
            for texts, text in zip(outputs, state.output):
                texts.add(text)
            continue
        stuck = True
        for after, refusable in transitions(state, protocol):
            successor = numbers.setdefault(after.key(), len(numbers))
            if successor == len(predecessors):
                predecessors.append([])
                work.append((successor, after))
            if not refusable:
                predecessors[successor].append(number)
                stuck = False
        if stuck:
            raise ProgramError("deadlock")
        if len(numbers) > limit:
            raise TooLarge
    check_ends_are_reachable(ends, predecessors)
    return outputs


def judge(script, protocol, limit=float("inf")):
    """Raises TooLarge past `limit` states."""
    try:
        return Verdict("", explore(script, protocol, limit))
    except ProgramError as error:
        return Verdict(str(error))
