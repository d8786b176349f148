"""A Hypothesis strategy for scripts.

A script is a sequence of episodes, each of which adds matching calls to a few ranks. That alone would be correct;
errors come from wildcards that take the wrong message, from calls that change places, and from a few slips.
"""

from hypothesis import strategies

from generator_builder import Builder
from generator_windows import add_window_phases
from reference_collectives import NEIGHBOURLY, ROOTED, UNROOTED
from scripts import ANY, CANCELLED, EMPTY, LAST_SOURCE, LINE, NOBODY, NONE, OTHERS, WORLD, Instruction as Do, members

PRINT = Do("print")
AGAIN = Do("if", value=0, jump=-1)
CHOICES = 300  # the bytes that make a script
LOOP_TAG, STOP_TAG, SIGNAL_TAG = 2, 3, 4
PER_RANK_COUNTS = ("v", "w", "reduce_scatter")  # how the names of such collectives end


def add_send(builder, rank, peer, tag, comm, mode=None):
    mode = mode or builder.pick(["standard"] * 5 + ["synchronous", "synchronous", "buffered"])
    slot = builder.request(rank) if builder.chance(35) else NONE
    builder.add(rank, Do("send", mode, peer, tag, comm, slot, EMPTY if builder.chance(8) else builder.payload(peer)))
    if slot != NONE and builder.chance(8):
        builder.extend(rank, Do("free", slot=slot))


def add_probing_receive(builder, rank, pattern):
    slot = builder.request(rank) if builder.chance(50) else NONE
    probe = pattern._replace(name="probe", slot=slot)
    style = builder.pick(["block", "block", "loop", "once"])
    if style == "once":
        builder.add(rank, probe._replace(poll=1), PRINT, Do("unless", value=0, jump=2), probe)
    else:
        builder.add(rank, *([probe] if style == "block" else [probe._replace(poll=1), AGAIN]))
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
    inside = {sender, receiver} <= set(members(builder.comm, builder.size))
    comm = builder.comm if builder.chance(50) and inside else WORLD
    tag = int(builder.chance(20))
    add_send(builder, sender, receiver, tag, comm)
    add_receive(builder, receiver, sender, tag ^ builder.chance(1), comm)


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


def add_completion(builder, rank=None):
    rank = builder.pick([rank for rank in range(builder.size) if builder.open[rank]] or [0]) if rank is None else rank
    slots = builder.open[rank]
    if not slots:
        return
    kind = builder.pick(["any", "all", "some", "any", "status"])
    chosen = [builder.pick(slots)] if kind == "status" or builder.chance(25) else slots[:]
    wait = Do("wait", kind, mask=sum(1 << slot for slot in chosen))
    style = builder.pick(["once", "loop"] + ["block"] * 3 * (kind != "status"))
    builder.add(rank, wait._replace(poll=int(style != "block")), *[AGAIN] * (style == "loop"), PRINT)
    if kind == "all" and style != "once":
        builder.open[rank] = [slot for slot in slots if slot not in chosen]


def add_collective(builder):
    comm = builder.pick([builder.comm, WORLD])
    group = members(comm, builder.size)
    kind = builder.pick(ROOTED * 2 + UNROOTED + NEIGHBOURLY * 3 * (comm == LINE))
    mask = builder.number(16) if kind.endswith(PER_RANK_COUNTS) else 0 if builder.chance(8) else 15
    call = Do("collective", kind, builder.pick(group) if kind in ROOTED else 0, comm=comm, mask=mask)
    nonblocking = builder.chance(35) and all(builder.has_slot(rank) for rank in group)
    slip = builder.pick(group) if builder.chance(3) else None
    for rank in group:
        if rank == slip and builder.chance(50):
            continue
        own = call._replace(kind="allreduce" if kind == "barrier" else "barrier", peer=0) if rank == slip else call
        builder.add(rank, own._replace(slot=builder.request(rank) if nonblocking else NONE),
                    *[PRINT] * (not nonblocking and builder.chance(50)))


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


FOR_TWO = ([add_message] * 8 + [add_completion] * 3 + [add_collective] * 4 + [add_branch] * 7 + [add_burst] * 2
           + [add_cancel] * 2 + [add_assertion] * 2 + [add_exchange, add_ready_send, add_nobody])
FOR_THREE = FOR_TWO + [add_late_sender] * 8 + [add_service, add_endless_loop, add_endless_loop]
AMONG_EPOCHS = [add_message] * 4 + [add_collective, add_completion]


def build(choices, large):
    builder = Builder(choices)
    builder.comm = builder.pick([WORLD, WORLD, LINE] + [OTHERS] * (builder.size > 2))
    if builder.chance(30):
        add_window_phases(builder, lambda: builder.pick(AMONG_EPOCHS)(builder), add_message, large)
    else:
        budget = 5 + builder.number(8) + 7 * large
        for _ in range(15):
            if builder.length() < budget:
                builder.pick(FOR_THREE if builder.size > 2 else FOR_TWO)(builder)
        if builder.chance(50):
            add_branch(builder)
    for rank in range(builder.size):
        if builder.open[rank] and builder.chance(55):
            add_completion(builder, rank)
    return builder.finish()


def scripts(large):
    # One draw for all choices: with a draw for each, half of the examples are repeats of earlier ones.
    return strategies.binary(min_size=CHOICES, max_size=CHOICES).map(lambda choices: build(choices, large))
