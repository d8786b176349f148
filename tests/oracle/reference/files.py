"""One file that all ranks have opened together, by sections 14.4 and 14.6 of the MPI standard.

An access takes effect, as a whole, at any time before its request is complete. `state.file` maps:
    ("cell", number)      to its value
    ("history", number)   to the accesses that have taken effect there
    ("synced", rank)      to what the rank knew at its last MPI_File_sync
    "size", "pointer"     to the number of cells, and to the shared pointer
"""

from typing import NamedTuple

from reference.state import Outcome, Request
from scripts import DONE, NONE, Instruction

RACE, UNSYNCED, TOLERATED = "mpi/io-race", "mpi/io-race/sync", "mpi/io-race/tolerated"


class Access(NamedTuple):
    call: Instruction
    cell: int  # NONE until the shared pointer has said where
    fact: int
    known: int


def issue(state, rank, call, slot):
    cell = NONE if call.kind.endswith("shared") else call.cell
    state.set_request(rank, slot, Request("file", subject=Access(call, cell, state.fact(rank), state.known[rank])))


def sync(state, rank):
    """Also for MPI_File_close."""
    if any(request and request.kind == "file" for request in state.requests[rank]):
        state.find("mpi/file-busy")
    histories = (history for key, history in state.file.items() if key[0] == "history")
    for origin, _, fact in frozenset().union(*histories):
        if origin == rank:
            state.known[rank] |= state.program.fact("synced", fact)
    state.file["synced", rank] = state.known[rank]


def inconsistency(state, rank, access, origin, wrote, fact):
    """Of an access with an earlier one that it conflicts with."""
    if not access.known & fact:
        return RACE
    if origin == rank or state.file.get(("synced", rank), 0) & state.program.fact("synced", fact):
        return None
    return UNSYNCED if wrote else TOLERATED


def touch(state, rank, access):
    """Returns what the access reports."""
    file, call, writes, faults = state.file, access.call, access.call.kind.startswith("write"), set()
    cells = range(access.cell, access.cell + call.count)
    for cell in () if state.program.is_atomic else cells:
        history = file.get(("history", cell), frozenset())
        faults |= {inconsistency(state, rank, access, *earlier) for earlier in history if writes or earlier[1]}
        file["history", cell] = history | {(rank, writes, access.fact)}
    state.findings += tuple(sorted(faults - {None}))
    if not writes:
        values = [file.get(("cell", cell), 0) for cell in cells if cell < file.get("size", 0)]
        return 2 + len(values) + 3 * sum(values)
    file.update({("cell", cell): call.value for cell in cells}, size=max(file.get("size", 0), cells.stop))
    return DONE


def effects(state):
    for rank, requests in enumerate(state.requests if state.program.has_file else ()):
        for slot, request in enumerate(requests):
            if not request or request.kind != "file" or request.outcome:
                continue
            after, access = state.copy(), request.subject
            if access.cell == NONE:
                pointer = state.file.get("pointer", 0)
                after.file["pointer"] = pointer + access.call.count
                after.set_request(rank, slot, request._replace(subject=access._replace(cell=pointer)))
            else:
                after.finish_request(rank, slot, Outcome(touch(after, rank, access), access.fact))
            yield after
