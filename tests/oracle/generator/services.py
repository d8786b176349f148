"""Ranks that ask each other, and serve whoever asks while they poll for their own replies and then for the end.

In most scripts the order of the services makes no difference. The others have a quirk or two through which it does.
"""
from generator.builder import PRINT
from generator.habits import add_reading, note
from scripts import ANY, LAST_SOURCE, SLOTS, Instruction as Do

REQUEST, REPLY, OTHER = 3, 4, 5  # tags; a second kind of request has the last
QUIRKS = ["notes", "notes", "notes", "prints", "tells the first", "tells the phase", "no end", "blocking end",
          "stops serving", "late receive", "chained", "sends a reply itself", "receives a request itself", "any tag",
          "two kinds", "sends another tag", "forwards", "gives up"]


class Plan:
    def __init__(self, builder):
        self.builder = builder
        self.quirks = {builder.pick(QUIRKS) for _ in range(builder.pick([0, 1, 1, 1, 2]))}
        self.replies = builder.chance(80)
        self.mode = builder.pick(["standard", "standard", "synchronous"])
        self.is_matched, self.drains = builder.chance(15), builder.pick(["", "", "again", "inner"])
        self.habit = note(builder) if builder.chance(70) else Do("habit", "count")
        self.requests = []
        for _ in range(builder.pick([2, 2, 1, 3])):
            client, server = builder.pair()
            if sum(client == other for other, *_ in self.requests) < 2:
                tag = builder.pick([REQUEST, OTHER]) if self.quirks & {"two kinds", "any tag"} else REQUEST
                self.requests.append((client, server, tag, builder.payload(server)))
        self.leaves, self.answer_slots = builder.chance(25), {}

    def reserve_slots(self, rank):
        """For answers that are not waited for until the end, if there are enough."""
        served = [value for _, server, _, value in self.requests if server == rank]
        if self.leaves and len(served) + 2 * sum(client == rank for client, *_ in self.requests) < SLOTS - 3:
            self.answer_slots[rank] = {value: self.builder.request(rank) for value in served}
            self.builder.open[rank].clear()

    def answer(self, rank, phase, tag):
        reply = Do("send", self.mode, LAST_SOURCE, REPLY + 2 * (tag == OTHER), value=40)
        if "tells the phase" in self.quirks:
            reply = reply._replace(value=40 + phase)
        if slots := self.answer_slots.get(rank):
            return [call for value, slot in slots.items()
                    for call in (Do("unless", value=value, jump=2), reply._replace(slot=slot))]
        if "tells the first" in self.quirks and self.builder.payloads[rank]:
            return [Do("habit", "first"), Do("if", value=self.builder.payloads[rank][0], jump=3), reply,
                    Do("goto", jump=2), reply._replace(value=41)]
        return [reply]

    def handler(self, rank, phase, tag):
        code = [Do("mrecv", slot=SLOTS - 3) if self.is_matched else Do("recv", peer=LAST_SOURCE, tag=tag)]
        code += [Do("habit", "append")] * ("tells the first" in self.quirks) + [self.habit] * ("notes" in self.quirks)
        code += [PRINT] * ("prints" in self.quirks) + self.answer(rank, phase, tag) * self.replies
        if "forwards" in self.quirks and not rank:
            code.append(Do("send", "standard", 1, 9, value=50))
        return code

    def serving(self, rank, phase, tag):
        probe = Do("probe", peer=ANY, tag=tag, poll=1, slot=SLOTS - 3 if self.is_matched else -1)
        body = self.handler(rank, phase, tag)
        if self.drains == "again":
            body.append(Do("goto", jump=-len(body) - 2))
        elif self.drains == "inner":
            body += [probe, Do("unless", value=0, jump=-len(body) - 1)]
        return [probe, Do("if", value=0, jump=len(body) + 1), *body]

    def poll(self, rank, phase, slots):
        """Serves until the requests in the slots are complete."""
        tags = sorted({tag for _, server, tag, _ in self.requests if server == rank})
        if "stops serving" in self.quirks and phase:
            tags = tags[1:]
        code = [call for tag in tags for call in self.serving(rank, phase, tag)]
        code.append(Do("wait", "all", mask=sum(1 << slot for slot in slots), poll=1))
        if "gives up" in self.quirks and not rank and not phase:
            return code
        return [*code, Do("if", value=0, jump=-len(code))] if slots else []

    def ask(self, rank):
        builder, code, late = self.builder, [], []
        for _, server, tag, value in (request for request in self.requests if request[0] == rank):
            send = Do("send", builder.pick(["standard", "synchronous"]) if self.replies else "synchronous", server, tag,
                      value=value, slot=builder.request(rank))
            wanted = ANY if "any tag" in self.quirks else REPLY + 2 * (tag == OTHER)
            receive = [Do("recv", peer=server, tag=wanted, slot=builder.request(rank))] if self.replies else []
            if self.quirks & {"late receive", "chained"} and code + [0] * ("late receive" in self.quirks):
                code, late = code + [send], late + receive
            else:
                code += builder.shuffled([send, *receive])
        if late:
            early = [call.slot for call in code if call.name == "recv"]
            code += [*self.poll(rank, 0, early), *[Do("probe", peer=ANY, tag=8, poll=1)] * (not early), *late]
        return code

    def interlude(self, rank):
        """Between a rank's two loops."""
        client, server, tag, _ = self.requests[0]
        if self.quirks & {"sends a reply itself", "sends another tag"} and rank in (client, server):
            tag = REPLY if "sends a reply itself" in self.quirks else 7
            name, kind, peer = ("send", "standard", client) if rank == server else ("recv", "", server)
            if self.builder.slots_used[rank] < SLOTS - 4:
                return [Do(name, kind, peer, tag, value=45, slot=self.builder.request(rank))]
        if "receives a request itself" in self.quirks and rank == server and self.builder.slots_used[rank] < SLOTS - 4:
            return [Do("recv", peer=client, tag=tag, slot=self.builder.request(rank))]
        return []

    def ending(self, rank):
        if "no end" in self.quirks:
            return []
        if "blocking end" in self.quirks:
            return [Do("collective", "barrier")]
        slot = self.builder.request(rank)
        return [Do("collective", "barrier", slot=slot), *self.poll(rank, 1, [slot])]


def build(builder):
    builder.size = min(builder.size, 3)
    del builder.chunks[builder.size:], builder.slots_used[builder.size:]
    plan = Plan(builder)
    for rank in range(builder.size):
        plan.reserve_slots(rank)
        builder.add(rank, *plan.ask(rank))
        slots = list(builder.open[rank])
        builder.add(rank, *plan.poll(rank, 0, slots), *[PRINT] * (bool(slots) and builder.chance(65)))
        if builder.chance(30):
            builder.add(rank, *plan.serving(rank, 0, REQUEST))
        builder.add(rank, *plan.interlude(rank), *plan.ending(rank))
        if "notes" in plan.quirks and builder.chance(70):
            add_reading(builder, rank)
    if "forwards" in plan.quirks:
        forwarded = sum(server == 0 for _, server, *_ in plan.requests)
        builder.add(1, *[Do("recv", peer=0, tag=9)] * forwarded, early=builder.chance(50))
