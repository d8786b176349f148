"""report.xml, with the structure of Aislinn 0.5's, which spells values as Python prints them."""
from datetime import timedelta
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .report import Finding, Report
from .text import printable

_STREAMS = ("stdout", "stderr")
_NONDETERMINISTIC_LEAK = "mem/nondeterministic-leak"


def _add(parent: Element, tag: str, text: object = "", attributes: dict[str, object] | None = None) -> Element:
    element = SubElement(parent, tag, {name: printable(str(value)) for name, value in (attributes or {}).items()})
    element.text = printable(str(text))
    return element


def _non_freed_memory(report: Report) -> int | None:
    """The bytes that every schedule loses, which only a complete search can tell."""
    leaks = [finding for finding in report.findings if finding.class_ == "leak" and finding.key.startswith("mem/")]
    sizes = [leak.details.get("size", "") for leak in leaks if leak.key != _NONDETERMINISTIC_LEAK]
    return sum(int(size) for size in sizes if size.isdecimal()) if report.ok else None


def _add_analysis(root: Element, report: Report) -> None:
    analysis, stats = _add(root, "analysis"), report.stats
    for stream in _STREAMS:
        counts = [str(output.count) for output in report.outputs if output.stream == stream]
        _add(analysis, f"{stream}-outputs", ",".join(counts) or None)
    _add(analysis, "deterministic-non-freed-memory", _non_freed_memory(report))
    _add(analysis, "message-sizes", stats.message_sizes)
    _add(analysis, "init-time", timedelta(seconds=stats.init_seconds))
    _add(analysis, "execution-time", timedelta(seconds=stats.seconds))
    _add(analysis, "nodes", stats.states)
    _add(analysis, "mpi_calls", stats.mpi_calls)
    _add(analysis, "full-statespace", report.ok)
    _add(analysis, "speed", stats.states / stats.seconds if stats.seconds else 0.0)


def _add_finding(root: Element, finding: Finding) -> None:
    attributes: dict[str, object] = {"key": finding.key, "name": finding.name, "description": finding.message}
    if finding.waits:
        attributes["active_pids"] = sorted({wait.rank for wait in finding.waits})
    elif finding.locations and finding.locations[0].rank is not None:
        attributes["pid"] = finding.locations[0].rank
    attributes |= {name: value for name, value in finding.details.items()
                   if name.isascii() and name.isidentifier() and name not in attributes}
    _add(root, finding.severity, attributes=attributes)
    if finding.severity == "error":
        events = _add(root, "events")
        for event in finding.trace:
            if event.kind in ("call", "exit"):
                _add(events, "event", attributes={"name": event.function or "Exit", "pid": event.rank})


def _add_streams(root: Element, report: Report) -> None:
    written = [stream for stream in _STREAMS if f"{stream}_samples" in report.run.settings]
    streams = _add(root, "streams") if written else root
    for name in written:
        stream = _add(streams, "stream", attributes={"name": f"<{name}>"})
        for output in report.outputs:
            if output.stream == name:
                process = _add(stream, "process", attributes={"pid": output.rank})
                for text in output.samples:
                    _add(process, "output", text)


def _add_profile(root: Element, report: Report) -> None:
    profile = _add(root, "profile")
    for measure in ("instructions", "mpi_calls"):
        element = _add(profile, measure)
        ranges = [getattr(row, measure) for row in report.profile]
        for row, extremes in zip(report.profile, ranges):
            _add(element, f"process{row.rank}", sorted(set(extremes)))
        _add(element, "global", sorted({sum(column) for column in zip(*ranges)}))


def render(report: Report) -> bytes:
    root = Element("report")
    program = _add(root, "program")
    _add(program, "program-args", " ".join([report.program.path, *report.program.arguments]))
    _add(program, "processes", report.program.ranks)
    _add_analysis(root, report)
    for finding in report.findings:
        _add_finding(root, finding)
    _add_streams(root, report)
    if report.profile:
        _add_profile(root, report)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"
