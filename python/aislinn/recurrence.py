"""Whether the finding that is to be replayed has come again on its schedule."""
from dataclasses import dataclass

from .errors import AislinnError
from .report import Finding, Location, Report
from .story import where

# Only the whole search can tell that a leak depends on the schedule.
_KEY_ON_ONE_SCHEDULE = {"mem/nondeterministic-leak": "mem/leak"}


@dataclass
class Raised:
    key: str
    locations: list[Location]


def _has_the_key(finding: Finding, raised: Raised) -> bool:
    return raised.key == _KEY_ON_ONE_SCHEDULE.get(finding.key, finding.key)


def _has_the_place(finding: Finding, raised: Raised) -> bool:
    """A livelock's schedule ends after a lap of its cycle, with the ranks anywhere in that."""
    if not finding.locations or (finding.cycle is not None and raised.key == finding.key):
        return True
    first = finding.locations[0]
    return any((other.file, other.line) == (first.file, first.line) for other in raised.locations)


def _named(report: Report, finding: Finding | Raised) -> str:
    place = where(report, finding.locations[0]) if finding.locations else ""
    return finding.key + (place and f" at {place}")


def confirm(report: Report, finding: Finding, all_raised: list[Raised]) -> str | None:
    """Raises an error if it hasn't. Returns a remark if it has, but a report of edition 1 named it otherwise."""
    if any(_has_the_key(finding, raised) and _has_the_place(finding, raised) for raised in all_raised):
        return None
    similar = [raised for raised in all_raised if _has_the_key(finding, raised) or _has_the_place(finding, raised)]
    if similar and report.rules.get("edition", 1) == 1:
        return f"The report has {_named(report, finding)}, and this schedule now leads to {_named(report, similar[-1])}"
    found = _named(report, (similar or all_raised)[-1]) if all_raised else "no finding"
    raise AislinnError(f"the finding does not recur: its schedule leads to {found}, and not to "
                       f"{_named(report, finding)}; the program's input or its libraries may have changed")
