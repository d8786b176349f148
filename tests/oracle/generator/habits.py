"""Habits that keep states apart: stale values, allocation on arrival, containers and counts of polls.

Most scripts never look at what their habits have left. Some print it, and some fail on one of its values.
"""
from generator.builder import PRINT
from scripts import ANY, LAST_SOURCE, Instruction as Do

TAG = 7  # that no other episode has


def note(builder):
    return Do("habit", builder.pick(["keep", "append", "append"]))


def add_funnel(builder):
    """All others send to rank 0, which may answer each."""
    answers, habit, style = builder.chance(45), note(builder), builder.pick(["receive", "receive", "probe", "poll"])
    for sender in range(1, builder.size):
        builder.add(sender, Do("send", "standard", 0, TAG, value=builder.payload(0)),
                    *[Do("recv", peer=0, tag=TAG), note(builder)] * answers)
        probe = Do("probe", peer=ANY, tag=TAG)
        finding = {"receive": [], "probe": [probe], "poll": builder.loop(probe)}[style]
        builder.add(0, *finding, Do("recv", peer=LAST_SOURCE if finding else ANY, tag=TAG), habit,
                    *[Do("send", "standard", LAST_SOURCE, TAG, value=builder.payload(sender))] * answers)


def add_reading(builder, rank):
    kind = builder.pick(["recall", "first", "total", "counted"])
    builder.add(rank, Do("habit", kind))
    if builder.chance(60):
        builder.extend(rank, PRINT)
    else:
        value = builder.number(3) if kind == "counted" else builder.pick([0, *builder.payloads[rank]])
        builder.extend(rank, Do("unless", value=value, jump=2), Do("abort"))


def sprinkle(builder):
    for chunks in builder.chunks:
        for chunk in chunks:
            chunk += [note(builder)] * builder.chance(30)


def build(builder, episodes):
    builder.work = Do("habit", "count")
    for episode in [*[builder.pick(episodes)] * builder.chance(40), add_funnel,
                    builder.pick(episodes + [add_funnel] * 8), *[builder.pick(episodes)] * builder.chance(40)]:
        episode(builder)
        if builder.chance(25):
            add_reading(builder, builder.rank() * builder.chance(30))
    sprinkle(builder)
    builder.add(0, Do("send", "standard", 1, TAG, value=builder.payload(1)))
    builder.add(1, Do("recv", peer=0, tag=TAG))
    if builder.chance(45):
        add_reading(builder, builder.rank() * builder.chance(30))
