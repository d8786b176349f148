"""Phases of each kind of epoch. Epochs are closed as they were opened; races, deadlocks and false assertions come by
chance."""

from generator.builder import PRINT
from generator.messages import add_message
from generator.phase import FLAG, FLAG_RESULT, Phase
from scripts import ANY, NONE, Instruction as Do

BARRIER = Do("collective", "barrier")


def add_fence(phase, *shared):
    """All ranks give the `shared` assertions, but for a slip."""
    for rank in range(phase.builder.size):
        words = [word for word in shared if not phase.builder.chance(1)] + [phase.asserts("nostore", "noput")]
        phase.complete(rank, phase.call("fence", asserts="+".join(filter(None, words))))


def add_fences(phase):
    builder = phase.builder
    phase.interlude()
    add_fence(phase, *["noprecede"] * builder.chance(50))
    for is_last in [False] * builder.chance(30) + [True]:
        for _ in range(1 + builder.number(2) + is_last):
            phase.access(builder.rank(), phase.target())
            phase.interlude()
        add_fence(phase, *["nosucceed"] * (is_last or builder.chance(3)), *["noprecede"] * builder.chance(2))
    phase.interlude()


def add_locks_between_fences(phase):
    builder = phase.builder
    add_fence(phase, *["nosucceed"] * builder.chance(40))
    add_lock_epoch(phase, builder.rank(), phase.target())
    add_fence(phase, "nosucceed", *["noprecede"] * builder.chance(30))


def add_post_start(phase):
    builder = phase.builder
    edges = sorted({builder.pair() for _ in range(1 + builder.number(3))})
    origins, targets = sorted({origin for origin, _ in edges}), sorted({target for _, target in edges})
    unchecked = phase.assertive and builder.chance(50)

    def opening(name, ranks, *words):
        words = ["nocheck"] * (unchecked and not builder.chance(5)) + [phase.asserts(*words)]
        return phase.call(name, mask=sum(1 << rank for rank in ranks), asserts="+".join(filter(None, words)))
    posts = [(rank, opening("post", (origin for origin, target in edges if target == rank), "nostore", "noput"))
             for rank in targets]
    starts = [(rank, opening("start", (target for origin, target in edges if origin == rank))) for rank in origins]
    for calls in (starts, posts) if builder.chance(20) else (posts, starts):
        phase.interlude()
        for rank, call in calls:
            builder.add(rank, call)
        for target, origin in (edge[::-1] for edge in edges if unchecked and calls is posts and builder.chance(80)):
            add_message(builder, target, origin)
    for origin, target in edges:
        for _ in range(builder.pick([1, 1, 1, 1, 2, 0])):
            phase.access(origin, target)
    for rank in origins:
        phase.complete(rank, phase.call("complete"))
    phase.interlude()
    for rank in targets:
        builder.add(rank, *builder.pick([[phase.call("drain")], builder.loop(phase.call("drain"))]))
        if builder.chance(60):
            phase.local_access(rank)


def add_lock_epoch(phase, rank, target, nested=False):
    builder = phase.builder
    builder.add(rank, phase.call("lock", builder.pick(["exclusive", "shared"]), target,
                                 asserts=phase.asserts("nocheck")))
    for _ in range(1 + builder.chance(25)):
        if rank == target and builder.chance(60):
            phase.local_access(rank)
        else:
            phase.access(rank, target, requests=True)
        if builder.chance(30):
            phase.complete(rank, phase.call("flush", builder.pick(["", "local"]), target), target)
    if not nested and builder.chance(20):
        add_lock_epoch(phase, rank, (target + 1) % builder.size, nested=True)
    elif builder.chance(15):
        phase.add_other()
    phase.complete(rank, phase.call("unlock", peer=target), target)


def add_locks(phase):
    builder = phase.builder
    for rank in builder.distinct(2 + builder.chance(20)):
        add_lock_epoch(phase, rank, phase.target())
        phase.interlude()


def add_locks_on_both(phase, other):
    """Each rank holds a lock on one window while it locks the other."""
    builder, target = phase.builder, phase.target()
    for rank in builder.distinct(2):
        outer, inner = builder.shuffled([phase, other])
        builder.add(rank, outer.call("lock", builder.pick(["exclusive", "shared"]), target))
        outer.access(rank, target)
        add_lock_epoch(inner, rank, target, nested=True)
        outer.complete(rank, outer.call("unlock", peer=target))


def add_turns(phase, flags):
    """Two ranks access a cell in turn. The first tells the second by a message or a flag, or they share a spin lock.

    The flag is in the window of `flags`, which may be the same phase.
    """
    builder, target = phase.builder, phase.target()
    first, second = builder.distinct(2)
    flag = flags.call("access", "replace", target, cell=FLAG, result=FLAG_RESULT)
    flush = flags.call("flush", peer=target)
    spin = [flush, Do("show", result=flag.result)]
    style, locks = builder.pick(["message", "flag", "flag", "mutex", "none"]), []
    for rank in (first, second):
        for own in [phase] + [flags] * (flags is not phase):
            locks.append((rank, own, ANY if builder.chance(40) else target))
            builder.add(rank, own.call("lock", "shared", locks[-1][2], asserts=own.asserts("nocheck")))
        if style == "mutex":
            builder.add(rank, flag._replace(value=1), *spin, Do("if", value=1, jump=-3))
        elif style == "flag" and rank == second == target and builder.chance(70):
            builder.add(rank, flags.call("spin", builder.pick(["", "", "probe", "flush"]), cell=FLAG))
        elif style == "flag" and rank == second:
            builder.add(rank, flag._replace(kind="no_op"), *spin, Do("if", value=0, jump=-3))
        elif style == "message" and rank == second:
            add_message(builder, first, second)
        if rank == target and builder.chance(50):
            phase.local_access(rank)
        else:
            phase.access(rank, target, requests=True)
        if builder.chance(85):
            phase.complete(rank, phase.call("flush", builder.pick(["", "", "", "local"]), builder.pick([target, ANY])))
        if style == "mutex" or (style == "flag" and rank == first):
            builder.add(rank, flag._replace(value=int(style == "flag"), result=NONE), flush)
    for rank, own, peer in locks:
        own.complete(rank, own.call("unlock", peer=peer))


def add_barrier(builder):
    for rank in range(builder.size):
        builder.add(rank, BARRIER)


def add_on_two_windows(phase, other):
    builder = phase.builder
    if builder.chance(50):
        builder.pick([add_locks_on_both, add_turns])(phase, other)
        return
    guest = builder.pick([add_fences, add_post_start, lambda _: add_lock_epoch(other, builder.rank(), other.target())])
    phase.guests.append(lambda: guest(other))
    builder.pick([add_fences, add_post_start])(phase)
    while phase.guests:
        phase.guests.pop()()


def add_window_phases(builder, large):
    phase = Phase(builder, 0, large)
    kinds = [add_locks, add_locks, add_fences, add_post_start]
    if builder.chance(25):
        add_on_two_windows(phase, Phase(builder, 1, large))
    else:
        builder.pick(kinds * 2 + [lambda _: add_turns(phase, phase)] * 4 + [add_locks_between_fences])(phase)
    if builder.chance(15):
        if builder.chance(70):
            add_barrier(builder)
        builder.pick(kinds)(phase)
    if builder.chance(40):
        add_barrier(builder)
        builder.add(0, Do("load", cell=int(phase.occupied[0])), PRINT)
