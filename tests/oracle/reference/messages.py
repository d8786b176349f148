"""Point-to-point communication, by chapter 3 of the MPI standard."""

from typing import NamedTuple

from reference import accesses
from reference.state import Outcome, Request, replaced, without
from scripts import ANY, CANCELLED, EMPTY, FORMER, LAST_SOURCE, NOBODY, NONE

EARLY_READY_SEND = "mpi/early-ready-send"
# The same error, seen when the send starts. If no receive ever takes it, --keep-going promises only what it causes.
UNAWAITED_READY_SEND = f"{EARLY_READY_SEND}, at its start"


class Send(NamedTuple):
    comm: int
    destination: int
    tag: int
    value: int
    count: int
    type: str
    mode: str
    slot: int
    known: int
    receipt: int  # the fact that it was received, if its sender has to know that
    probed: bool = False


class Receive(NamedTuple):
    comm: int
    source: int
    tag: int
    slot: int
    type: str = ""
    count: int = 1
    known: int = 0
    posting: int = 0  # the fact that it was posted
    former: int = 0  # what its buffer held


def former_contents(state, rank):
    return FORMER + state.seen[rank] % 3 if state.program.has_empty_sends else 0


def peer_of(state, rank, peer):
    return state.source[rank] if peer == LAST_SOURCE else peer


def receipt_of(state, rank, slot):
    return state.program.fact(rank, "received", slot) if state.program.reuses and slot != NONE else 0


def post_send(state, rank, instruction, slot):
    destination, mode = peer_of(state, rank, instruction.peer), instruction.kind
    receipt = state.fact(rank, slot) if mode == "buffered" else receipt_of(state, rank, instruction.slot)
    value, occupies = instruction.value, ()
    if instruction.exposed:
        value, occupies = accesses.occupy(state, rank, instruction, "load")
    if destination == NOBODY or mode == "buffered":
        state.set_request(rank, slot, Request("local", Outcome(), occupies=occupies))
        slot = NONE
    else:
        state.set_request(rank, slot, Request(mode, occupies=occupies))
    if destination == NOBODY:
        return
    if mode == "buffered":
        state.buffered[rank] |= receipt
        if (state.buffered[rank] & ~state.known[rank]).bit_count() > state.program.room:
            state.find("mpi/buffered-send-overflow")
    if receipt and state.program.frees_receives:
        state.program.sendings[receipt] = state.program.fact("sent", receipt)
        state.known[rank] |= state.program.sendings[receipt]
    send = Send(instruction.comm, destination, instruction.tag, value,
                0 if instruction.value == EMPTY else instruction.count, instruction.type, mode, slot, state.known[rank],
                receipt)
    if mode == "ready" and not any(fits(rank, send, destination, receive) for receive in state.receives[destination]):
        state.find(UNAWAITED_READY_SEND)
    state.sends[rank] += (send,)


def post_receive(state, rank, instruction, source, slot):
    source = peer_of(state, rank, source)
    if source == NOBODY:
        state.set_request(rank, slot, Request("local", Outcome()))
        return
    posting = state.fact(rank, slot) if state.program.has_ready_sends else 0
    state.known[rank] |= posting
    _, occupies = accesses.occupy(state, rank, instruction, "store") if instruction.exposed else (0, ())
    state.set_request(rank, slot, Request("recv", occupies=occupies))
    state.receives[rank] += (Receive(instruction.comm, source, instruction.tag, slot, instruction.type,
                                     instruction.count, state.known[rank], posting, former_contents(state, rank)),)


def fits(sender, send, rank, receive):
    return (send.destination == rank and send.comm == receive.comm and receive.source in (ANY, sender)
            and receive.tag in (ANY, send.tag))


def offers(state, rank, receive, earlier):
    """Section 3.5: of each sender's messages that fit, only the first; and that only if no earlier receive wants it."""
    for sender, sends in enumerate(state.sends):
        for index, send in enumerate(sends):
            if fits(sender, send, rank, receive):
                if not any(fits(sender, send, rank, other) for other in earlier):
                    yield sender, index
                break


def deliver(state, sender, send, rank, receive):
    if send.mode == "ready" and not send.known & receive.posting:
        state.find(EARLY_READY_SEND)
    if send.count and send.type != receive.type:
        state.find("mpi/type-mismatch/byte" if "byte" in (send.type, receive.type) else "mpi/type-mismatch")
    if send.count > receive.count:
        state.find("mpi/message-truncated")
    state.finish_request(sender, send.slot, Outcome(known=receive.known if send.mode == "synchronous" else 0))
    value = receive.former if send.value == EMPTY else send.value
    if receive.slot != NONE and (occupies := state.requests[rank][receive.slot].occupies):
        accesses.fill(state, rank, occupies[0], value)
    state.finish_request(rank, receive.slot, Outcome(value, send.known | send.receipt, sender))
    if receive.slot == NONE and send.receipt:
        state.freed[rank] |= state.program.fact("filled", send.receipt)


