"""The transitions: a match, a cancellation, an access taking effect, a lock being granted, or a rank's return
from a call, with all that it then does up to the next call that can wait."""

from reference import accesses, collectives, epochs, files, habits, messages, persistent, requests, shared
from reference.state import DEAD, Fatal
from scripts import NONE, SLOTS, WINDOW_NAMES, bits

BLOCKING, SECOND = SLOTS - 2, SLOTS - 1


def begin(state, rank, instruction, own_slot=BLOCKING):
    """Does what an instruction does on entry. Returns whether it then waits."""
    name, blocking = instruction.name, instruction.slot == NONE
    slot = own_slot if blocking else instruction.slot
    if instruction.persistent:
        return persistent.initialise(state, rank, instruction, BLOCKING)
    if name == "send":
        messages.post_send(state, rank, instruction, slot)
    elif name == "recv":
        messages.post_receive(state, rank, instruction, instruction.peer, slot)
    elif name == "sendrecv":
        messages.post_send(state, rank, instruction, SECOND)
        messages.post_receive(state, rank, instruction, instruction.value2, BLOCKING)
    elif name == "collective":
        if instruction.kind in collectives.ON_FILE:
            files.sync(state, rank)
        collectives.start(state, rank, instruction, slot)
    elif name == "file":
        files.issue(state, rank, instruction, slot)
    elif name == "mrecv" and state.claims[rank][slot]:
        blocking = not instruction.value
        messages.receive_claimed(state, rank, instruction, BLOCKING if blocking else slot)
    elif name == "shared":
        return shared.begin(state, rank, instruction, slot)
    elif name in ENTRIES:
        ENTRIES[name](state, rank, instruction)
        return False
    elif name in WINDOW_NAMES:
        return epochs.begin(state, rank, instruction)
    return blocking or name in ("probe", "arrived")


def abort(*_):
    raise Fatal("base/abort")


def finalize(state, rank, _):
    if any(state.requests[rank]) or any(state.claims[rank]):
        state.find("mpi/pending-request")


# The calls that never wait.
ENTRIES = {"cancel": requests.cancel, "free": requests.free, "launch": persistent.launch, "ready": persistent.ready,
           "access": accesses.issue, "load": accesses.load, "store": accesses.store, "abort": abort,
           "reuse": requests.reuse, "habit": habits.perform, "finalize": finalize}


def run(state, rank):
    """Runs a rank until it waits, ends or dies."""
    while instruction := state.instruction(rank):
        name, distance = instruction.name, 1
        if name == "print":
            state.output[rank] += f"{state.seen[rank]} "
        elif name == "show":
            state.seen[rank] = state.results[rank][instruction.result]
        elif name in ("goto", "if", "unless"):
            if name == "goto" or (state.seen[rank] == instruction.value) == (name == "if"):
                distance = instruction.jump
        elif name != "work":
            try:
                if begin(state, rank, instruction):
                    return
            except Fatal as error:
                state.find(str(error))
                state.pc[rank] = DEAD
                return
        state.pc[rank] += distance


def returns(state, rank, instruction, own_slots=(BLOCKING, SECOND)):
    """Yields each state in which the call has returned, and whether it is early."""
    name, may_say_no = instruction.name, instruction.poll
    if name == "wait":
        yield from requests.waits(state, rank, instruction.kind, bits(instruction.mask))
        may_say_no = may_say_no and requests.may_say_no(state, rank, instruction)
    elif name == "probe":
        yield from ((after, False) for after in messages.probes(state, rank, instruction))
        may_say_no = may_say_no and messages.probe_may_say_no(state, rank, instruction)
    elif name == "arrived":
        yield from persistent.arrivals(state, rank, instruction)
        may_say_no = persistent.may_say_no(state, rank, instruction)
    elif name == "detach":
        yield state.copy(), messages.has_buffered(state, rank)
    elif name == "shared":
        yield from shared.returns(state, rank, instruction, BLOCKING)
    elif name not in WINDOW_NAMES:
        yield from requests.waits(state, rank, "all", own_slots)
    elif ending := epochs.ENDINGS[name](state, rank, instruction):
        yield ending
    if may_say_no:
        after = state.copy()
        after.seen[rank] = 0
        yield after, False


def transitions(state):
    """Yields each next state, and whether a call returns early on the way there."""
    for moves in (messages.matches, messages.cancellations, accesses.effects, epochs.grants, files.effects):
        for after in moves(state):
            yield after, False
    for rank in range(state.size):
        if not (instruction := state.instruction(rank)):
            continue
        if instruction.name == "spin" or shared.spins(instruction):
            yield state.copy(), False  # another lap
        for after, early in returns(state, rank, instruction):
            if after.program.sendings and not messages.learn_from_freed(after, rank):
                continue
            after.pc[rank] += 1
            run(after, rank)
            yield after, early


def left_over(state):
    """The errors of a state in which all ranks have ended."""
    if any(state.sends) or any(map(any, state.claims)):
        yield "mpi/pending-message"
    if any(state.receives):
        yield "mpi/pending-receive"
    if not collectives.all_joined(state):
        yield "mpi/collective-mismatch/missing"
