"""Episodes of one message, in every form, and the completion of requests."""

from generator.builder import PRINT
from scripts import ANY, EMPTY, LAST_SOURCE, NONE, Instruction as Do


def add_send(builder, rank, peer, tag, comm, mode=None):
    mode = mode or builder.pick(["standard"] * 5 + ["synchronous", "synchronous", "buffered"])
    slot = builder.request(rank) if builder.chance(35) else NONE
    send = Do("send", mode, peer, tag, comm, slot, EMPTY if builder.chance(8) else builder.payload(peer))
    if builder.chance(3):
        send = send._replace(**builder.pick([{"type": "byte"}, {"type": "byte"}, {"type": "unsigned"}]
                                            + [{"count": 2}] * (mode != "buffered")))
    builder.add(rank, send)
    if slot != NONE and builder.chance(8):
        builder.extend(rank, Do("free", slot=slot))


def add_probing_receive(builder, rank, pattern):
    slot = builder.request(rank) if builder.chance(50) else NONE
    probe = pattern._replace(name="probe", slot=slot)
    style = builder.pick(["block", "block", "loop", "once"])
    if style == "once":
        builder.add(rank, probe._replace(poll=1), PRINT, Do("unless", value=0, jump=2), probe)
    else:
        builder.add(rank, *([probe] if style == "block" else builder.loop(probe)))
    if slot == NONE:
        builder.extend(rank, pattern._replace(peer=LAST_SOURCE) if builder.chance(75) else pattern, PRINT)
    else:
        builder.add(rank, Do("mrecv", slot=slot, value=int(builder.chance(30))), PRINT)


def add_receive(builder, rank, sender, tag, comm):
    wild = builder.chance(builder.wildness[rank])
    pattern = Do("recv", "", ANY if wild else sender, ANY if wild and builder.any_tag else tag, comm)
    style = builder.pick(["block"] * 4 + ["request"] * 4 + ["probe"] * 2)
    if style == "probe":
        add_probing_receive(builder, rank, pattern)
    elif style == "request" and (slot := builder.request(rank)) != NONE:
        builder.add(rank, pattern._replace(slot=slot), *[Do("free", slot=slot)] * builder.chance(6),
                    early=builder.chance(30))
    else:
        builder.add(rank, pattern, *[PRINT] * builder.chance(85))


def add_message(builder, sender=None, receiver=None):
    if sender is None:
        sender, receiver = builder.pair()
    comm = builder.comm_between(sender, receiver)
    tag = int(builder.chance(20))
    add_send(builder, sender, receiver, tag, comm)
    add_receive(builder, receiver, sender, tag ^ builder.chance(1), comm)


def add_completion(builder, rank=None):
    rank = builder.pick([rank for rank in range(builder.size) if builder.open[rank]] or [0]) if rank is None else rank
    slots = builder.open[rank]
    if not slots:
        return
    kind = builder.pick(["any", "all", "some", "any", "status"])
    chosen = [builder.pick(slots)] if kind == "status" or builder.chance(25) else slots[:]
    wait = Do("wait", kind, mask=sum(1 << slot for slot in chosen))
    style = builder.pick(["once", "loop"] + ["block"] * 3 * (kind != "status"))
    builder.add(rank, *builder.loop(wait) if style == "loop" else [wait._replace(poll=int(style == "once"))], PRINT)
    if kind == "all" and style != "once":
        builder.open[rank] = [slot for slot in slots if slot not in chosen]
