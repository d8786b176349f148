"""Scripts with threads, and scripts with a window that all ranks share."""
from generator.builder import PRINT
from scripts import ANY, CELLS, LAST_SOURCE, LEVELS, LINE, NONE, WORLD, Instruction as Do, Script

FIRST_SLOTS = (0, 3)  # of each thread, which has two


class Team:
    """The code of each thread of each rank. The checker tries the orders of locks and tickets only around calls, and
    doesn't let a thread that spins on a flag overtake the one that has set it before that comes to a lock or a call."""

    def __init__(self, builder):
        self.builder, self.size = builder, builder.pick([2, 2, 3])
        self.code = [[[] for _ in range(1 + (rank == 0 or builder.chance(45 if self.size == 2 else 10)))]
                     for rank in range(self.size)]
        self.slots = {}
        self.level = builder.pick([LEVELS[0]] * 6 + [LEVELS[1]] * 3 + [LEVELS[2]])
        self.locks = 85 if self.level == "serialized" else 20
        self.handover = builder.pick(["semaphore", "flag"])
        self.payloads = iter(range(5, 60))

    def thread(self, rank):
        return rank, self.builder.number(len(self.code[rank])) * (self.level != "funneled" or self.builder.chance(15))

    def slot(self, thread):
        used = self.slots.setdefault(thread, [])
        if len(used) == 2:
            return NONE
        used.append(FIRST_SLOTS[thread[1]] + len(used))
        return used[-1]

    def add(self, thread, *calls):
        code = self.code[thread[0]]
        locks = len(code) > 1 and self.builder.chance(self.locks)
        tickets = len(code) > 1 and not locks and self.builder.chance(24) and calls[0].name in ("send", "recv")
        tickets &= self.handover != "flag"
        code[thread[1]] += [*[Do("acquire")] * locks, *[Do("ticket"), PRINT] * tickets, *calls,
                            *[Do("release")] * locks]


def add_send(team, thread, receiver, tag):
    builder = team.builder
    slot = team.slot(thread) if builder.chance(35) else NONE
    team.add(thread, Do("send", builder.pick(["standard", "standard", "synchronous"]), receiver, tag, slot=slot,
                        value=next(team.payloads)))
    code = team.code[thread[0]]
    if slot == NONE or len(code) == 1 or team.handover == "flag" or not builder.chance(50):
        return
    team.add(thread, Do("wait", "all", mask=1 << slot))
    if builder.chance(60):
        code[thread[1]].append(Do("signal", team.handover))
        code[1 - thread[1]].append(Do("await", team.handover))
    code[1 - thread[1]].append(Do("reuse", slot=slot))


def add_receive(team, thread, pattern):
    builder = team.builder
    style = builder.pick(["block"] * 4 + ["request", "request", "probe", "probe", "poll", "matched"])
    slot = team.slot(thread) if style in ("request", "matched") else NONE
    probe = pattern._replace(name="probe", slot=slot)
    if slot == NONE and style in ("probe", "poll"):
        finding = [probe] if style == "probe" else [probe._replace(poll=1), Do("if", value=0, jump=-1)]
        team.add(thread, *finding, pattern._replace(peer=LAST_SOURCE), PRINT)
    elif slot != NONE and style == "matched":
        team.add(thread, probe, Do("mrecv", slot=slot, value=1))
    else:
        team.add(thread, pattern._replace(slot=slot), *[PRINT] * (slot == NONE))


def add_message(team):
    builder = team.builder
    sender = builder.number(team.size)
    receiver = (sender + 1 + builder.number(team.size - 1)) % team.size
    tag = int(builder.chance(25))
    add_send(team, team.thread(sender), receiver, tag)
    add_receive(team, team.thread(receiver), Do("recv", "", ANY if builder.chance(35) else sender, tag))


def add_collective(team):
    call = Do("collective", "allreduce", comm=team.builder.pick([WORLD, LINE]), mask=(1 << team.size) - 1)
    for rank in range(team.size):
        team.add(team.thread(rank), call, PRINT)


def add_handover(team):
    code, kind = team.code[0], team.handover
    first = team.builder.number(2)
    code[first].append(Do("signal", kind))
    code[1 - first].append(Do("await", kind))


def build_threads(builder, large):
    team = Team(builder)
    for _ in range(2 + builder.number(2) + 2 * large):
        builder.pick([add_message] * 7 + [add_collective] * 2 + [add_handover])(team)
    for thread, used in team.slots.items():
        team.add(thread, Do("wait", "all", mask=sum(1 << slot for slot in used)), PRINT)
    ranks = [(Do("spawn", jump=len(first) + 3), *first, Do("join"), Do("end"), *helpers[0], Do("end")) if helpers
             else tuple(first) for first, *helpers in team.code]
    return Script(tuple(ranks), level=team.level)


def shared(kind, cell=0, value=0):
    return Do("shared", kind, cell=cell, value=value)


def add_accesses(builder, code, ranks, cell=None):
    for rank in ranks:
        own = builder.number(CELLS) if cell is None else cell
        stores = builder.chance(50)
        code[rank] += [shared("store", own, 1 + builder.number(9))] if stores else [shared("load", own), PRINT]


def order_all(builder, code):
    style = builder.pick(["fence", "barrier", "barrier"])
    for own in code:
        syncs = [[shared("sync")] * builder.chance(88) for _ in range(2)]
        own += [shared("fence")] if style == "fence" else [*syncs[0], Do("collective", "barrier"), *syncs[1]]


def hand_over(builder, code):
    """With a message, or with a flag on which the other spins or takes one look."""
    first, second = builder.shuffled(range(len(code)))[:2]
    cell, flag = builder.number(CELLS), builder.number(CELLS - 1)
    style = builder.pick(["message", "spin", "spin", "look"])
    add_accesses(builder, code, [first], cell)
    if style == "message":
        code[first] += [*[shared("sync")] * builder.chance(85), Do("send", "standard", second, value=5)]
        code[second] += [Do("recv", peer=first), *[shared("sync")] * builder.chance(85)]
    else:
        code[first] += [shared(builder.pick(["set", "add"]), flag, 1 + builder.number(2))] * builder.chance(95)
        code[second] += [shared("spin", flag)] if style == "spin" else [shared("get", flag), Do("if", value=0, jump=3)]
    code[second] += [shared("load", cell), PRINT]


def compete(builder, code):
    cell, style = builder.number(CELLS), builder.pick(["lock", "grab", "add", "add"])
    guards = {"lock": (shared("lock"), shared("unlock")),
              "grab": (shared("grab", CELLS - 1, 1), shared("set", CELLS - 1))}
    for rank in builder.shuffled(range(len(code)))[:2 + builder.chance(25)]:
        if style == "add":
            code[rank] += [shared(builder.pick(["add", "add", "set", "get"]), builder.number(CELLS - 1), 1), PRINT]
            continue
        is_guarded = builder.chance(92)
        code[rank] += guards[style][:is_guarded]
        add_accesses(builder, code, [rank], cell)
        code[rank] += guards[style][1:1 + is_guarded]


def build_shared(builder, large):
    code = [[] for _ in range(builder.pick([2, 2, 3]))]
    for _ in range(1 + builder.number(3) + 2 * large):
        episode = builder.pick([None, hand_over, hand_over, compete, compete])
        if episode:
            episode(builder, code)
        else:
            add_accesses(builder, code, builder.shuffled(range(len(code)))[:1 + builder.chance(40)])
        if builder.chance(60):
            order_all(builder, code)
    code[0].append(shared("sync"))
    return Script(tuple(map(tuple, code)))
