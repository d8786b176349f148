"""Reports that are put together directly, for traces and texts that would be slow or awkward to get from a program."""
from collections import Counter


def report(ranks, findings=(), **members):
    frames = [{"function": "main", "file": "/home/a/x.c", "line": line, "user": True} for line in (1, 2, 3)]
    return {"format": 1, "verdict": "error" if findings else "ok", "findings": list(findings),
            "program": {"path": "/home/a/x", "ranks": ranks}, "stacks": [[frame] for frame in frames],
            "run": {"version": "1.0.0", "folder": "/home/a", "sha256": "0" * 64},
            "sources": [{"file": "/home/a/x.c", "first": 1, "lines": ["send();", "receive();", "meet();"]}]} | members


def ring_deadlock(ranks, events):
    """Messages go round a ring, with a barrier after each round, until every rank waits in a receive."""
    trace = []

    def add(kind, rank, **members):
        trace.append({"id": len(trace), "kind": kind, "rank": rank, **members})
        return len(trace) - 1

    def receive(rank):
        return add("call", rank, function="MPI_Recv", arguments={"source": str((rank - 1) % ranks)}, stack=1)

    while len(trace) < events:
        sends = [add("call", rank, function="MPI_Send", arguments={"dest": str((rank + 1) % ranks)}, stack=0)
                 for rank in range(ranks)]
        for rank in range(ranks):
            add("match", rank, send=sends[rank - 1], receive=receive(rank), source=(rank - 1) % ranks, tag=0, bytes=4)
        barriers = [add("call", rank, function="MPI_Barrier", stack=2) for rank in range(ranks)]
        add("collective", ranks - 1, calls=barriers)
    waits = [{"rank": rank, "function": "MPI_Recv", "event": receive(rank), "on": [(rank - 1) % ranks], "any": False,
              "text": "waits in MPI_Recv"} for rank in range(ranks)]
    locations = [{"rank": wait["rank"], "file": "/home/a/x.c", "line": 2, "function": "main", "label": "waits here",
                  "stack": 1, "event": wait["event"]} for wait in waits]
    return report(ranks, [{"class": "deadlock", "key": "mpi/deadlock", "name": "Deadlock", "severity": "error",
                           "message": "all ranks wait in MPI_Recv", "trace": trace, "waits": waits,
                           "locations": locations}])


def run_of(ranks, steps, left_out=range(0)):
    """Each step is a rank, a function with a line of its own, and whom it sends to. The last call of rank 0 fails."""
    trace, lines = [], {}

    def call(rank, function):
        trace.append({"id": len(trace) + 1, "kind": "call", "rank": rank, "function": function,
                      "stack": lines.setdefault(function, len(lines))})
        return len(trace)

    for rank, function, receiver in steps:
        send = call(rank, function)
        if receiver is not None:
            receive = call(receiver, f"receive from {function}")
            trace.append({"id": len(trace) + 1, "kind": "match", "rank": receiver, "send": send, "receive": receive,
                          "source": rank, "tag": 0, "bytes": 4})
    last = next(event for event in reversed(trace) if event["rank"] == 0 and event["kind"] == "call")
    if dropped := trace[left_out.start:left_out.stop]:
        held = Counter((event["rank"], event["function"]) for event in dropped if event["kind"] == "call")
        trace[left_out.start:left_out.stop] = [{"kind": "gap", "count": len(dropped), "holds": [
            {"function": function, "stack": lines[function], "count": count, "ranks": [rank]}
            for (rank, function), count in held.items()]}]
    finding = {"class": "crash", "key": "base/abort", "name": "Program aborted", "severity": "error", "message": "",
               "trace": trace, "locations": [{"rank": 0, "stack": last["stack"], "event": last["id"]}]}
    return report(ranks, [finding], stacks=[[{"file": "/home/a/x.c", "line": line + 1, "user": True}]
                                            for line in lines.values()])


def random_run(chance):
    """Phases of nested loops, in which some of the ranks take part, with a gap or without."""
    ranks = chance.choice([2, 3, 5, 9, 30])

    def block(depth):
        if depth and chance.random() < 0.6:
            return [step for _ in range(chance.randint(1, 3)) for step in block(depth - 1)] * chance.choice([1, 2, 5])
        function, offset = f"f{chance.randrange(200)}", chance.choice([None, 1, 2])
        return [(rank, function, offset and (rank + offset) % ranks)
                for rank in range(chance.randrange(ranks), ranks, chance.randint(1, 3))]

    steps = [(0, "first", None), *(step for _ in range(chance.randint(1, 30)) for step in block(2))]
    start = chance.randrange(len(steps))
    return run_of(ranks, steps, range(start, start + chance.choice([0, len(steps) // 2])))