def learn_from_freed(state, rank):
    """Section 3.7.3: a freed receive is taken to be over once its rank knows that the message was sent.

    Returns False if such a receive has yet to match, which the rank then waits for.
    """
    for position, receive in enumerate(state.receives[rank]):
        if receive.slot == NONE and receive.source != ANY:
            for sender, index in offers(state, rank, receive, state.receives[rank][:position]):
                if state.known[rank] & state.program.sendings.get(state.sends[sender][index].receipt, 0):
                    return False
    for receipt, sent in state.program.sendings.items():
        if state.known[rank] & sent and state.freed[rank] & state.program.fact("filled", receipt):
            state.known[rank] |= receipt
    return True


def matches(state):
    for rank, receives in enumerate(state.receives):
        for position, receive in enumerate(receives):
            for sender, index in offers(state, rank, receive, receives[:position]):
                after = state.copy()
                after.sends[sender] = without(state.sends[sender], index)
                after.receives[rank] = without(receives, position)
                deliver(after, sender, state.sends[sender][index], rank, receive)
                yield after


def cancellations(state):
    """Section 3.8.4: an operation that is marked can be cancelled for as long as it is unmatched."""
    for field in ("sends", "receives"):
        for rank, operations in enumerate(getattr(state, field)):
            for index, operation in enumerate(operations):
                if operation.slot != NONE and state.requests[rank][operation.slot].cancelling:
                    after = state.copy()
                    getattr(after, field)[rank] = without(operations, index)
                    after.finish_request(rank, operation.slot, Outcome(CANCELLED))
                    yield after


def detach_send(state, rank, slot):
    """The send, if it is still under way, goes on without its request."""
    state.sends[rank] = tuple(send._replace(slot=NONE) if send.slot == slot else send for send in state.sends[rank])
    for receiver, claims in enumerate(state.claims):
        for index, claim in enumerate(claims):
            if claim and claim[0] == rank and claim[1].slot == slot:
                state.claims[receiver] = replaced(claims, index, (rank, claim[1]._replace(slot=NONE)))


def detach_receive(state, rank, slot):
    state.receives[rank] = tuple(receive._replace(slot=NONE) if receive.slot == slot else receive
                                 for receive in state.receives[rank])


def has_buffered(state, rank):
    """Section 3.6.1: MPI_Buffer_detach may wait until the messages in the buffer are received."""
    claimed = [claim[1] for claims in state.claims for claim in claims if claim and claim[0] == rank]
    return any(send.mode == "buffered" for send in (*state.sends[rank], *claimed))


def probes(state, rank, instruction):
    """Section 3.8.1: a probe finds what a receive posted now would get."""
    pattern = Receive(instruction.comm, instruction.peer, instruction.tag, NONE)
    for sender, index in offers(state, rank, pattern, state.receives[rank]):
        after, send = state.copy(), state.sends[sender][index]
        after.seen[rank], after.source[rank] = 1 + 10 * sender + send.tag, sender
        after.known[rank] |= send.known
        if instruction.slot != NONE:
            after.sends[sender] = without(state.sends[sender], index)
            after.claims[rank] = replaced(state.claims[rank], instruction.slot, (sender, send))
        else:
            after.sends[sender] = replaced(state.sends[sender], index, send._replace(probed=True))
        yield after


def probe_may_say_no(state, rank, instruction):
    """Section 3.8.1: not if it accepts a message that an earlier probe has found, and no receive wants."""
    pattern = Receive(instruction.comm, instruction.peer, instruction.tag, NONE)
    return not any(send.probed and fits(sender, send, rank, pattern)
                   and not any(fits(sender, send, rank, receive) for receive in state.receives[rank])
                   for sender in range(state.size) for send in state.sends[sender])


def receive_claimed(state, rank, instruction, slot):
    """Section 3.8.2: a synchronous send ends only now, not at the matched probe."""
    sender, send = state.claims[rank][instruction.slot]
    state.claims[rank] = replaced(state.claims[rank], instruction.slot, None)
    state.set_request(rank, slot, Request("recv"))
    receive = Receive(send.comm, sender, send.tag, slot, instruction.type, instruction.count, state.known[rank],
                      former=former_contents(state, rank))
    deliver(state, sender, send, rank, receive)
