"""report.sarif: the findings in SARIF 2.1.0, which code-scanning services and editors read."""
import hashlib
import json
from collections import Counter
from typing import Any
from urllib.parse import quote

from . import words
from .causes import Account
from .report import Finding, Report
from .sources import excerpt_at, statement_at
from .story import Spot, Story, short_path
from .text import printable, to_bytes

_Json = dict[str, Any]
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "SRCROOT"
_FINGERPRINTS = ("aislinnFinding/v1", "primaryLocationLineHash")  # GitHub reads only the second
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def _message(text: str) -> _Json:
    """Brackets would make a link, and braces a placeholder."""
    return {"text": printable(text).translate(_ESCAPES)}


def _artifact(path: str) -> _Json:
    uri = quote(to_bytes(path))
    return {"uri": "file://" + uri} if path.startswith("/") else {"uri": uri, "uriBaseId": _ROOT}


def _location(report: Report, spot: Spot | None, text: str) -> _Json:
    file = spot.file if spot and spot.file else report.program.path
    path = short_path(report, file)
    physical: _Json = {"artifactLocation": _artifact(file if path.startswith("../") else path)}
    if spot and spot.file and spot.line:
        physical["region"] = {"startLine": spot.line}
    location = {"physicalLocation": physical} | ({"message": _message(text)} if text else {})
    if spot and spot.function:
        return location | {"logicalLocations": [{"name": printable(spot.function), "kind": "function"}]}
    return location


def _rule(report: Report, finding: Finding) -> _Json:
    hints = dict.fromkeys(each.hint for each in report.findings if each.key == finding.key and each.hint)
    return {"id": finding.key, "shortDescription": {"text": finding.name},
            "help": {"text": " ".join(hints) or finding.name}, "properties": {"tags": [finding.class_]}}


def _text(finding: Finding) -> str:
    is_named = finding.message.lower().startswith(finding.name.lower())
    cause = f" The cause: {finding.cause.text}." if finding.cause and finding.cause.text else ""
    return ("" if is_named else f"{finding.name}: ") + words.sentence(finding.message) + cause


def _landmark(report: Report, spot: Spot) -> list[str]:
    """A place, in terms that stay when lines move or are indented anew, and when the checkout does."""
    excerpt = excerpt_at(report, spot.file, spot.line)
    lines = [excerpt.lines[line - excerpt.first] for line in statement_at(excerpt, spot.line or 0)] if excerpt else []
    return [short_path(report, spot.file or ""), spot.function or "", "".join("".join(lines).split())]


def _fingerprints(report: Report, stories: list[Story]) -> dict[Story, str]:
    """Findings at statements that read alike are numbered in the order of their lines."""
    fingerprints, seen = {}, Counter[str]()
    for story in sorted(stories, key=lambda each: [line or 0 for place in each.places for _, line in place.lines]):
        stacks = {json.dumps([_landmark(report, place.first), *(_landmark(report, frame) for frame in place.callers)])
                  for place in story.places}
        digest = hashlib.sha256(json.dumps([story.finding.key, *sorted(stacks)]).encode()).hexdigest()[:32]
        seen[digest] += 1
        fingerprints[story] = f"{digest}:{seen[digest]}"
    return fingerprints


def _result(story: Story, rule_index: int, fingerprint: str) -> _Json:
    report, finding, account = story.report, story.finding, Account.of(story)
    cited = account.places() if account else []
    places = [_location(report, place.first, "; ".join(place.captions)) for place in story.places]
    places = places or [_location(report, None, "")]
    places += [_location(report, place.first, "; ".join(place.captions)) for place in cited]
    places += [_location(report, frame, "a caller") for place in story.places for frame in place.callers[:1]]
    result = {"ruleId": finding.key, "ruleIndex": rule_index, "level": finding.severity,
              "message": _message(_text(finding)), "locations": places[:1],
              "relatedLocations": [place | {"id": number} for number, place in enumerate(places[1:])],
              "partialFingerprints": dict.fromkeys(_FINGERPRINTS, fingerprint)}
    if story.choices:
        steps = [_location(report, choice.spot, choice.event.choice or "") for choice in story.choices] + places[:1]
        result["codeFlows"] = [{"threadFlows": [{"locations": [{"location": step} for step in steps]}]}]
    return result


def render(report: Report) -> bytes:
    rules = {finding.key: _rule(report, finding) for finding in report.findings}
    stories = [Story(report, finding) for finding in report.findings]
    fingerprints = _fingerprints(report, stories)
    invocation: _Json = {"executionSuccessful": report.verdict != "incomplete"}
    if report.reason:
        invocation["toolExecutionNotifications"] = [
            {"level": "error", "message": _message(f"The check is incomplete: {report.reason}")}]
    run = {"tool": {"driver": {"name": "Aislinn", "version": report.run.version, "rules": list(rules.values())}},
           "originalUriBaseIds": {_ROOT: _artifact(report.run.folder.rstrip("/") + "/")},
           "invocations": [invocation],
           "results": [_result(story, list(rules).index(story.finding.key), fingerprints[story]) for story in stories]}
    return (json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n").encode()
