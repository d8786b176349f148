"""A script under construction, and the random choices that make it. A choice is a byte, and 0 is the simplest."""

from scripts import NONE, SLOTS, WORLD, Instruction, Script, members, peers

PRINT = Instruction("print")


class Builder:
    """Each rank's code is a list of chunks. A chunk's jumps stay inside it, so chunks may change places."""

    def __init__(self, choices):
        self.choices = iter(choices)
        self.size = self.pick([2, 3, 3, 3, 3, 4])
        self.prologues, self.chunks, self.open, self.payloads = ([[] for _ in range(self.size)] for _ in range(4))
        self.slots_used, self.results_used = [0] * self.size, [0] * self.size
        self.wildness = [self.pick([0, 100, 100, 50, 50]) for _ in range(self.size)]  # how many receives in 100
        self.any_tag = self.chance(30)
        self.comm = None
        self.work = Instruction("work")  # of a loop that polls
        self.is_atomic = self.uses_pointer = False  # of the file

    def number(self, end):
        return next(self.choices, 0) * end // 256

    def chance(self, percent):
        return percent == 100 or (percent > 0 and self.number(100) >= 100 - percent)

    def pick(self, items):
        return items[self.number(len(items))]

    def shuffled(self, items):
        items = list(items)
        return [items.pop(self.number(len(items)) if len(items) > 1 else 0) for _ in range(len(items))]

    def rank(self):
        return self.number(self.size)

    def distinct(self, count):
        return self.shuffled(range(self.size))[:count]

    def pair(self):
        """A sender and a receiver. Rank 0 receives most, so that messages compete."""
        receiver = self.rank() if self.chance(60) else 0
        return (receiver + 1 + self.number(self.size - 1)) % self.size, receiver

    def comm_between(self, sender, receiver):
        inside = sender in members(self.comm, self.size) and receiver in peers(self.comm, sender, self.size)
        return self.comm if self.chance(50) and inside else WORLD

    def loop(self, poll):
        """Polls until the answer is yes. A loop that works meanwhile is one that --max-polls can cut."""
        body = [self.work] * self.chance(25 if self.work.name == "work" else 70) + [poll._replace(poll=1)]
        return [*body, Instruction("if", value=0, jump=-len(body))]

    def payload(self, receiver):
        """A value that no other message has."""
        self.payloads[receiver].append(5 + sum(map(len, self.payloads)))
        return self.payloads[receiver][-1]

    def has_slot(self, rank):
        return self.slots_used[rank] < SLOTS - 2

    def request(self, rank):
        """A fresh slot, or NONE if all are used."""
        if not self.has_slot(rank):
            return NONE
        self.open[rank].append(self.slots_used[rank])
        self.slots_used[rank] += 1
        return self.open[rank][-1]

    def add(self, rank, *chunk, early=False):
        self.chunks[rank].insert(0 if early else len(self.chunks[rank]), list(chunk))

    def extend(self, rank, *instructions):
        self.chunks[rank][-1] += instructions

    def length(self):
        return sum(map(len, self.chunks))

    def finish(self):
        for rank, used in enumerate(self.slots_used):
            if used:
                self.add(rank, Instruction("wait", "all", mask=(1 << used) - 1), PRINT)
        ranks = tuple(tuple(sum(chunks, prologue)) for prologue, chunks in zip(self.prologues, self.chunks))
        buffered = max(sum(1 + call.persistent for call in code if call.kind == "buffered") for code in ranks)
        room = buffered - (buffered > 1 and self.chance(60))
        # The checker lets a poll deny a probed message if any send from the same place is cancelled.
        calls = {(call.name, call.poll) for code in ranks for call in code}
        return Script(ranks, room, self.chance(20) and not {("cancel", 0), ("probe", 1)} <= calls, self.is_atomic)
