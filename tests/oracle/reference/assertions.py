"""What the assertions of epochs promise, by section 12.5.5 of the MPI standard, and which epochs exclude each other.

Each of `state.windows` also maps:
    ("stored", rank)        to True, from a store until the rank's next synchronisation
    ("other epoch", rank)   to True, if the rank has accessed in another epoch since a fence that may have opened one
    ("epochs", target)      to each lock and exposure there so far: its call, and the fact that it has ended
"""

BROKEN = "mpi/rma-sync/broken-assertion"


def note_store(state, rank, call):
    state.windows[call.window]["stored", rank] = True


def synchronise(state, rank, call):
    """MPI_MODE_NOSTORE: the local window was not updated by stores since the last synchronisation."""
    if state.windows[call.window].pop(("stored", rank), False) and "nostore" in call.asserts:
        state.find("mpi/rma-sync/false-assertion")


def check_update(state, opening):
    """MPI_MODE_NOPUT: the local window is not updated by a put or accumulate until the epoch ends."""
    if "noput" in opening.asserts:
        state.find(BROKEN)


def check_start(state, start, post, is_posted):
    """MPI_MODE_NOCHECK is given to both calls or to neither, and says that the post is over when the start comes."""
    if ("nocheck" in start.asserts, "nocheck" in post.asserts) not in ((False, False), (is_posted, is_posted)):
        state.find(BROKEN)


def note_other_epoch(state, rank, fence):
    if "nosucceed" not in fence.asserts:
        state.windows[fence.window]["other epoch", rank] = True


def check_fence(state, rank, call):
    """Section 12.5.1: two fences with accesses between them enclose an epoch, and a rank's epochs are disjoint."""
    if state.windows[call.window].pop(("other epoch", rank), False) and "noprecede" not in call.asserts:
        state.find("mpi/rma-sync/between-fences")


def exclusion(call, other):
    """Section 12.5.3: a window is never locked and exposed at once; MPI_MODE_NOCHECK says that no lock conflicts."""
    if call.name != other.name:
        return "mpi/rma-sync/locked-and-exposed"
    if "exclusive" in (call.kind, other.kind) and "nocheck" in call.asserts + other.asserts:
        return BROKEN
    return None


def open_epoch(state, rank, call, target):
    """For a lock or a post. Returns the fact that the epoch has ended, if some epoch of the script excludes it."""
    if not any(other and other.name in ("lock", "post") and other.window == call.window and exclusion(call, other)
               for code in state.program.code for other in code):
        return 0
    window, fact = state.windows[call.window], state.fact(rank, target)
    earlier = window.get(("epochs", target), frozenset())
    state.findings += tuple(sorted(key for other, ended in earlier
                                   if not state.known[rank] & ended and (key := exclusion(call, other))))
    window["epochs", target] = earlier | {(call, fact)}
    return fact
