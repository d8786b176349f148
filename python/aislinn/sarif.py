"""report.sarif: the findings in SARIF 2.1.0, which code-scanning services and editors read."""
import json
from typing import Any
from urllib.parse import quote

from . import words
from .report import Finding, Report
from .story import Spot, Story, short_path
from .text import printable, to_bytes

_Json = dict[str, Any]
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "SRCROOT"
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def _message(text: str) -> _Json:
    """Brackets would make a link, and braces a placeholder."""
    return {"text": printable(text).translate(_ESCAPES)}


def _artifact(path: str) -> _Json:
    uri = quote(to_bytes(path))
    return {"uri": "file://" + uri} if path.startswith("/") else {"uri": uri, "uriBaseId": _ROOT}


def _location(report: Report, spot: Spot | None, text: str) -> _Json:
    file = spot.file if spot and spot.file else report.program.path
    physical: _Json = {"artifactLocation": _artifact(short_path(report, file))}
    if spot and spot.file and spot.line:
        physical["region"] = {"startLine": spot.line}
    location = {"physicalLocation": physical} | ({"message": _message(text)} if text else {})
    if spot and spot.function:
        return location | {"logicalLocations": [{"name": printable(spot.function), "kind": "function"}]}
    return location


def _rule(finding: Finding) -> _Json:
    return {"id": finding.key, "shortDescription": {"text": finding.name},
            "help": {"text": finding.hint or finding.name}, "properties": {"tags": [finding.class_]}}


def _result(report: Report, finding: Finding, rule_index: int) -> _Json:
    story = Story(report, finding)
    places = [_location(report, place.first, "; ".join(place.captions)) for place in story.places]
    places = places or [_location(report, None, "")]
    result = {"ruleId": finding.key, "ruleIndex": rule_index, "level": finding.severity,
              "message": _message(f"{finding.name}: {words.sentence(finding.message)}"), "locations": places[:1],
              "relatedLocations": [place | {"id": number} for number, place in enumerate(places[1:])]}
    if story.choices:
        steps = [_location(report, choice.spot, choice.event.choice or "") for choice in story.choices] + places[:1]
        result["codeFlows"] = [{"threadFlows": [{"locations": [{"location": step} for step in steps]}]}]
    return result


def render(report: Report) -> bytes:
    rules = {finding.key: _rule(finding) for finding in report.findings}
    invocation: _Json = {"executionSuccessful": report.verdict != "incomplete"}
    if report.reason:
        invocation["toolExecutionNotifications"] = [
            {"level": "error", "message": _message(f"The check is incomplete: {report.reason}")}]
    run = {"tool": {"driver": {"name": "Aislinn", "version": report.run.version, "rules": list(rules.values())}},
           "originalUriBaseIds": {_ROOT: _artifact(report.run.folder.rstrip("/") + "/")},
           "invocations": [invocation],
           "results": [_result(report, finding, list(rules).index(finding.key)) for finding in report.findings]}
    return (json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n").encode()
