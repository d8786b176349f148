"""The report as the console shows it: the verdict, then a diagnosis in the manner of a compiler."""
import dataclasses
import shlex
from collections.abc import Iterator

from . import coverage, words
from .causes import Account
from .console import Console
from .report import Finding, Frame, Report
from .sources import excerpt_at, statement_at
from .story import Place, Spot, Story, event_text, places, where

_MOST_ROWS = 12
_MOST_EVENTS = 200
_MOST_CALLERS = 5
_GUTTER = "      |     "
_MOST_TRACED_WARNINGS = 3


def announce(console: Console, report: Report, written: list[str]) -> None:
    """The lines that scripts search for."""
    for finding in report.errors:
        console.info(f"Found error '{finding.name}'")
    for finding in report.warnings:
        console.warning(f"Found warning '{finding.name}'")
    if report.errors:
        console.info(f"{len(report.errors)} error(s) found", "error")
    elif report.ok:
        console.info("No errors found", "good")
    if report.reason:
        console.warning(f"The check is incomplete: {report.reason}")
    for path in written:
        console.info(f"Report written into '{path}'")
    if files := report.written_files:
        if files.files is None:
            console.warning(f"No files written into '{files.folder}': no schedule ran to its end")
        else:
            console.info(f"{files.files} file(s) of one schedule written into '{files.folder}'")
        if files.failure:
            console.warning(f"Not all files could be written into '{files.folder}': {files.failure}")


def explain(console: Console, report: Report, stored: str | None = None) -> None:
    """`stored` is the path of the report as JSON, if there is one."""
    if console.verbosity == 0:
        return
    diagnosis = _Diagnosis(console, report)
    for number, finding in enumerate(report.findings, 1):
        in_full = finding.severity == "error" or number <= _MOST_TRACED_WARNINGS
        console.lines(["", *diagnosis.finding(finding, in_full), *diagnosis.replay(finding, number, stored)])
    closing = [row for line in diagnosis.closing() for row in (console.wrapped(line) if console.width else [line])]
    if closing:
        console.lines(["", *closing])


def _at_most(rows: list[str], most: int = _MOST_ROWS) -> list[str]:
    return rows if len(rows) <= most + 1 else [*rows[:most], f"... and {len(rows) - most:,} more"]


