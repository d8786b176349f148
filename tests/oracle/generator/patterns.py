"""Episodes of several messages, and changes to the flow of control."""

from generator.builder import PRINT
from generator.collectives import add_collective
from generator.messages import add_message, add_receive, add_send
from scripts import ANY, CANCELLED, LAST_SOURCE, NOBODY, NONE, WORLD, Instruction as Do

LOOP_TAG, STOP_TAG, SIGNAL_TAG = 2, 3, 4


def add_late_sender(builder):
    """Two ranks send to a third, one of them only after it has heard from another, or met the others."""
    hub, first, late = builder.distinct(3)
    builder.wildness[hub] = 100
    add_message(builder, first, hub)
    if builder.chance(25):
        add_collective(builder)
    else:
        others = [rank for rank in range(builder.size) if rank != late]
        add_message(builder, builder.pick([first, first, *others]), late)
    add_message(builder, late, hub)


def add_burst(builder):
    sender, receiver = builder.pair()
    add_message(builder, sender, receiver)
    add_message(builder, sender, receiver)


def add_exchange(builder):
    left, right = builder.distinct(2)
    for rank, peer in ((left, right), (right, left)):
        source = ANY if builder.chance(builder.wildness[rank]) else peer
        builder.add(rank, Do("sendrecv", "standard", peer, value=builder.payload(peer), value2=source), PRINT)


def add_service(builder):
    """A server answers its clients in the order in which they ask."""
    server, *clients = builder.distinct(3)
    for client in clients:
        builder.add(client, Do("send", "standard", server, 1, value=builder.payload(server)))
        builder.add(client, Do("recv", "", server, 1), PRINT)
        builder.add(server, Do("recv", "", ANY, 1),
                    Do("send", "standard", LAST_SOURCE, 1, value=builder.payload(client)))


def add_ready_send(builder):
    sender, receiver = builder.pair()
    slot = builder.request(receiver)
    builder.add(receiver, Do("recv", "", builder.pick([sender, ANY]), SIGNAL_TAG, slot=slot))
    builder.pick([add_collective, lambda _: add_message(builder, receiver, sender),
                  lambda _: add_message(builder, receiver, sender),
                  lambda _: add_message(builder, sender, receiver)])(builder)
    add_send(builder, sender, receiver, SIGNAL_TAG, WORLD, "ready")


def add_freed_send(builder):
    """Its buffer is used again after something that may show that the message has arrived."""
    sender, receiver = builder.pair()
    if (slot := builder.request(sender)) == NONE:
        return
    mode = builder.pick(["standard", "standard", "synchronous", "buffered"])
    builder.add(sender, Do("send", mode, receiver, slot=slot, value=builder.payload(receiver)), Do("free", slot=slot))
    add_receive(builder, receiver, sender, 0, WORLD)
    builder.pick([add_collective, add_message] + [lambda _: add_message(builder, receiver, sender)] * 3)(builder)
    builder.add(sender, Do("reuse", slot=slot))


def add_second_probe(builder):
    """A poll for a message that a probe may have found already."""
    sender, receiver = builder.pair()
    add_send(builder, sender, receiver, 0, WORLD)
    first, second = (Do("probe", "", builder.pick([sender, ANY]), builder.pick([0, 0, ANY])) for _ in range(2))
    builder.add(receiver, first._replace(poll=builder.number(2)), PRINT)
    builder.add(receiver, second._replace(poll=1), PRINT)
    add_receive(builder, receiver, sender, 0, WORLD)


def add_cancel(builder):
    """One side cancels, and tries again if that succeeded."""
    sender, receiver = builder.pair()
    send = Do("send", builder.pick(["standard", "synchronous"]), receiver, value=builder.payload(receiver))
    receive = Do("recv", "", ANY if builder.chance(builder.wildness[receiver]) else sender)
    (rank, call), (other, other_call) = builder.shuffled([(receiver, receive), (sender, send)])
    slot = builder.request(rank)
    if slot == NONE:
        return
    builder.open[rank].remove(slot)
    builder.add(rank, call._replace(slot=slot), *[Do("cancel", slot=slot)] * (at_once := builder.chance(60)))
    if builder.chance(35):
        builder.pick([add_message, add_collective])(builder)
    if not at_once and builder.chance(60):
        builder.add(rank, Do("probe", "", other, STOP_TAG, poll=1))
    builder.add(rank, *[Do("cancel", slot=slot)] * (not at_once), Do("wait", "all", mask=1 << slot), PRINT,
                Do("unless", value=CANCELLED, jump=2), call)
    builder.add(other, other_call, PRINT)


def add_nobody(builder):
    rank = builder.rank()
    builder.add(rank, Do(builder.pick(["send", "recv"]), "standard", NOBODY, slot=builder.request(rank)))


def add_endless_loop(builder):
    """Two ranks pass a token until a third tells one of them to stop, which it may never do."""
    leader, follower, stopper = builder.distinct(3)
    token = Do("send", builder.pick(["standard", "synchronous"]), follower, LOOP_TAG, value=2)
    echo = [Do("recv", "", leader, LOOP_TAG), Do("if", value=3, jump=3), token._replace(peer=leader),
            Do("goto", jump=-3)]
    if builder.chance(50):
        add_message(builder, *builder.shuffled([stopper, builder.pick([leader, follower])]))
    if builder.chance(50):
        builder.add(leader, token, Do("recv", "", follower, LOOP_TAG), Do("probe", "", ANY, STOP_TAG, poll=1),
                    Do("if", value=0, jump=-3), Do("recv", "", stopper, STOP_TAG), token._replace(value=3))
        stop_tag = STOP_TAG
    else:
        builder.add(leader, token, Do("recv", "", ANY, LOOP_TAG), Do("if", value=2, jump=-2),
                    Do("recv", "", follower, LOOP_TAG), token._replace(value=3))
        stop_tag = LOOP_TAG
    builder.add(follower, *echo)
    if not builder.chance(10):
        builder.add(stopper, Do("send", "standard", leader, stop_tag, value=4))


def add_assertion(builder):
    rank = builder.pick([rank for rank in range(builder.size) if builder.payloads[rank]] or [0])
    builder.add(rank, Do("unless", value=builder.pick(builder.payloads[rank] or [0]), jump=2), Do("abort"))


def add_branch(builder):
    """Two calls change places: always, or depending on what the rank has seen."""
    rank = builder.rank()
    chunks = builder.chunks[rank]
    if len(chunks) < 2:
        return
    first, second = chunks[-2:]
    if len(chunks) == 2 or builder.chance(30):
        chunks[-2:] = [second, first]
        return
    length = len(first + second)
    chunks[-2:] = [[Do("if", value=builder.pick([0, *builder.payloads[rank]]), jump=length + 2), *first, *second,
                    Do("goto", jump=length + 1), *second, *first]]
