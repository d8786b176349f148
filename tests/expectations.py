"""What follows `=>` in a case's `// check:` line. tests/cases/README.md describes the format."""
import re
from dataclasses import dataclass
from pathlib import Path

VERDICTS = ("ok", "pass", "bounded", "incomplete")
NO_LINE = "none"


class Vague(ValueError):
    """The check would let a wrong finding pass, or can't be read."""


def marks_of(text):
    """The line of each mark, by its name. That of a plain mark is the empty string."""
    marks = {}
    for number, line in enumerate(text.splitlines(), 1):
        for name in re.findall(r"(?:/\*|!) HERE(?::([\w-]+))?(?= \*/| !|$)", line):
            if marks.setdefault(name, number) != number:
                raise Vague(f"the mark HERE{name and ':'}{name} stands on lines {marks[name]} and {number}")
    if "" in marks and len(marks) > 1:
        raise Vague(f"the plain mark on line {marks['']} is not the file's only mark, so it needs a name")
    return marks


def expected_lines(names, marks):
    if names == [NO_LINE]:
        return frozenset()
    if missing := [name for name in names or [""] if name not in marks]:
        raise Vague(f"there is no mark HERE:{missing[0]}" if names else "a finding needs at:NAME, or a plain mark")
    return frozenset(marks[name] for name in names or [""])


@dataclass(frozen=True)
class Expectation:
    kind: str  # one of VERDICTS, or a severity
    key: str
    lines: frozenset
    words: list
    outputs: dict

    @classmethod
    def parse(cls, text, marks):
        head, *rest = text.split()
        details = {"at": [], "says": [], "outputs": []}
        for name, _, value in (detail.partition(":") for detail in rest):
            if name not in details or not value:
                raise Vague(f"{name}:{value} is not one of at:NAME, says:WORD and outputs:R=N")
            details[name].append(value)
        outputs = dict(map(int, value.split("=")) for value in details["outputs"])
        if head in VERDICTS:
            if details["at"] or (details["says"] and head in ("ok", "pass")):
                raise Vague(f"{head} has no finding that at: or says: could be about")
            if head == "incomplete" and not details["says"]:
                raise Vague("incomplete needs says:WORD, for its reason")
            return cls(head, "", frozenset(), details["says"], outputs)
        if not (finding := re.fullmatch(r"(warn:)?(\w+(?:/[\w-]+)+)", head)):
            raise Vague(f"{head} is neither one key, such as mpi/deadlock, nor one of {', '.join(VERDICTS)}")
        return cls("warning" if finding[1] else "error", finding[2], expected_lines(details["at"], marks),
                   details["says"], outputs)

    def is_said_in(self, text):
        return all(word in text for word in self.words)

    def describes(self, finding, source):
        named = {place["line"] for place in finding["locations"]
                 if not place.get("role") and Path(place["file"] or "").name == source.name}
        return (finding["key"] == self.key and self.is_said_in(finding["message"])
                and (self.lines <= named if self.lines else not named))

    def assert_met(self, report, source):
        assert report["verdict"] == (self.kind if self.kind in ("error", "incomplete") else "ok"), report["reason"]
        if self.kind == "ok":
            assert report["findings"] == []
        elif self.kind == "bounded":
            assert any(self.is_said_in(str(bound)) for bound in report["bounds"]), report["bounds"]
        elif self.kind == "incomplete":
            assert self.is_said_in(report["reason"]), report["reason"]
        elif self.kind != "pass":
            found = [finding for finding in report["findings"] if finding["severity"] == self.kind]
            found = found[:1] if self.kind == "error" else found
            assert any(self.describes(finding, source) for finding in found), f"expected {self}, got " + str(
                [(finding["key"], [place["line"] for place in finding["locations"]], finding["message"])
                 for finding in found])
        counts = {output["rank"]: output["count"] for output in report["outputs"] if output["stream"] == "stdout"}
        assert {rank: counts[rank] for rank in self.outputs} == self.outputs, counts
