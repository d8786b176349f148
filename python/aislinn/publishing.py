"""Writes a report in the formats that were asked for, and the files with the ranks' outputs."""
import argparse
import dataclasses
import io
import json
import os
import shutil
from collections.abc import Callable
from typing import IO, Any

from . import causes, files, sources, words
from .decoding import Misfit
from .errors import AislinnError
from .options import ALL
from .report import Report, from_json
from .text import to_bytes


def _spell_ranks(document: dict[str, Any]) -> None:
    findings = document.get("findings", [])
    for holder, member in [(document, "reason"), *((finding, "message") for finding in findings),
                           *((wait, "text") for finding in findings for wait in finding["waits"])]:
        if holder.get(member):
            holder[member] = words.spell_ranks(holder[member])


def complete(document: dict[str, Any]) -> Report:
    """The typed form of a fresh report. Both forms gain the words for the causes, and the excerpts of the source."""
    _spell_ranks(document)
    try:
        report = from_json(document)
    except Misfit as misfit:
        raise AislinnError(f"the explorer's report is damaged: {misfit}") from misfit
    report.sources = list(sources.collect(report))
    document["sources"] = list(map(dataclasses.asdict, report.sources))
    for finding, stored in zip(report.findings, document["findings"]):
        causes.complete(report, finding, stored)
    return report


def _renderer(kind: str) -> Callable[[Report], bytes]:
    try:
        if kind == "html":
            from .page import Page
            return Page().render
    except ModuleNotFoundError as error:
        raise AislinnError(f"report.html needs the Python package {error.name}: install it, or choose another "
                           "--report-type") from error
    from . import sarif, xml_report
    return sarif.render if kind == "sarif" else xml_report.render


@dataclasses.dataclass
class Written:
    reports: dict[str, str] = dataclasses.field(default_factory=dict)  # paths by kind
    failure: AislinnError | None = None  # the first

    def confirm(self) -> None:
        if self.failure:
            raise self.failure


class Publisher:
    """Writes what it can, and keeps a failure for when the diagnosis has been shown."""

    def __init__(self, chosen: argparse.Namespace) -> None:
        self._chosen = chosen
        self._renderers = {kind: _renderer(kind) for kind in chosen.report_type if kind != "json"}
        self.written = Written()

    def copy(self, source: IO[bytes], name: str) -> str | None:
        """Returns the path, if the file could be written."""
        path = os.path.join(self._chosen.report_dir, name)
        source.seek(0)
        try:
            with files.replacing(path) as file:
                shutil.copyfileobj(source, file)
        except AislinnError as error:
            self.written.failure = self.written.failure or error
            return None
        return path

    def write_reports(self, report: Report, document: dict[str, Any]) -> None:
        for kind in self._chosen.report_type:
            content = (json.dumps(document) + "\n").encode() if kind == "json" else self._renderers[kind](report)
            if path := self.copy(io.BytesIO(content), f"report.{kind}"):
                self.written.reports[kind] = path

    def write_outputs(self, report: Report) -> None:
        for output in report.outputs:
            wanted = self._chosen.stdout_write if output.stream == "stdout" else self._chosen.stderr_write
            for number, text in enumerate(output.samples if wanted == ALL else output.samples[:wanted]):
                self.copy(io.BytesIO(to_bytes(text)), f"{output.stream}-{output.rank}-{number}")
