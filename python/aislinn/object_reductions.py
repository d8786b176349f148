"""mpi4py reduces objects with messages of its own. A cause among those is told of the method that the script calls."""
import dataclasses
import itertools
import re

from .report import Cause, Citation
from .sources import excerpt_at
from .story import Story, own_frames

_METHOD = re.compile(r"\.(allreduce|reduce|scan|exscan)\s*\(")
_OWN_MESSAGES = re.compile(r"\.\w*(send|recv)\w*\s*\(", re.IGNORECASE)


def _method(story: Story, call: Citation) -> str | None:
    frame = next(iter(own_frames(story.report, call.stack)), None)
    excerpt = frame and not frame.module and excerpt_at(story.report, frame.file, frame.line)
    text = excerpt.lines[frame.line - excerpt.first] if frame and frame.line and excerpt else ""
    found = _METHOD.search(text)
    return found[1] if found and not _OWN_MESSAGES.search(text) else None


def _visits(story: Story, call: Citation, rank: int, until: int) -> int | None:
    """How often the rank has come to the call's line before that event, if the trace tells."""
    earlier = [event for event in story.finding.trace if (event.id or 0) < until]
    frames = own_frames(story.report, call.stack)
    is_there = [own_frames(story.report, event.stack) == frames for event in earlier
                if event.kind == "call" and event.rank == rank]
    visits = sum(there for there, _ in itertools.groupby(is_there))
    return None if any(event.kind == "gap" for event in earlier) or all(is_there) else visits


def retell(story: Story, cause: Cause) -> None:
    call = cause.call
    if cause.kind not in ("skipped", "fewer") or call is None or (method := _method(story, call)) is None:
        return
    visits = _visits(story, call, cause.ranks[0], cause.event) if cause.kind == "skipped" and cause.event else None
    ordinal = None if visits is None else visits + 1
    cause.call = dataclasses.replace(call, function=method, arguments={}, ordinal=ordinal)
    line = own_frames(story.report, call.stack)[0]
    there = {each.rank for each in story.finding.locations if (each.file, each.line) == (line.file, line.line)}
    cause.others = sorted(rank for rank in there if rank is not None and rank not in cause.ranks)
