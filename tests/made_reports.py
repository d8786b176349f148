"""Reports that are put together directly, for traces and texts that would be slow or awkward to get from a program."""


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
