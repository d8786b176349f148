"""Episodes with requests that are made at the beginning of the script, and started once or twice."""

from generator.builder import PRINT
from generator.collectives import pick_collective
from generator.messages import add_message, add_receive, add_send
from scripts import ANY, PARTITIONS, WORLD, Instruction as Do, members

PARTITIONED_TAG = 0  # as most messages have, which must not match these


def make(builder, rank, call):
    slot = builder.request(rank)
    builder.prologues[rank].append(call._replace(slot=slot, persistent=1))
    return slot


def add_launch(builder, rank, slots, again):
    """Starting again without a wait is a slip."""
    mask = sum(1 << slot for slot in slots)
    wait = [Do("wait", "all", mask=mask), PRINT] * (again and not builder.chance(3))
    builder.add(rank, *wait, Do("launch", mask=mask))


def add_persistent_messages(builder):
    """One side or both are persistent, and the sender may start a receive for an answer in the same call."""
    sender, receiver = builder.pair()
    if not (builder.has_slot(sender) and builder.has_slot(receiver)):
        return
    comm, sides = builder.comm_between(sender, receiver), builder.pick(["send", "recv", "send recv", "send recv"])
    mode = builder.pick(["standard"] * 3 + ["synchronous", "buffered"])
    send = Do("send", mode, receiver, comm=comm, value=builder.payload(receiver))
    receive = Do("recv", "", ANY if builder.chance(builder.wildness[receiver]) else sender, comm=comm)
    sending = [make(builder, sender, send)] if "send" in sides else []
    receiving = [make(builder, receiver, receive)] if "recv" in sides else []
    if sending and builder.has_slot(sender) and builder.chance(30):
        sending.append(make(builder, sender, Do("recv", "", receiver, comm=comm)))
    for again in range(1 + builder.chance(40)):
        for rank, peer, slots, add_plain in ((sender, receiver, sending, add_send),
                                             (receiver, sender, receiving, add_receive)):
            add_launch(builder, rank, slots, again) if slots else add_plain(builder, rank, peer, 0, comm)
        if len(sending) > 1:
            add_send(builder, receiver, sender, 0, comm)


def add_joint_launch(builder):
    """Two messages, whose sends or whose receives are started by one call."""
    sender, receiver = builder.pair()
    tags, sends = [0, builder.number(2)], builder.chance(50)
    rank, slots = sender if sends else receiver, []
    for tag in tags if builder.slots_used[rank] <= 2 else ():
        if sends:
            call = Do("send", "standard", receiver, tag, value=builder.payload(receiver))
            add_receive(builder, receiver, sender, tag, WORLD)
        else:
            call = Do("recv", "", builder.pick([sender, ANY]), builder.pick([tag, tag, ANY]))
            add_send(builder, sender, receiver, tag, WORLD)
        slots.append(make(builder, rank, call))
    if slots:
        add_launch(builder, rank, slots, again=False)


def add_persistent_collective(builder):
    call = pick_collective(builder)
    group = members(call.comm, builder.size)
    if not all(builder.has_slot(rank) for rank in group):
        return
    slots = {rank: make(builder, rank, call) for rank in group}
    for again in range(1 + builder.chance(30)):
        for rank, slot in slots.items():
            add_launch(builder, rank, [slot], again)


def add_partitioned(builder):
    sender, receiver = builder.pair()
    if not (builder.has_slot(sender) and builder.has_slot(receiver)):
        return
    send = Do("send", "partitioned", receiver, PARTITIONED_TAG, builder.comm_between(sender, receiver),
              value=builder.payload(receiver))
    sending = make(builder, sender, send)
    receiving = make(builder, receiver, send._replace(name="recv", peer=sender, value=0))
    for again in range(1 + builder.chance(20)):
        add_launch(builder, sender, [sending], again)
        add_launch(builder, receiver, [receiving], again)
        first, *others = (Do("ready", slot=sending, value=number) for number in builder.shuffled(range(PARTITIONS)))
        builder.extend(sender, first)
        if builder.chance(40):
            add_message(builder, *builder.shuffled([sender, receiver]))
        builder.add(sender, *others)
        if builder.chance(50):
            poll = Do("arrived", slot=receiving, value=builder.number(PARTITIONS), poll=1)
            builder.add(receiver, *builder.pick([[poll, PRINT], builder.loop(poll)]))
