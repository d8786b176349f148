"""The part of the generator that uses the window. Epochs are well formed; races and deadlocks come by chance."""

from scripts import ANY, NONE, RESULTS, Instruction as Do

PRINT = Do("print")
BARRIER = Do("collective", "barrier")
FLAG = 2  # the cell that loops poll, and that nothing else touches


class Phase:
    """A stretch of the script with one kind of synchronisation."""

    def __init__(self, builder, add_other, add_message, large):
        self.builder, self.add_other, self.add_message = builder, add_other, add_message
        self.busyness = 70 if large else 25  # how many interludes in 100 have other calls
        self.operation = builder.pick(["sum", "replace", "swap", "max"])
        self.atomic_share = builder.pick([30, 60, 100, 100])
        self.results_used = [0] * builder.size
        self.fetching = [[] for _ in range(builder.size)]  # accesses whose results are still to be shown

    def target(self):
        return self.builder.rank() if self.builder.chance(30) else 0

    def access(self, rank, target, requests=False):
        builder = self.builder
        if builder.chance(self.atomic_share):
            kind = builder.pick([self.operation] * 8 + ["no_op", "no_op", "sum"])
        else:
            kind = builder.pick(["put", "get"])
        access = Do("access", kind, target, value=0 if kind in ("get", "no_op") else 1 + builder.number(8),
                    cell=int(builder.chance(25)))
        if kind in ("get", "no_op", "swap") or (kind != "put" and builder.chance(80)):
            access = access._replace(result=self.results_used[rank] % RESULTS)
            self.results_used[rank] += 1
            self.fetching[rank].append(access)
        if requests and kind != "swap" and builder.chance(15):
            access = access._replace(slot=builder.request(rank))
        builder.add(rank, access)

    def local_access(self, rank):
        cell = int(self.builder.chance(40))
        self.builder.add(rank, *self.builder.pick([[Do("load", cell=cell), PRINT], [Do("store", cell=cell, value=9)]]))

    def complete(self, rank, call, target=ANY):
        self.builder.add(rank, call)
        for access in self.fetching[rank][:]:
            if target in (ANY, access.peer):
                self.fetching[rank].remove(access)
                self.builder.add(rank, Do("show", result=access.result), PRINT)

    def interlude(self):
        if self.builder.chance(self.busyness):
            self.add_other()
        if self.builder.chance(20):
            self.local_access(self.target())


def add_fences(phase):
    builder, ranks = phase.builder, range(phase.builder.size)
    phase.interlude()
    assertion = builder.pick(["", "noprecede"])
    for rank in ranks:
        builder.add(rank, Do("fence", assertion))
    for assertion in [""] * builder.chance(30) + ["nosucceed"]:
        for _ in range(1 + builder.number(2) + (assertion != "")):
            phase.access(builder.rank(), phase.target())
            phase.interlude()
        for rank in ranks:
            phase.complete(rank, Do("fence", assertion))
    phase.interlude()


def add_post_start(phase):
    builder = phase.builder
    edges = sorted({builder.pair() for _ in range(1 + builder.number(3))})
    origins, targets = sorted({origin for origin, _ in edges}), sorted({target for _, target in edges})
    posts = [(rank, Do("post", mask=sum(1 << origin for origin, target in edges if target == rank)))
             for rank in targets]
    starts = [(rank, Do("start", mask=sum(1 << target for origin, target in edges if origin == rank)))
              for rank in origins]
    for calls in (starts, posts) if builder.chance(20) else (posts, starts):
        phase.interlude()
        for rank, call in calls:
            builder.add(rank, call)
    for origin, target in edges:
        for _ in range(builder.pick([1, 1, 1, 1, 2, 0])):
            phase.access(origin, target)
    for rank in origins:
        phase.complete(rank, Do("complete"))
    phase.interlude()
    for rank in targets:
        builder.add(rank, *builder.pick([[Do("drain")], [Do("drain", poll=1), Do("if", value=0, jump=-1)]]))
        if builder.chance(60):
            phase.local_access(rank)


def add_lock_epoch(phase, rank, target, nested=False):
    builder = phase.builder
    builder.add(rank, Do("lock", builder.pick(["exclusive", "shared"]), target))
    for _ in range(1 + builder.chance(25)):
        if rank == target and builder.chance(60):
            phase.local_access(rank)
        else:
            phase.access(rank, target, requests=True)
        if builder.chance(30):
            phase.complete(rank, Do("flush", builder.pick(["", "local"]), target), target)
    if not nested and builder.chance(20):
        add_lock_epoch(phase, rank, (target + 1) % builder.size, nested=True)
    elif builder.chance(15):
        phase.add_other()
    phase.complete(rank, Do("unlock", peer=target), target)


def add_locks(phase):
    builder = phase.builder
    for rank in builder.distinct(2 + builder.chance(20)):
        add_lock_epoch(phase, rank, phase.target())
        phase.interlude()


def add_lock_all(phase):
    """Two ranks access a cell in turn. The first tells the second by a message or a flag, or they share a spin lock."""
    builder, target = phase.builder, phase.target()
    first, second = builder.distinct(2)
    flag = Do("access", "replace", target, cell=FLAG, result=RESULTS - 1)
    flush = Do("flush", peer=target)
    spin = [flush, Do("show", result=flag.result)]
    style = builder.pick(["message", "flag", "flag", "mutex", "none"])
    for rank in (first, second):
        builder.add(rank, Do("lock", "shared", ANY) if builder.chance(40) else Do("lock", "shared", target))
        unlock = Do("unlock", peer=builder.chunks[rank][-1][0].peer)
        if style == "mutex":
            builder.add(rank, flag._replace(value=1), *spin, Do("if", value=1, jump=-3))
        elif style == "flag" and rank == second == target and builder.chance(70):
            builder.add(rank, Do("spin", cell=FLAG))
        elif style == "flag" and rank == second:
            builder.add(rank, flag._replace(kind="no_op"), *spin, Do("if", value=0, jump=-3))
        elif style == "message" and rank == second:
            phase.add_message(builder, first, second)
        if rank == target and builder.chance(50):
            phase.local_access(rank)
        else:
            phase.access(rank, target, requests=True)
        if builder.chance(85):
            phase.complete(rank, Do("flush", builder.pick(["", "", "", "local"]), builder.pick([target, ANY])))
        if style == "mutex" or (style == "flag" and rank == first):
            builder.add(rank, flag._replace(value=int(style == "flag"), result=NONE), flush)
        if rank == first:
            first_unlock = unlock
    phase.complete(first, first_unlock)
    phase.complete(second, unlock)


def add_window_phases(builder, add_other, add_message, large):
    """`add_other` adds messages or a collective at random, and `add_message` a message between given ranks."""
    phase = Phase(builder, add_other, add_message, large)
    for number in range(1 + builder.chance(10)):
        for rank in range(builder.size if number else 0):
            builder.add(rank, BARRIER)
        kinds = [add_locks, add_locks, add_fences, add_post_start] + [add_lock_all] * 2 * (number == 0)
        builder.pick(kinds)(phase)
    if builder.chance(40):
        for rank in range(builder.size):
            builder.add(rank, BARRIER)
        builder.add(0, Do("load"), PRINT)
