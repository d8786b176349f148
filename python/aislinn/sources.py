"""Excerpts of the program's source. A report carries them, so that it renders the same anywhere and at any time."""
import os
from collections import defaultdict
from collections.abc import Iterator

from . import statements
from .report import Excerpt, Frame, Location, Report
from .text import to_native, to_text

CONTEXT = 4
_LONGEST_LINE = 400


def _lines_used(report: Report) -> dict[str, set[int]]:
    places: list[Location | Frame] = [*report.locations()]
    places += [frame for stack in report.stacks for frame in stack if frame.user]
    used = defaultdict(set)
    for place in places:
        if place.file and place.line:
            used[place.file].add(place.line)
    return used


def _stretches(numbers: set[int]) -> list[tuple[int, int]]:
    """The first and last lines of the runs that cover the numbers and their context."""
    stretches: list[tuple[int, int]] = []
    for number in sorted(numbers):
        joins = stretches and number - CONTEXT <= stretches[-1][1] + 1
        stretches.append((stretches.pop()[0] if joins else max(1, number - CONTEXT), number + CONTEXT))
    return stretches


def _shortened(line: bytes) -> str:
    text = to_text(line)
    return text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…"


def collect(report: Report) -> Iterator[Excerpt]:
    """Reads the lines around every place in the report. Files that are gone are left out."""
    scripts = {frame.file for stack in report.stacks for frame in stack if not frame.module}  # which nobody builds
    for file, numbers in _lines_used(report).items():
        path = to_native(file)
        if not os.path.isfile(path):
            continue
        try:
            changed = file not in scripts and os.path.getmtime(path) > os.path.getmtime(to_native(report.program.path))
            with open(path, "rb") as source:
                lines = source.read().removeprefix(b"\xef\xbb\xbf").splitlines()
        except OSError:
            continue
        texts = [line.decode("latin-1") for line in lines] if statements.form(file) else []
        for first, last in _stretches({each for line in numbers for each in statements.around(file, texts, 1, line)}):
            if first <= len(lines):
                yield Excerpt(file, first, [_shortened(line) for line in lines[first - 1:last]], changed)


def excerpt_at(report: Report, file: str | None, line: int | None) -> Excerpt | None:
    return next((excerpt for excerpt in report.sources
                 if excerpt.file == file and 0 <= (line or 0) - excerpt.first < len(excerpt.lines)), None)


def statement_at(excerpt: Excerpt, line: int) -> range:
    """The line, with those that continue it or that it continues."""
    return statements.around(excerpt.file, excerpt.lines, excerpt.first, line)
