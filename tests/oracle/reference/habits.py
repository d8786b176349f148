"""What a rank notes of its way, and what it makes of that later."""
from scripts import MOST_COUNTED


def perform(state, rank, instruction):
    stale, items, count = state.memory.get((rank, "habits"), (0, (), 0))
    kind, seen = instruction.kind, state.seen[rank]
    state.memory[rank, "habits"] = (seen if kind == "keep" else stale, items + (seen,) * (kind == "append"),
                                    min(count + (kind == "count"), MOST_COUNTED))
    state.seen[rank] = {"recall": stale, "first": sum(items[:1]), "total": sum(items), "counted": count}.get(kind, seen)
