"""A stretch of a script with one kind of synchronisation on one window, and the accesses in it."""

from generator.builder import PRINT
from generator.collectives import add_collective
from generator.messages import add_completion, add_message
from scripts import ANY, NONE, RESULTS, Instruction as Do

FLAG, FLAG_RESULT = 2, RESULTS - 1  # the cell that loops poll, and that nothing else touches; and what they fetch into
EXPOSED_TAG = 5
AMONG_EPOCHS = [add_message] * 4 + [add_collective, add_completion]


class Phase:
    def __init__(self, builder, window, large):
        self.builder, self.window = builder, window
        self.busyness = 70 if large else 25  # how many interludes in 100 have other calls
        self.operation = builder.pick(["sum", "replace", "swap", "max"])
        self.atomic_share = builder.pick([30, 60, 100, 100])
        self.assertive = builder.chance(25)
        self.fetching = [[] for _ in range(builder.size)]  # accesses whose results are still to be shown
        self.occupied = [False] * builder.size  # whether cell 0 may be the buffer of a pending message
        self.guests = []  # functions that add a phase on another window, in an interlude of this one

    def call(self, name, kind="", peer=0, **fields):
        return Do(name, kind, peer, window=self.window, **fields)

    def asserts(self, *words):
        return "+".join(word for word in words if self.assertive and self.builder.chance(30))

    def target(self):
        return self.builder.rank() if self.builder.chance(30) else 0

    def access(self, rank, target, requests=False):
        builder = self.builder
        if builder.chance(self.atomic_share):
            kind = builder.pick([self.operation] * 8 + ["no_op", "no_op", "sum"])
        else:
            kind = builder.pick(["put", "get"])
        access = self.call("access", kind, target, value=0 if kind in ("get", "no_op") else 1 + builder.number(8),
                           cell=int(builder.chance(25)))
        if kind != "swap" and builder.chance(20):
            access = access._replace(cell=0, count=2, value2=1 + builder.number(8))
        if kind in ("get", "no_op", "swap") or (kind != "put" and builder.chance(80)):
            if builder.results_used[rank] + access.count > FLAG_RESULT:
                return
            access = access._replace(result=builder.results_used[rank])
            builder.results_used[rank] += access.count
            self.fetching[rank].append(access)
        if requests and kind != "swap" and builder.chance(15):
            access = access._replace(slot=builder.request(rank))
        builder.add(rank, access)

    def local_access(self, rank):
        load = self.call("load", cell=int(self.builder.chance(40) or self.occupied[rank]))
        self.builder.add(rank, *self.builder.pick([[load, PRINT], [load._replace(name="store", value=9)]]))

    def complete(self, rank, call, target=ANY):
        self.builder.add(rank, call)
        for access in self.fetching[rank][:]:
            if target in (ANY, access.peer):
                self.fetching[rank].remove(access)
                for result in range(access.result, access.result + access.count):
                    self.builder.add(rank, Do("show", result=result), PRINT)

    def add_exposed_message(self):
        """One end has its buffer in the window. Its rank then leaves that cell alone until it has waited."""
        builder = self.builder
        sender, receiver = builder.pair()
        calls = {sender: Do("send", builder.pick(["standard", "synchronous"]), receiver, EXPOSED_TAG, value=7),
                 receiver: Do("recv", "", sender, EXPOSED_TAG)}
        rank = builder.pick([sender, receiver, receiver])
        if self.occupied[rank] or self.assertive:
            return
        slot = builder.request(rank) if builder.chance(60) else NONE
        calls[rank] = calls[rank]._replace(exposed=1, window=self.window, slot=slot)
        self.occupied[rank] = slot != NONE
        for rank, call in calls.items():
            builder.add(rank, call)

    def add_other(self):
        self.builder.pick(AMONG_EPOCHS + [lambda _: self.add_exposed_message()] * 2)(self.builder)

    def interlude(self):
        if self.guests and self.builder.chance(50):
            self.guests.pop()()
        elif self.builder.chance(self.busyness):
            self.add_other()
        if self.builder.chance(20):
            self.local_access(self.target())
