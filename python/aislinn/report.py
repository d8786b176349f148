"""The typed form of report.json. docs/report-format.md explains the members."""
import json
import os
from dataclasses import dataclass, field
from typing import Any, Literal

from .decoding import Misfit, decode
from .errors import AislinnError
from .options import MAX_RANKS

FORMAT = 1


@dataclass
class Frame:
    function: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    module: str | None = None
    user: bool = False


@dataclass
class Location:
    rank: int | None = None
    file: str | None = None
    line: int | None = None
    function: str | None = None
    label: str = ""
    stack: int | None = None
    event: int | None = None
    library: str | None = None
    thread: int = 0
    role: Literal["cause", "caller"] | None = None  # None for a place of the finding itself


@dataclass
class Held:
    """Calls in a gap: so many of each of these ranks."""
    function: str
    count: int
    ranks: list[int]
    stack: int | None = None


@dataclass
class Event:
    kind: Literal["call", "match", "collective", "return", "window", "file", "output", "exit", "gap"]
    id: int | None = None
    rank: int | None = None
    thread: int = 0
    choice: str | None = None
    function: str | None = None
    arguments: dict[str, str] | None = None
    stack: int | None = None
    ordinal: int | None = None
    send: int | None = None
    receive: int | None = None
    source: int | None = None
    tag: int | None = None
    bytes: int | None = None
    calls: list[int] | None = None
    call: int | None = None
    early: bool = False
    target: int | None = None
    stream: str | None = None
    text: str = ""
    status: int | None = None
    count: int = 0
    holds: list[Held] | None = None


@dataclass
class Printed:
    rank: int
    stream: Literal["stdout", "stderr"]
    text: str


@dataclass
class Wait:
    rank: int
    function: str = ""
    event: int | None = None
    on: list[int] = field(default_factory=list)
    any: bool = False
    text: str = ""
    thread: int | None = None
    on_threads: list[int] = field(default_factory=list)


@dataclass
class Side:
    ranks: list[int]
    function: str = ""
    arguments: dict[str, str] = field(default_factory=dict)


@dataclass
class Platform:
    differences: list[str]
    rules: dict[str, int] = field(repr=False)


@dataclass
class Citation:
    """A call that a cause speaks of. It may lie in a gap of the trace, or on another schedule."""
    rank: int
    function: str = ""
    arguments: dict[str, str] | None = None
    stack: int | None = None
    ordinal: int | None = None
    event: int | None = None
    sends: int | None = None


@dataclass
class Sequel:
    call: Citation
    send: Citation | None = None
    choice: str | None = None


@dataclass
class Passing:
    sequels: list[Sequel] = field(default_factory=list)
    calls_followed: int | None = None  # None if it was followed to its end


@dataclass
class Cause:
    kind: str
    text: str = ""
    ranks: list[int] = field(default_factory=list)
    event: int | None = None
    others: list[int] = field(default_factory=list)
    call: Citation | None = None
    instead: Citation | None = None
    send: Citation | None = None
    receive: Citation | None = None
    choice: str | None = None
    wanted_tag: int | None = None
    sent_tag: int | None = None
    argument: str | None = None
    passing: Passing | None = None

    def citations(self) -> list[Citation]:
        sequels = self.passing.sequels if self.passing else []
        later = [call for sequel in sequels for call in (sequel.call, sequel.send)]
        return [call for call in (self.call, self.instead, self.send, self.receive, *later) if call]


@dataclass
class Finding:
    class_: str
    key: str
    name: str
    severity: Literal["error", "warning"]
    message: str
    hint: str = field(default="", repr=False)
    locations: list[Location] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict, repr=False)
    schedule: dict[str, Any] | None = field(default=None, repr=False)
    trace: list[Event] = field(default_factory=list, repr=False)
    output: list[Printed] = field(default_factory=list, repr=False)
    waits: list[Wait] = field(default_factory=list, repr=False)
    sides: list[Side] = field(default_factory=list, repr=False)
    differing: list[str] = field(default_factory=list, repr=False)
    cycle: int | None = field(default=None, repr=False)
    platform: Platform | None = field(default=None, repr=False)
    cause: Cause | None = field(default=None, repr=False)

    @property
    def suspect(self) -> int:
        """The rank to replay: the odd one. But a choice is no fault of its rank, if another fails on its own."""
        if self.cause and self.cause.ranks and (self.waits or not self.cause.choice):
            return self.cause.ranks[0]
        return next((location.rank for location in self.locations if location.rank is not None), 0)


@dataclass
class Bound:
    kind: str
    value: int
    locations: list[Location] = field(default_factory=list)
    count: int = 0
    text: str = ""
    remedy: str = ""
    subjects: list[str] = field(default_factory=list)


@dataclass
class Tried:
    contraries: list[str] = field(default_factory=list)
    layouts: list[str] = field(default_factory=list)


@dataclass
class Output:
    rank: int
    stream: Literal["stdout", "stderr"]
    count: int | None = None
    samples: list[str] = field(default_factory=list)


@dataclass
class ChoiceSite:
    location: Location
    choices: int
    function: str = ""


@dataclass
class ExplorerStats:
    states: int = 0
    transitions: int = 0
    steps_run: int = 0
    bytes_sent: int = 0
    jobs_refused: int = 0


@dataclass
class Stats:
    states: int = 0
    transitions: int = 0
    steps_run: int = 0
    steps_cached: int = 0
    schedules: float | None = None
    depth: int = 0
    mpi_calls: int = 0
    message_sizes: list[int] = field(default_factory=list)
    restarts: int = 0
    init_seconds: float = 0
    seconds: float = 0
    peak_memory: int = 0
    explorers: list[ExplorerStats] = field(default_factory=list)
    steps_scouted: int = 0
    undivided: str | None = None


