"""report.html: hands a report, and the means to explain it, to the templates."""
import shlex
from dataclasses import dataclass

import jinja2
from markupsafe import Markup, escape

from . import coverage, figures, sources, story, words
from .causes import Account
from .chart import Chart
from .focus import Focus
from .installation import TEMPLATES
from .report import Report
from .text import printable
from .wait_graph import WaitGraph

_LONGEST_PLACE = 40
_LONGEST_OUTPUT = 20_000
_LONGEST_OUTPUTS = 200_000


@dataclass
class Line:
    number: int
    html: Markup
    is_here: bool


class _Listings:
    """Highlights each excerpt once, however many events show it."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._highlighted: dict[int, list[Markup]] = {}

    def around(self, spot: story.Spot, context: int) -> list[Line]:
        excerpt = sources.excerpt_at(self._report, spot.file, spot.line)
        if excerpt is None or spot.line is None:
            return []
        if id(excerpt) not in self._highlighted:
            from . import highlighting  # a page without source doesn't wait for Pygments
            self._highlighted[id(excerpt)] = highlighting.lines(excerpt)
        numbered = enumerate(self._highlighted[id(excerpt)], excerpt.first)
        here = sources.statement_at(excerpt, spot.line)
        return [Line(number, html, number in here) for number, html in numbered
                if here.start - context <= number < here.stop + context]

    def changed(self, spot: story.Spot) -> bool:
        excerpt = sources.excerpt_at(self._report, spot.file, spot.line)
        return excerpt is not None and excerpt.changed


def _near(report: Report, spot: story.Spot | None) -> Markup:
    """As story.where, but of a long path only the file's name, unless another file has that too."""
    place = printable(story.where(report, spot))
    name = "/" + (spot and spot.file or "").rpartition("/")[2]
    if len(place) <= _LONGEST_PLACE or len({each.file for each in report.sources if each.file.endswith(name)}) != 1:
        return escape(place)
    return Markup('<span title="{}">{}</span>').format(place, "…/" * ("/" in place) + place.rpartition("/")[2])


def _as_text(value: object) -> object:
    if value is None:
        return ""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _tail(text: str, among: int) -> str:
    """The end of one of so many texts."""
    left_out = len(text) - min(_LONGEST_OUTPUT, _LONGEST_OUTPUTS // among)
    return f"[{left_out:,} earlier characters are left out]\n{text[left_out:]}" if left_out > 0 else text


class Page:
    def __init__(self) -> None:
        self._environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, finalize=_as_text, trim_blocks=True,
            lstrip_blocks=True, undefined=jinja2.StrictUndefined, auto_reload=False, optimized=False)
        self._environment.filters.update(counted=words.counted, size=words.size, ranks=words.ranks, tail=_tail,
                                         ranks_within=words.ranks_within, ordinal=words.ordinal,
                                         sentence=words.sentence, shortened=words.shortened, printable=printable)
        # What a clean run needs is compiled now, while the explorer is busy.
        for name in ("report.html", "style.css", "coverage.html", "outputs.html", "printed.html"):
            self._environment.get_template(name)

    def render(self, report: Report) -> bytes:
        program = report.program
        command = ["aislinn", *report.run.options, story.short_path(report, program.path), *program.arguments]
        self._environment.globals.update(
            report=report, command=shlex.join(command), coverage=coverage, figures=figures, listings=_Listings(report),
            Account=Account, Story=story.Story, Chart=Chart, Focus=Focus, WaitGraph=WaitGraph, places=story.places,
            event_text=story.event_text, where=lambda spot: story.where(report, spot),
            near=lambda spot: _near(report, spot))
        return self._environment.get_template("report.html").render().encode()
