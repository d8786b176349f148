"""What it means that the explorer agrees with the reference on a script."""

import zlib

import reference
from explorer import MOST_STATES, SEARCHES, SETUPS, Died
from scripts import EMPTY, INTER

PROTOCOLS = ["full", "eager", "rendezvous"]
MOST_REFERENCE_STATES = 1000  # larger scripts are passed over
COMPARED, PASSED_OVER = "compared", "passed over as too large"


class Disagreement(AssertionError):
    def __init__(self, script, where, what):
        super().__init__(script, where, what)
        self.script, self.where, self.what = script, where, what

    def __str__(self):
        return f"# {', '.join(self.where)}: {self.what}\n{self.script}"


def keys_of(report, severity):
    return {finding["key"] for finding in report["findings"] if finding["severity"] == severity}


def ends_schedules(key):
    """After ranks have called collectives that don't fit together, --keep-going promises nothing more."""
    return key.startswith("mpi/collective-") and key != "mpi/collective-mismatch/missing"


def hangs_on_a_race(script, errors):
    """Racing accesses are tried in one order, which decides whether a compare-and-swap breaks MPI_MODE_NOPUT."""
    swaps = any(call.kind == "swap" for call in script.instructions())
    return {"mpi/rma-sync/broken-assertion"} if swaps and "mpi/rma-race" in errors else set()


def difference_of_findings(script, expected, report, keeps_going, is_whole):
    errors, warnings = keys_of(report, "error"), keys_of(report, "warning")
    if invented := (errors - expected.errors) | (warnings - expected.warnings):
        return f"false alarm: {min(invented)}"
    if is_whole and expected.errors and not errors:
        return f"missed error: {min(expected.first & expected.errors or expected.errors)}"
    promised = expected.first - hangs_on_a_race(script, errors) if keeps_going or not errors else set()
    if is_whole and not any(map(ends_schedules, errors)) and (missed := promised - errors - warnings):
        return f"missed finding: {min(missed)}"
    return ""


def difference_of_outputs(expected, report, is_whole):
    for output in report["outputs"]:
        texts = expected.outputs[output["rank"]] if output["stream"] == "stdout" else {""}
        found = set(output["samples"])
        if found - texts or output["count"] != len(found):
            return f"invented output: rank {output['rank']} has {output['count']}, with {sorted(found - texts)}"
        if is_whole and texts - found:
            return f"missed output: rank {output['rank']} can print {sorted(texts - found)}"
    return ""


def difference(script, expected, report, search):
    """How a report differs from the reference's verdict, or the empty string.

    --max-polls cuts only loops that do nothing else. So it loses nothing, unless several polls share their place, or
    are counted.
    """
    is_cut = any(bound["kind"] == "polling" for bound in report["bounds"])
    if search == "hunt":
        is_whole = "no schedule left" in report["reason"] and not any(call.jump < 0 or call.name == "spin"
                                                                      or call.kind in ("spin", "grab", "flag")
                                                                      for call in script.instructions())
        return difference_of_findings(script, expected, report, False, is_whole and bool(expected.errors))
    if report["reason"] or (is_cut and "max_polls" in SEARCHES[search]):
        return f"undecided: {report['reason'] or 'polls were cut'}"
    is_whole = not (is_cut and (script.shared or any(call.kind == "counted" for call in script.instructions())))
    return (difference_of_findings(script, expected, report, "keep_going" in SEARCHES[search], is_whole)
            or ("" if expected.errors else difference_of_outputs(expected, report, is_whole)))


def report_of(explorer, script, *where):
    try:
        return explorer.search(script, *where)
    except Died as death:
        raise Disagreement(script, where, f"the explorer died: {death}") from None


def unreduced_verdict(explorer, script, protocol, setup):
    """For scripts that are too large for the reference. It can't tell which errors come first."""
    report = report_of(explorer, script, protocol, "unreduced", setup)
    if report["stats"]["states"] >= MOST_STATES:
        raise reference.TooLarge
    if report["reason"]:
        raise Disagreement(script, (protocol, "unreduced", setup), f"undecided: {report['reason']}")
    errors, warnings = keys_of(report, "error"), keys_of(report, "warning")
    if "mem/write-to-pending-buffer" in errors and any(call.name == "free" for call in script.instructions()):
        raise reference.TooLarge  # until a search has its lesson on freed requests, it sees true errors behind this one
    outputs = [set(output["samples"]) for output in report["outputs"] if output["stream"] == "stdout"]
    return reference.Verdict(errors, warnings, set() if errors else warnings, outputs)


def judge(explorer, script, protocols, setup, large):
    """What to expect under each protocol. Raises reference.TooLarge."""
    if large:
        return {protocol: unreduced_verdict(explorer, script, protocol, setup) for protocol in protocols}
    return reference.judge(script, protocols, MOST_REFERENCE_STATES)


def compare(explorer, script, verdicts, searches, setup):
    for protocol, expected in verdicts.items():
        for search in searches:
            if what := difference(script, expected, report_of(explorer, script, protocol, search, setup), search):
                raise Disagreement(script, (protocol, search, setup), what)


def check_every_way(explorer, script):
    verdicts = reference.judge(script, PROTOCOLS)
    for setup in SETUPS:
        compare(explorer, script, verdicts, SEARCHES, setup)


def features(script, verdicts):
    full, calls = verdicts["full"], list(script.instructions())
    yield from (f"finding: {key}" for key in full.errors | full.warnings)
    facts = {
        "verdict: correct": not full.errors, "verdict: faulty": full.errors,
        "verdict: correct, with several outputs": not full.errors and max(map(len, full.outputs)) > 1,
        "verdict: faulty, with several kinds of first error": len(full.first & full.errors) > 1,
        "the protocol matters": any(verdict != full for verdict in verdicts.values()),
        "has a loop": any(call.jump < 0 for call in calls), "has a window": script.windows(),
        "has two windows": script.windows() > 1, "has an intercommunicator": INTER in script.comms(),
        "has an empty message": any(call.name == "send" and call.value == EMPTY for call in calls),
        "has an access of several elements": any(call.name == "access" and call.count > 1 for call in calls),
        "has a message buffer in a window": any(call.exposed for call in calls),
        "has a persistent request": any(call.persistent for call in calls)}
    yield from (name for name, holds in facts.items() if holds)
    yield from {f"has {call.name} {call.kind}".strip() for call in calls}
    yield from {f"has {call.name} {word}" for call in calls for word in call.asserts.split("+") if word}


def check(explorer, script, large, has_twins=False, setup=None):
    """Returns the script's features, or raises Disagreement. Without a setup, the script itself decides on some."""
    share = zlib.crc32(script.encode()) % 8
    setup = setup or {0: "two workers", 1: "three explorers", 2: "resumed"}.get(share, "one worker")
    try:
        verdicts = judge(explorer, script, PROTOCOLS, setup, large)
    except reference.TooLarge:
        return [PASSED_OVER]
    reduced = ["twins", "twins by default"] if has_twins or share % 3 == 1 else ["keep-going", "default"]
    compare(explorer, script, verdicts, ["breadth-first" if large else "unreduced", *reduced, *["hunt"] * (share == 5)],
            setup)
    if share == 7:
        compare(explorer, script, verdicts, reduced[:1], "self-check")
    return [COMPARED, f"setup: {setup}", *["setup: self-check"] * (share == 7), *features(script, verdicts)]
