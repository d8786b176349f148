"""A window that all ranks share, by sections 12.2.3 and 12.7 of the MPI standard. There is one memory, and each load
and store takes effect at once. Atomic cells are sequentially consistent, and apart from the plain ones."""
from reference import collectives, requests
from scripts import Instruction

FENCE = Instruction("collective", "barrier")


def sync(state, rank):
    """The rank's stores become visible to whoever learns of this, and it sees those of which it has learnt so."""
    for other, _, _, _, synced in state.memory.get("accesses", ()):
        state.known[rank] |= synced if other == rank else 0
    state.memory["synced", rank] = state.known[rank]


def access(state, rank, call):
    stores, earlier = call.kind == "store", state.memory.get("accesses", frozenset())
    conflicts = [(done, synced if wrote else 0) for other, cell, wrote, done, synced in earlier
                 if other != rank and cell == call.cell and (wrote or stores)]
    if any(not state.known[rank] & done for done, _ in conflicts):
        state.find("mpi/data-race")
    elif any(synced & ~state.memory.get(("synced", rank), 0) for _, synced in conflicts):
        state.find("mpi/data-race/sync")
    state.known[rank] |= state.fact(rank)
    state.memory["accesses"] = earlier | {(rank, call.cell, stores, state.fact(rank), state.fact(rank, "synced"))}
    if stores:
        state.memory["plain", call.cell] = call.value
    else:
        state.seen[rank] = state.memory.get(("plain", call.cell), 0)


def begin(state, rank, call, slot):
    """Returns whether the rank then waits."""
    if call.kind in ("load", "store"):
        access(state, rank, call)
        return False
    if call.kind in ("sync", "fence", "lock", "unlock"):
        sync(state, rank)
    if call.kind == "fence":
        collectives.start(state, rank, FENCE, slot, series="shared")
    if call.kind == "unlock":
        state.memory["lock"] = (False, state.known[rank])
    return call.kind not in ("sync", "unlock")


def spins(call):
    return call.name == "shared" and call.kind in ("spin", "grab")


def update(state, rank, call):
    """A store starts a new sequence of releases, and an update goes on with the one that it reads."""
    value, released = state.memory.get(("atomic", call.cell), (0, 0))
    if (call.kind == "spin" and not value) or (call.kind == "grab" and value):
        return
    after = state.copy()
    if call.kind != "set":
        after.seen[rank] = value
        after.known[rank] |= released
    sync(after, rank)
    if call.kind in ("set", "add", "grab"):
        after.memory["atomic", call.cell] = (call.value + value * (call.kind == "add"), after.known[rank])
    yield after, False


def returns(state, rank, call, slot):
    if call.kind == "fence":
        for after, early in requests.waits(state, rank, "all", [slot]):
            sync(after, rank)
            yield after, early
    elif call.kind != "lock":
        yield from update(state, rank, call)
    elif not (lock := state.memory.get("lock", (False, 0)))[0]:
        after = state.copy()
        after.known[rank] |= lock[1]
        after.memory["lock"] = (True, 0)
        sync(after, rank)
        yield after, False
