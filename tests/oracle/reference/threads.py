"""The transitions of a script with threads, by section 11.6 of the MPI standard. Any thread can move between any two
instructions of another, and while that is in a call. A thread's registers stand in for its rank's while it moves."""
from typing import NamedTuple

from reference import messages, steps
from scripts import ANY, HELPER, NONE

READY, ENTERED, WAITING, ENDED = range(4)
LOCAL = ("print", "goto", "if", "unless", "work")
CALLS = ("send", "recv", "probe", "mrecv", "wait", "collective", "finalize")


class Thread(NamedTuple):
    pc: int
    phase: int = READY
    seen: int = 0
    source: int = 0
    output: str = ""
    probed: tuple = ()  # the communicator, source and tag of a message, and whether another thread may have taken it


def load(state, rank, thread):
    state.pc[rank], _, state.seen[rank], state.source[rank], state.output[rank], _ = thread


def put(state, rank, number, thread):
    threads = state.threads[rank]
    state.threads[rank] = (*threads[:number], thread, *threads[number + 1:])


def settle(state, rank, number, phase, distance=0):
    """Keeps the registers as the thread's, after all that no other can tell from later."""
    state.pc[rank] += distance
    while phase == READY and (call := state.instruction(rank)) and call.name in LOCAL:
        state.output[rank] += f"{state.seen[rank]} " * (call.name == "print")
        jumps = call.name == "goto" or (call.jump and (state.seen[rank] == call.value) == (call.name == "if"))
        state.pc[rank] += call.jump if jumps else 1
    put(state, rank, number, Thread(state.pc[rank], phase, state.seen[rank], state.source[rank], state.output[rank],
                                    state.threads[rank][number].probed))
    load(state, rank, state.threads[rank][0])
    return state


def run(state, rank):
    state.threads[rank] = (Thread(0),)
    settle(state, rank, 0, READY)


def calls_of_others(state, rank, number, phases):
    return [state.program.code[rank][thread.pc] for other, thread in enumerate(state.threads[rank])
            if other != number and thread.phase in phases]


def note_receive(state, rank, number, call):
    source = messages.peer_of(state, rank, call.peer)
    for other, thread in enumerate(state.threads[rank]):
        comm, sender, tag, is_taken = thread.probed or (NONE, NONE, NONE, False)
        if comm == call.comm and source in (ANY, sender) and call.tag in (ANY, tag):
            put(state, rank, other, thread._replace(probed=() if other == number else (comm, sender, tag, True)))
            state.findings += ("mpi/thread-level/probe",) * (other == number and is_taken)


def enter(state, rank, number):
    level = state.program.level
    if (level == "funneled" and number) or (level == "serialized" and calls_of_others(state, rank, number,
                                                                                      (ENTERED, WAITING))):
        state.find("mpi/thread-level")
    return settle(state, rank, number, ENTERED)


def post(state, rank, number, call):
    if call.name == "collective" and any(other.name == "collective" and other.comm == call.comm
                                         for other in calls_of_others(state, rank, number, (WAITING,))):
        state.find("mpi/thread-level/collectives")
    if call.name == "recv":
        note_receive(state, rank, number, call)
    waits = steps.begin(state, rank, call, HELPER if number else steps.BLOCKING)
    return settle(state, rank, number, WAITING if waits else READY, not waits)


def returns(state, rank, number, call):
    for after, early in steps.returns(state, rank, call, [HELPER if number else steps.BLOCKING]):
        if call.name == "probe" and after.seen[rank]:
            found = call._replace(peer=after.source[rank], tag=(after.seen[rank] - 1) % 10)
            if call.slot != NONE:
                note_receive(after, rank, number, found)
            else:
                probed = (found.comm, found.peer, found.tag, False)
                put(after, rank, number, after.threads[rank][number]._replace(probed=probed))
        yield settle(after, rank, number, READY, 1), early


def act(state, rank, number, call):
    """What threads do among themselves. None if the thread has to wait."""
    name, key = call.name, (rank, call.kind or "mutex")
    count = state.memory.get(key, 0)
    if name == "end":
        state.pc[rank] = state.pc[rank] if number else state.program.ends[rank]
        return settle(state, rank, number, ENDED if number else READY)
    if name == "spawn":
        state.threads[rank] += (Thread(state.pc[rank] + call.jump),)
        own = Thread(state.pc[rank], READY, state.seen[rank], state.source[rank], state.output[rank])
        load(state, rank, state.threads[rank][1])
        load(settle(state, rank, 1, READY), rank, own)
    elif name == "join":
        if state.threads[rank][1].phase != ENDED:
            return None
        state.output[rank] += state.threads[rank][1].output
    elif name == "ticket":
        state.seen[rank] = state.memory[rank, name] = state.memory.get((rank, name), 0) + 1
    elif name == "reuse":
        steps.begin(state, rank, call)
    elif name == "await" and not count:
        return settle(state, rank, number, READY) if call.kind == "flag" else None
    elif name == "acquire" and count:
        return None
    else:
        state.memory[key] = count + {"acquire": 1, "release": -1, "signal": 1, "await": -(call.kind != "flag")}[name]
    return settle(state, rank, number, READY, 1)


def moves(state, rank, number):
    own, phase = state.copy(), state.threads[rank][number].phase
    load(own, rank, state.threads[rank][number])
    call = own.instruction(rank)
    if not call or phase == ENDED:
        return
    if phase == WAITING:
        yield from returns(own, rank, number, call)
    elif call.name not in CALLS:
        yield from [(after, False)] if (after := act(own, rank, number, call)) else []
    elif phase == READY and state.program.level != "multiple" and len(state.threads[rank]) > 1:
        yield enter(own, rank, number), False
    else:
        yield post(own, rank, number, call), False


def transitions(state):
    yield from ((after, False) for after in messages.matches(state))
    for rank in range(state.size):
        for number in range(len(state.threads[rank])):
            yield from moves(state, rank, number)