class _Diagnosis:
    def __init__(self, console: Console, report: Report) -> None:
        self.report, self.paint, self.wrapped = report, console.paint, console.wrapped
        self.detailed = console.verbosity > 1

    def finding(self, finding: Finding, in_full: bool) -> Iterator[str]:
        story = Story(self.report, finding)
        first = story.places[0].first if story.places else None
        yield from self.wrapped(f"{self._prefix(first)}{self.paint(finding.severity + ':', finding.severity)} "
                                f"{self.paint(finding.name, 'bold')} [{self.paint(finding.key)}]")
        yield from self._what_and_why(story, first)
        if in_full and finding.severity == "error":
            yield from self._section("What each rank was doing:", _at_most([
                f"{words.ranks(doing.ranks)}: {self.paint(doing.text)}{self._aside(story.whereabouts(doing))}"
                for doing in story.activities()]))
        if in_full:
            yield from self._section("The choices that led here:", list(self._choices(story)))
        if self.detailed:
            yield from self._section("The end of the schedule:", list(self._schedule(story)))
        if finding.hint:
            yield from self.wrapped(f"  {self.paint('hint:', 'good')} {self.paint(finding.hint)}")

    def replay(self, finding: Finding, number: int, stored: str | None) -> Iterator[str]:
        if finding.severity == "error" and finding.schedule is not None:
            command = ["aislinn", "--replay", stored or "report.json", *["--finding", str(number)] * (number > 1),
                       "--rank", str(finding.suspect), "--gdb"]
            yield f"  {self.paint('replay:', 'good')} {self.paint(shlex.join(command))}"
            yield from [] if stored else ["    (after a check with --report-type=html+json)"]

    def _what_and_why(self, story: Story, heading: Spot | None) -> Iterator[str]:
        finding, account = story.finding, Account.of(story)
        message = self.wrapped("  " + self.paint(words.sentence(finding.message)), "  ")
        if account and account.leads:
            yield from self._cause(story, account, heading)
            yield from message
            yield from self._places(account.other_places(), None)
            return
        yield from message
        if finding.key == "base/exception" and finding.locations:
            yield from self._places([dataclasses.replace(place, callers=[]) for place in story.places], heading)
            yield from self._section("Traceback, innermost call first:", _at_most([
                f"{self.paint(frame.function or '')}{self._at(frame)}"
                for frame in self.report.frames(finding.locations[0].stack)]))
        else:
            yield from self._places(story.places, heading)
        yield from self._cause(story, account, None) if account else ()

    def _cause(self, story: Story, account: Account, heading: Spot | None) -> Iterator[str]:
        assert story.finding.cause
        yield from self.wrapped(f"  {self.paint('cause:', 'error')} {self.paint(story.finding.cause.text, 'bold')}")
        yield from self._places(account.places(), heading)
        if passing := account.passing():
            yield from self._section(passing[0] + ":", list(map(self.paint, passing[1])))

    def closing(self) -> Iterator[str]:
        report = self.report
        if report.reason:
            yield from self._unfinished(report.reason)
        if report.ok:
            yield coverage.extent(report)
        if report.ok or report.run.settings.get("protocol", "full") != "full":
            yield f"Send protocol: {self.paint(coverage.protocol(report))}."
        for note in (*coverage.bounds(report), *coverage.varying_outputs(report), *coverage.caveats(report)):
            yield self.paint(note)
        if report.stats.undivided:
            yield f"One explorer has made the search alone, since {self.paint(report.stats.undivided)}."
        if self.detailed:
            stats = report.stats
            yield (f"{stats.transitions:,} transitions, {stats.steps_run:,} steps run, {stats.steps_cached:,} "
                   f"from the cache, depth {stats.depth:,}, {words.size(stats.peak_memory)} of memory.")
            yield from (f"Explorer {number}: {words.counted(own.states, 'state')}, {own.steps_run:,} steps run, "
                        f"{words.size(own.bytes_sent)} sent." for number, own in enumerate(stats.explorers))
        for row in report.profile:
            ranges = ((row.instructions, "instruction"), (row.allocations, "allocation"), (row.mpi_calls, "MPI call"))
            yield f"Rank {row.rank}: " + ", ".join(
                f"{least:,} to " * (least != most) + words.counted(most, noun) for (least, most), noun in ranges)

    def _unfinished(self, reason: str) -> Iterator[str]:
        report = self.report
        if report.reason_locations and not (report.cut_short and report.choice_sites):
            label = self.paint("incomplete:", "warning")
            yield f"{self._prefix(report.reason_locations[0])}{label} {self.paint(reason)}"
            yield from self._places(places(report.reason_locations, report), report.reason_locations[0])
        yield coverage.extent(report)
        yield from coverage.hunt(report)
        if advice := coverage.advice(report):
            yield from self._section("States were kept apart by:",
                                     list(map(self.paint, coverage.kept_apart(report))))
            yield from self._section("Most choices were made by:", [
                f"{self.paint(site.function or 'a turn')}{self._at(site.location)}: "
                + words.counted(site.choices, "choice")
                for site in report.choice_sites[:5]])
            yield from self._section("What to try:", list(advice))

    def _places(self, all_places: list[Place], heading: Spot | None) -> Iterator[str]:
        """A first place that the heading has named needs no line of its own."""
        for number, place in enumerate(all_places[:_MOST_ROWS]):
            source = list(self._source(place.first))
            captions = self.paint(words.shortened("; ".join(place.captions), 300), "note")
            is_named = number == 0 and source and where(self.report, heading) == where(self.report, place.first)
            if not is_named:
                yield from self._note(place.first, captions)
            if source:
                yield from source[:-1]
                yield from self.wrapped(source[-1] + (f" {captions}" if is_named else ""), _GUTTER)
            yield from self._callers(place.callers)
        if len(all_places) > _MOST_ROWS:
            yield f"  ... and {words.counted(len(all_places) - _MOST_ROWS, 'more place')}"

    def _note(self, spot: Spot, text: str) -> Iterator[str]:
        return self.wrapped(f"{self._prefix(spot)}{self.paint('note:', 'note')} {text}")

    def _source(self, spot: Spot) -> Iterator[str]:
        """The statement, and a last line that points to it."""
        excerpt = excerpt_at(self.report, spot.file, spot.line)
        if not (excerpt and spot.line):
            return
        shown = {each: excerpt.lines[each - excerpt.first].expandtabs() for each in statement_at(excerpt, spot.line)}
        for number, text in shown.items():
            yield from self.wrapped(f"{number:5} | {self.paint(text)}", _GUTTER)
        indent = " " * (len(shown[min(shown)]) - len(shown[min(shown)].lstrip()))
        changed = " (the file has changed since the build)" if excerpt.changed else ""
        yield f"      | {indent}{self.paint('^', 'note')}{changed}"

    def _callers(self, callers: list[Frame]) -> Iterator[str]:
        for number, frame in enumerate(callers[:_MOST_CALLERS]):
            yield from self._note(frame, self.paint(f"called from {frame.function or 'here'}", "note"))
            yield from list(self._source(frame))[:-1] if number == 0 else ()
        if len(callers) > _MOST_CALLERS:
            yield f"  ... and {words.counted(len(callers) - _MOST_CALLERS, 'more caller')}"

    def _choices(self, story: Story) -> Iterator[str]:
        for choice in story.choices:
            if choice.left_out_before:
                yield f"... {words.counted(choice.left_out_before, 'more choice')}"
            mark = self.paint("decisive:", "bold") + " " if choice.is_decisive else ""
            yield f"{choice.number}. {mark}{self.paint(choice.event.choice or '')} {self.paint(choice.ends, 'faint')}"

    def _schedule(self, story: Story) -> Iterator[str]:
        for event in story.finding.trace[-_MOST_EVENTS:]:
            if event.kind != "return" or event.early:
                rank = "" if event.rank is None else f"rank {event.rank}: "
                yield f"{rank}{self.paint(event_text(event))} {self.paint(story.ends(event), 'faint')}"

    def _section(self, title: str, rows: list[str]) -> list[str]:
        lines = [line for row in rows for line in self.wrapped("    " + row)]
        return [f"  {self.paint(title, 'bold')}", *lines] if rows else []

    def _prefix(self, spot: Spot | None) -> str:
        return self.paint((where(self.report, spot) or self.report.program.path.rpartition("/")[2]) + ":", "bold") + " "

    def _at(self, spot: Spot | None) -> str:
        return self._aside(where(self.report, spot))

    def _aside(self, text: str) -> str:
        return self.paint(f" ({text})", "faint") if text else ""
