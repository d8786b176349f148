"""The report as the console shows it: the verdict, then a diagnosis in the manner of a compiler."""
from collections.abc import Iterator

from . import coverage, words
from .console import Console
from .report import Finding, Report
from .sources import excerpt_at, statement_at
from .story import Place, Spot, Story, event_text, places, where

_MOST_ROWS = 12
_MOST_EVENTS = 200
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


def explain(console: Console, report: Report) -> None:
    if console.verbosity == 0:
        return
    diagnosis = _Diagnosis(console, report)
    for number, finding in enumerate(report.findings):
        in_full = finding.severity == "error" or number < _MOST_TRACED_WARNINGS
        console.lines(["", *diagnosis.finding(finding, in_full)])
    closing = list(diagnosis.closing())
    if closing:
        console.lines(["", *closing])


def _at_most(rows: list[str], most: int = _MOST_ROWS) -> list[str]:
    return rows if len(rows) <= most + 1 else [*rows[:most], f"    ... and {len(rows) - most:,} more"]


class _Diagnosis:
    def __init__(self, console: Console, report: Report) -> None:
        self.report, self.paint, self.detailed = report, console.paint, console.verbosity > 1

    def finding(self, finding: Finding, in_full: bool) -> Iterator[str]:
        story = Story(self.report, finding)
        first = story.places[0].first if story.places else None
        yield (f"{self._prefix(first)}{self.paint(finding.severity + ':', finding.severity)} "
               f"{self.paint(finding.name, 'bold')} [{self.paint(finding.key)}]")
        yield "  " + self.paint(words.sentence(finding.message))
        yield from self._places(story.places)
        if finding.key == "base/exception" and finding.locations:
            yield from self._section("Traceback, innermost call first:", _at_most([
                f"    {self.paint(frame.function or '')}{self._at(frame)}"
                for frame in self.report.frames(finding.locations[0].stack)]))
        if in_full and finding.severity == "error":
            yield from self._section("What each rank was doing:", _at_most([
                f"    {words.ranks(doing.ranks)}: {self.paint(doing.text)}{self._at(doing.spot)}"
                for doing in story.activities()]))
        if in_full:
            yield from self._section("The choices that led here:", list(self._choices(story)))
        if self.detailed:
            yield from self._section("The end of the schedule:", list(self._schedule(story)))
        if finding.hint:
            yield f"  {self.paint('hint:', 'good')} {self.paint(finding.hint)}"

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
        if self.detailed:
            stats = report.stats
            yield (f"{stats.transitions:,} transitions, {stats.steps_run:,} steps run, {stats.steps_cached:,} "
                   f"from the cache, depth {stats.depth:,}, {words.size(stats.peak_memory)} of memory.")
        for row in report.profile:
            ranges = ((row.instructions, "instruction"), (row.allocations, "allocation"), (row.mpi_calls, "MPI call"))
            yield f"Rank {row.rank}: " + ", ".join(
                f"{least:,} to " * (least != most) + words.counted(most, noun) for (least, most), noun in ranges)

    def _unfinished(self, reason: str) -> Iterator[str]:
        report = self.report
        if report.reason_locations and not (report.cut_short and report.choice_sites):
            label = self.paint("incomplete:", "warning")
            yield f"{self._prefix(report.reason_locations[0])}{label} {self.paint(reason)}"
            yield from self._places(places(report.reason_locations))
        yield coverage.extent(report)
        yield from coverage.hunt(report)
        if advice := coverage.advice(report):
            yield from self._section("States were kept apart by:",
                                     [f"    {self.paint(line)}" for line in coverage.kept_apart(report)])
            yield from self._section("Most choices were made by:", [
                f"    {self.paint(site.function or 'a turn')}{self._at(site.location)}: "
                + words.counted(site.choices, "choice")
                for site in report.choice_sites[:5]])
            yield from self._section("What to try:", [f"    {suggestion}" for suggestion in advice])

    def _places(self, all_places: list[Place]) -> Iterator[str]:
        for number, place in enumerate(all_places[:_MOST_ROWS]):
            file, line = place.first.file, place.first.line
            excerpt = excerpt_at(self.report, file, line)
            captions = self.paint(words.shortened("; ".join(place.captions), 300), "note")
            if number > 0 or not excerpt:
                yield f"{self._prefix(place.first)}{self.paint('note:', 'note')} {captions}"
            if excerpt and line:
                shown = {each: excerpt.lines[each - excerpt.first].expandtabs() for each in statement_at(excerpt, line)}
                source = shown[min(shown)]
                indent = " " * (len(source) - len(source.lstrip()))
                changed = " (the file has changed since the build)" if excerpt.changed else ""
                yield from (f"{each:5} | {self.paint(text)}" for each, text in shown.items())
                yield f"      | {indent}{self.paint('^', 'note')}{' ' + captions if number == 0 else ''}{changed}"
        if len(all_places) > _MOST_ROWS:
            yield f"  ... and {words.counted(len(all_places) - _MOST_ROWS, 'more place')}"

    def _choices(self, story: Story) -> Iterator[str]:
        previous = 0
        for choice in story.choices:
            if choice.number > previous + 1:
                yield f"    ... {words.counted(story.choices_left_out, 'more choice')}"
            yield f"    {choice.number}. {self.paint(choice.event.choice or '')}{self._at(choice.spot)}"
            previous = choice.number

    def _schedule(self, story: Story) -> Iterator[str]:
        for event in story.finding.trace[-_MOST_EVENTS:]:
            if event.kind != "return" or event.early:
                rank = "" if event.rank is None else f"rank {event.rank}: "
                yield f"    {rank}{self.paint(event_text(event))}{self._at(story.spot(event))}"

    def _section(self, title: str, rows: list[str]) -> list[str]:
        return [f"  {self.paint(title, 'bold')}", *rows] if rows else []

    def _prefix(self, spot: Spot | None) -> str:
        return self.paint((where(self.report, spot) or self.report.program.path.rpartition("/")[2]) + ":", "bold") + " "

    def _at(self, spot: Spot | None) -> str:
        text = where(self.report, spot)
        return self.paint(f" ({text})", "faint") if text else ""
