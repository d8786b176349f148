"""Compares the explorer, with and without reduction, with the reference interpreter.

    compare.py BUILD run COUNT [SEED]     compares COUNT different random scripts, and prints what they covered
    compare.py BUILD large COUNT [SEED]   the same for larger ones, with the unreduced search as the reference
    compare.py BUILD show FILE            gives each verdict on a script, and the command that checks it
"""

import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import generator
import reference
from scripts import EMPTY, WINDOW_NAMES, parse

PROTOCOLS = ["full", "eager", "rendezvous"]
sys.path.append(str(Path(__file__).resolve().parents[2] / "python"))
from aislinn import options  # noqa: E402

SEARCHES = {"unreduced": {"reduction": False}, "default": {}, "breadth-first": {"search": "bfs"}}
SETTINGS = options.default_settings()
SETTINGS |= {"time_limit": 60, "max_polls": 1000, "max_states": 20000, "stdout_samples": 100000}
MOST_STATES = 1000  # of the reference; larger scripts are passed over


class Disagreement(AssertionError):
    pass


class Explorer:
    """batch.c, which keeps one Valgrind process for many searches."""

    def __init__(self, build):
        build = Path(build).resolve()
        self.command = [build / "oracle/batch", build / "prefix", build / "oracle/perform"]
        self.process = None

    def search(self, script, protocol, search):
        """Returns the report, or None if the explorer died."""
        self.process = self.process or subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        code = script.encode()
        settings = SETTINGS | SEARCHES[search] | {"ranks": len(script.ranks), "protocol": protocol}
        self.process.stdin.write(f"{len(code)} {json.dumps(settings)}\n".encode() + code)
        self.process.stdin.flush()
        if line := self.process.stdout.readline():
            return json.loads(line)
        self.close()
        return None

    def close(self):
        if self.process:
            self.process.communicate()
        self.process = None


def difference(expected, report):
    """How a report differs from the reference's verdict, or the empty string."""
    if report is None:
        return "the explorer died"
    errors = [finding["message"] for finding in report["findings"] if finding["severity"] == "error"]
    if report["verdict"] == "incomplete" or any(bound["kind"] == "polling" for bound in report["bounds"]):
        return f"undecided: {report['reason'] or report['bounds']}"
    if bool(errors) != bool(expected.error):
        return f"false alarm: {errors[0]}" if errors else f"missed error: {expected.error}"
    for output in report["outputs"] if not errors else ():
        texts = expected.outputs[output["rank"]] if output["stream"] == "stdout" else {""}
        found = set(output["samples"])
        if found != texts or output["count"] != len(texts):
            return (f"rank {output['rank']} has {output['count']} outputs for {len(texts)}: "
                    f"missed {sorted(texts - found)}, invented {sorted(found - texts)}")
    return ""


def unreduced_verdict(explorer, script, protocol):
    """For scripts that are too large for the reference."""
    report = explorer.search(script, protocol, "unreduced")
    if report is None:
        raise Disagreement(f"{protocol}, unreduced search: the explorer died\n{script}")
    if report["verdict"] == "incomplete" and report["stats"]["states"] >= SETTINGS["max_states"]:
        raise reference.TooLarge
    if report["verdict"] != "ok":
        return reference.Verdict(report["reason"] or report["findings"][-1]["class"])
    return reference.Verdict("", [set(output["samples"]) for output in report["outputs"]
                                  if output["stream"] == "stdout"])


def judge(explorer, script, large):
    """What to expect for each protocol. Raises reference.TooLarge."""
    if large:
        return [unreduced_verdict(explorer, script, protocol) for protocol in PROTOCOLS]
    full = reference.judge(script, "full", MOST_STATES)
    # `eager` has the same transitions, and only refuses fewer.
    eager = reference.judge(script, "eager", MOST_STATES) if full.error else full
    return [full, eager, reference.judge(script, "rendezvous", MOST_STATES)]


def compare(explorer, script, verdicts, searches):
    for protocol, expected in zip(PROTOCOLS, verdicts):
        for search in searches:
            if text := difference(expected, explorer.search(script, protocol, search)):
                raise Disagreement(f"{protocol}, {search} search: {text}\n{script}")


def features(script, verdicts):
    full = verdicts[0]
    yield f"verdict: {full.error or 'correct'}"
    if full.outputs and max(map(len, full.outputs)) > 1:
        yield "verdict: correct, with several outputs"
    if any(verdict != full for verdict in verdicts):
        yield "the protocol matters"
    if any(instruction.jump < 0 for instruction in script.instructions()):
        yield "has a loop"
    if any(instruction.name in WINDOW_NAMES for instruction in script.instructions()):
        yield "has a window"
    if any(instruction.name == "send" and instruction.value == EMPTY for instruction in script.instructions()):
        yield "has an empty message"
    yield from {f"has {instruction.name} {instruction.kind}".strip() for instruction in script.instructions()}


def check(explorer, script, large):
    """Returns the script's features, or raises Disagreement."""
    try:
        verdicts = judge(explorer, script, large)
    except reference.TooLarge:
        return ["passed over as too large"]
    compare(explorer, script, verdicts, ["breadth-first" if large else "unreduced", "default"])
    return ["compared", *features(script, verdicts)]


def run(explorer, count, seed, large):
    """Returns the number of scripts with each feature."""
    seen, tally, source = set(), Counter(), random.Random(seed)
    while tally["compared"] < count:
        script = generator.build(source.randbytes(generator.CHOICES), large)
        if script not in seen:
            seen.add(script)
            tally.update(check(explorer, script, large))
    return tally


def show(explorer, path):
    script, encoded = parse(path.read_text()), path.resolve().with_suffix(".bin")
    encoded.write_bytes(script.encode())
    for protocol in PROTOCOLS:
        expected = reference.judge(script, protocol)
        print(f"{protocol}: {expected.error or [sorted(texts) for texts in expected.outputs]}")
        for search in SEARCHES:
            print(f"  {search}: {difference(expected, explorer.search(script, protocol, search)) or 'agrees'}")
    print(f"aislinn -p={len(script.ranks)} --max-polls=1000 {explorer.command[-1]} {encoded}")


def main(build, command, subject, seed=0):
    explorer = Explorer(build)
    try:
        if command == "show":
            show(explorer, Path(subject))
            return
        for feature, count in sorted(run(explorer, int(subject), int(seed), large=command == "large").items()):
            print(f"{count:6} {feature}")
    except Disagreement as disagreement:
        sys.exit(f"# {disagreement}")
    finally:
        explorer.close()


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 3 else sys.exit(__doc__)