@dataclass
class Profile:
    rank: int
    instructions: list[int]
    allocations: list[int]
    allocated_bytes: list[int]
    mpi_calls: list[int]


@dataclass
class Program:
    path: str
    ranks: int
    arguments: list[str] = field(default_factory=list)
    debug_info: bool = True
    abi: str | None = "standard"


@dataclass
class Run:
    version: str
    folder: str
    sha256: str
    options: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    unsupported: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)


@dataclass
class Excerpt:
    file: str
    first: int
    lines: list[str]
    changed: bool = False


@dataclass
class WrittenFiles:
    folder: str
    files: int | None = None  # None if no schedule was complete
    failure: str | None = None


@dataclass
class Hunt:
    schedules: int
    deviations: int | None = None  # None until the plain schedule was complete


@dataclass
class Difference:
    kind: Literal["variable", "block", "clock"]
    location: Location
    percent: int
    name: str | None = None


@dataclass
class Report:
    verdict: Literal["ok", "error", "incomplete"]
    program: Program
    findings: list[Finding]
    run: Run = field(repr=False)
    reason: str | None = None
    cut_short: bool = field(default=False, repr=False)
    reason_locations: list[Location] = field(default_factory=list, repr=False)
    stacks: list[list[Frame]] = field(default_factory=list, repr=False)
    bounds: list[Bound] = field(default_factory=list, repr=False)
    tried: Tried | None = field(default=None, repr=False)
    outputs: list[Output] = field(default_factory=list, repr=False)
    choice_sites: list[ChoiceSite] = field(default_factory=list, repr=False)
    kept_apart: list[Difference] = field(default_factory=list, repr=False)
    hunt: Hunt | None = field(default=None, repr=False)
    stats: Stats = field(default_factory=Stats, repr=False)
    profile: list[Profile] = field(default_factory=list, repr=False)
    rules: dict[str, int] = field(default_factory=dict, repr=False)
    sources: list[Excerpt] = field(default_factory=list, repr=False)
    written_files: WrittenFiles | None = field(default=None, repr=False)

    @property
    def ok(self) -> bool:
        """Whether the search was complete and found no error."""
        return self.verdict == "ok"

    def __bool__(self) -> bool:
        """As `ok`, so that `assert aislinn.verify(...)` means what it seems to."""
        return self.ok

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    def frames(self, stack: int | None) -> list[Frame]:
        return [] if stack is None else self.stacks[stack]

    def locations(self) -> list[Location]:
        """All locations, wherever they stand."""
        holders: list[Finding | Bound] = [*self.findings, *self.bounds]
        return [*self.reason_locations, *(site.location for site in self.choice_sites),
                *(difference.location for difference in self.kept_apart),
                *(location for holder in holders for location in holder.locations)]


def _check_references(report: Report) -> None:
    ranks = report.program.ranks
    if not 1 <= ranks <= MAX_RANKS:
        raise Misfit(f"is not from 1 to {MAX_RANKS}", "program.ranks")
    if (report.verdict == "error") != bool(report.errors):
        raise Misfit("does not agree with the findings", "verdict")
    if report.verdict != "error" and (report.verdict == "incomplete") != bool(report.reason or report.cut_short):
        raise Misfit("does not agree with the reason", "verdict")
    causes = [finding.cause for finding in report.findings if finding.cause]
    if not all(0 <= rank < ranks for cause in causes for rank in (*cause.ranks, *cause.others)):
        raise Misfit(f"has a cause with a rank that is none of its {ranks}")
    items: list[Location | Event | Citation] = [call for cause in causes for call in cause.citations()]
    items += report.locations()
    items += [event for finding in report.findings for event in finding.trace]
    for item in items:
        if item.stack is not None and not 0 <= item.stack < len(report.stacks):
            raise Misfit(f"refers to stack {item.stack}, which it lacks")
        if item.rank is not None and not 0 <= item.rank < ranks:
            raise Misfit(f"refers to rank {item.rank}, but has {ranks} ranks")
        if item.rank is None and isinstance(item, Event) and item.kind != "gap":
            raise Misfit("has an event with no rank")
    for held in (held for item in items if isinstance(item, Event) for held in item.holds or ()):
        if not (held.stack is None or 0 <= held.stack < len(report.stacks)) or held.count < 1:
            raise Misfit("has a gap that holds calls from no stack of the report, or none")
    for row in report.profile:
        if {len(row.instructions), len(row.allocations), len(row.allocated_bytes), len(row.mpi_calls)} != {2}:
            raise Misfit("has a range that is not [least, most]", "profile")


def from_json(document: Any) -> Report:
    report = decode(Report, document)
    _check_references(report)
    return report


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


def load(path: str | os.PathLike[str]) -> tuple[Report, dict[str, Any]]:
    """The report in a file, both typed and as it was parsed."""
    try:
        with open(path, "rb") as file:
            document = json.load(file, parse_constant=_refuse_constant)
    except OSError as error:
        raise AislinnError(f"cannot read '{path}': {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise AislinnError(f"'{path}' is damaged, or is not a report.json: {error}") from error
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise AislinnError(f"'{path}' is not a report of Aislinn: it has no format number")
    if version > FORMAT:
        raise AislinnError(f"'{path}' has format {version}, and this Aislinn reads up to {FORMAT}: use a newer one")
    try:
        return from_json(document), document
    except Misfit as misfit:
        raise AislinnError(f"'{path}' is damaged: {misfit}") from misfit
