"""Persistent and partitioned requests, by sections 3.9 and 6.13 and chapter 4 of the MPI standard.

An inactive request counts as none. Partitions arrive together, which the standard allows and the manual assumes.
"""

from itertools import combinations

from reference import collectives, messages
from reference.state import Fatal, Outcome, Request
from scripts import ANY, DONE, PARTITIONS, bits

ALL_PARTITIONS = (1 << PARTITIONS) - 1


def initialise(state, rank, instruction, slot):
    """Returns whether the call waits: only that of a collective may, as a collective without data."""
    if instruction.name == "collective":
        collectives.start(state, rank, instruction, slot)
    return instruction.name == "collective"


def made_by(state, rank, slot):
    """The call that made the request, and how many that could have had its partner came before it."""
    calls = state.program.persistent[rank]
    own = next(call for call in calls if call.slot == slot)

    def envelope(call):
        return (call.name, call.comm) + (call.kind, call.peer, call.tag) * (call.name != "collective")
    return own, sum(envelope(call) == envelope(own) for call in calls[:calls.index(own)])


def paired(call, number):
    """Section 4.2.3: partitioned requests match each other alone, in the order in which they were made."""
    return call._replace(comm=(call.comm, number), kind="standard")


def order_matters(call, other):
    """Section 3.9: MPI_Startall starts its requests in some arbitrary order. Here they go in the array's."""
    if (call.name, call.comm) != (other.name, other.comm) or "partitioned" in (call.kind, other.kind):
        return False
    are_a_pool = (call.peer, call.tag) == (other.peer, other.tag) and call.peer == ANY  # of which any takes any message
    return call.name != "collective" and not are_a_pool and all(
        ours == theirs or ANY in (ours, theirs) for ours, theirs in ((call.peer, other.peer), (call.tag, other.tag)))


def launch(state, rank, instruction):
    slots = bits(instruction.mask)
    if any(state.requests[rank][slot] for slot in slots):
        raise Fatal("mpi/invalid-arg/already-active-persistent-request")
    if any(order_matters(*pair) for pair in combinations((made_by(state, rank, slot)[0] for slot in slots), 2)):
        state.find("mpi/startall-order")
    for slot in slots:
        call, number = made_by(state, rank, slot)
        if call.name == "collective":
            collectives.start(state, rank, call._replace(persistent=0), slot, series=number)
        elif call.name == "recv":
            messages.post_receive(state, rank, paired(call, number) if call.kind == "partitioned" else call, call.peer,
                                  slot)
        elif call.kind == "partitioned":
            state.set_request(rank, slot, Request("partitioned", subject=0))
        else:
            messages.post_send(state, rank, call, slot)


def ready(state, rank, instruction):
    slot, partition = instruction.slot, 1 << instruction.value
    request = state.requests[rank][slot]
    if not request:
        raise Fatal("mpi/invalid-arg/request")
    if request.kind != "partitioned" or request.subject & partition:
        raise Fatal("mpi/invalid-arg/partition")
    state.set_request(rank, slot, request._replace(subject=request.subject | partition))
    if request.subject | partition == ALL_PARTITIONS:
        messages.post_send(state, rank, paired(*made_by(state, rank, slot)), slot)


def arrivals(state, rank, instruction):
    """Section 4.2.2: MPI_Parrived leaves the request active."""
    request = state.requests[rank][instruction.slot]
    if request and not request.outcome:
        return
    after = state.copy()
    after.seen[rank] = DONE
    if request:
        after.known[rank] |= request.outcome.known
        after.set_request(rank, instruction.slot, Request("local", request.outcome))
    yield after, False


def may_say_no(state, rank, instruction):
    return (state.requests[rank][instruction.slot] or Request("local", Outcome())).kind != "local"
