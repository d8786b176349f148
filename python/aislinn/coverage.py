"""What a search covered, what it left open, and what to try when it could not finish."""
from . import words
from .report import Bound, Report
from .story import where

_MOST_NAMED = 3
_LIBRARIES = {"openmpi": "Open MPI", "mpich": "MPICH"}
_PROTOCOLS = {"full": "full (each send both buffered and not)", "eager": "eager (every send buffered)",
              "rendezvous": "rendezvous (no send buffered)"}


def protocol(report: Report) -> str:
    match report.run.settings.get("protocol", "full"):
        case [int(low), int(high)]:
            return f"buffered below {words.size(low)}, synchronous from {words.size(high)} on"
        case name:
            return _PROTOCOLS.get(str(name), str(name))


def extent(report: Report) -> str:
    """One sentence on how much was explored."""
    stats = report.stats
    size = f"{words.counted(stats.states, 'state')}, {stats.seconds:.2f} s"
    ranks = words.counted(report.program.ranks, "rank")
    if not report.ok:
        return f"Explored part of the schedules on {ranks} ({size})."
    if stats.schedules is None:
        return f"Every schedule on {ranks} is covered, among them some that loop ({size})."
    return f"Every schedule on {ranks} is covered ({words.counted(stats.schedules, 'distinct schedule')}, {size})."


def hunt(report: Report) -> list[str]:
    """What is known although the search didn't finish."""
    if not report.cut_short or not report.hunt or not report.hunt.schedules:
        return []
    line = f"The hunt followed {words.counted(report.hunt.schedules, 'complete schedule')}"
    if report.hunt.deviations:
        line += f", among them all with up to {words.counted(report.hunt.deviations, 'deviation')} from the plain one"
    elif report.hunt.deviations == 0:
        line += ": the plain one, with 0 deviations" + ", and some of the others" * (report.hunt.schedules > 1)
    return [line + "."]


def kept_apart(report: Report) -> list[str]:
    """Blocks that a library allocates under one call count as one."""
    percents: dict[str, int] = {}
    for difference in report.kept_apart:
        place = where(report, difference.location)
        subject = {"variable": f"`{difference.name}`" + (f" ({place})" if place else ""), "clock": "its clock",
                   "block": "what is allocated " + (f"at {place}" if place else "in a library")}[difference.kind]
        percents.setdefault(f"rank {difference.location.rank}: {subject}", difference.percent)
    return [f"{subject} differs in {percent}% of its states" for subject, percent in percents.items()]


def _some(items: list[str], more: bool = False) -> str:
    rest = ["more"] if more else [f"{len(items) - _MOST_NAMED:,} more"] if len(items) > _MOST_NAMED else []
    return words.joined(items[:_MOST_NAMED] + rest)


def _bound(report: Report, bound: Bound) -> str:
    spots = list(dict.fromkeys(filter(None, (where(report, location) for location in bound.locations))))
    if bound.kind == "polling":
        return (f"The polling bound applied{f' at {words.joined(spots)}' if spots else ''}: loops were followed for "
                f"{words.counted(bound.value, 'idle round')} while anything else could happen. --max-polls raises it.")
    line = (bound.text or bound.kind) + (f": {_some(bound.subjects)}" if bound.subjects else "")
    if spots:
        count = f"{words.counted(bound.count, 'place')}, " if bound.count > len(spots) or spots[_MOST_NAMED:] else ""
        line += f" ({count}at {_some(spots, more=bound.count > len(bound.locations))})"
    return f"{line}. {bound.remedy}".rstrip()


def bounds(report: Report) -> list[str]:
    """A line for each kind of thing that was assumed or skipped."""
    return [_bound(report, bound) for bound in report.bounds]


def scope(report: Report) -> dict[str, list[str]]:
    """What a verdict without errors covers and what not, under headings."""
    lines: dict[str, list[str]] = {"Bounds": [], "Platforms": [], "Layouts": []}
    if tried := report.tried:
        lines["Platforms"].append(f"The first, and a contrary one on which {'; '.join(tried.contraries)}."
                                  if tried.contraries else "Only the first.")
        if tried.layouts:
            lines["Layouts"].append(words.sentence("; ".join(tried.layouts)))
        elif report.ok:
            lines["Layouts"].append("Any: the program doesn't ask about nodes.")
    for bound in report.bounds:
        is_layout = bound.kind in ("platform/nodes", "platform/unfit-layout")
        heading = "Layouts" if is_layout else "Platforms" if bound.kind.startswith("platform/") else "Bounds"
        lines[heading].append(_bound(report, bound))
    if report.ok and not report.bounds:
        lines["Bounds"].append("None applied to this program.")
    return {heading: said for heading, said in lines.items() if said}


def silence(report: Report) -> str:
    """For a clean run without output."""
    dropped = [stream for stream in ("stdout", "stderr") if report.run.settings.get(stream) == "drop"]
    if not dropped:
        return "No rank printed anything."
    if len(dropped) == 2 or report.run.settings.get("stderr") == "stdout":
        return "What the ranks printed was discarded."
    return f"The ranks' {dropped[0]} was discarded, and no rank printed anything else."


def varying_outputs(report: Report) -> list[str]:
    """Counts are only known after a complete search."""
    groups: dict[tuple[str, int | None], list[int]] = {}
    for output in report.outputs:
        if (output.count or 0) > 1 or (report.ok and output.count is None):
            groups.setdefault((output.stream, output.count), []).append(output.rank)
    return [f"The {stream} of {words.ranks(ranks)} depends on the schedule: "
            f"{words.counted(count, 'different text') if count else 'too many different texts to count'}."
            for (stream, count), ranks in groups.items()]


def caveats(report: Report) -> list[str]:
    lines = []
    if library := _LIBRARIES.get(report.program.abi or ""):
        lines.append(f"The program is built for {library}, and ran with Aislinn's library in its place.")
    if not report.program.debug_info:
        lines.append("The program has no debug information, so there are no source lines, and buffers are not compared "
                     "with variables. Build it with -g.")
    if (ignored := report.run.settings.get("ignore")) and isinstance(ignored, list):
        lines.append(f"Findings are ignored for {', '.join(map(str, ignored))}.")
    return lines


def advice(report: Report) -> list[str]:
    """For a search that a limit or the user stopped. One that met something unsupported has its own remedy."""
    if not report.cut_short or not report.stats.states:
        return []
    functions = " ".join(site.function for site in report.choice_sites)
    suggestions = [
        (report.program.ranks > 3, "Use fewer ranks: most bugs show with 2 or 3."),
        (report.rules.get("threads", 1) > 2, "Use fewer threads: most bugs show with --threads=2."),
        (True, "Use a smaller input, or fewer iterations."),
        (any(part in functions for part in ("Recv", "recv", "robe")),
         "Name the source of a receive where it is known, in place of MPI_ANY_SOURCE."),
        (any(part in functions for part in ("Test", "Iprobe", "Improbe")), "Wait in place of polling."),
        (bool(report.choice_sites), "Keep the order of arrival out of memory, so that states merge: store by sender, "
         "and add up afterwards."),
        (any(difference.kind == "clock" for difference in report.kept_apart), "Leave out sleeps, or the timing."),
        (bool(report.choice_sites) and report.run.settings.get("protocol") == "full",
         "Check with -S eager and with -S rendezvous: they cover less than full, with fewer states."),
        (bool(report.choice_sites) and report.run.settings.get("search") != "hunt",
         "Look for errors with --search=hunt, which tries many more whole schedules."),
        (True, "Raise the limit, if one was reached, or add --workers."),
    ]
    return [text for applies, text in suggestions if applies]
