"""Lines, colour and progress on standard error, and the ranks' own text on the stream that they wrote it to."""
import contextlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from . import words
from .text import printable, to_bytes

_STYLES = {"error": "1;31", "warning": "1;35", "good": "1;32", "note": "36", "bold": "1", "faint": "2"}
_ERASE_LINE = "\r\x1b[K"
_PAINT = re.compile("\x1b\\[[0-9;]*m")
_PIECE = re.compile(r" *(?:\([^()]{,30}\)|(?:ranks?|line) (?=\d)|[^ ])+")  # a line is broken only between these
_PLAIN_WIDTH, _LEAST_WIDTH = 100, 40
_FIRST_PLAIN_PROGRESS = 10  # seconds; the wait doubles after each line, up to the next
_LONGEST_SILENCE = 300


def _write(stream: TextIO | None, data: str | bytes) -> None:
    """A closed stream, or a reader that has gone, must not cost the report or change the exit status."""
    if stream is None:
        return
    try:
        if isinstance(data, bytes):
            stream.buffer.write(data)
        else:
            stream.write(data)
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _columns() -> int:
    """Of the terminal, which may be gone; 0 if there is none."""
    with contextlib.suppress(OSError):
        return os.get_terminal_size(2).columns
    return 0


class Console:
    def __init__(self, verbosity: int = 1) -> None:
        self.verbosity = verbosity
        self._terminal = sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._coloured = self._terminal and not os.environ.get("NO_COLOR")
        self._progress_shown = False
        self._within_line = False
        self._next_plain_progress: float = _FIRST_PLAIN_PROGRESS

    def paint(self, text: str, style: str = "") -> str:
        """Text from anywhere, made harmless and kept to one line."""
        text = printable(text).replace("\n", "\\n")
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if style and self._coloured else text

    @property
    def width(self) -> int:
        """As COLUMNS or the terminal has it; 0 if neither does."""
        wanted = os.environ.get("COLUMNS", "")
        return int(wanted) if wanted.isdecimal() else _columns()

    def wrapped(self, line: str, indent: str | None = None) -> Iterator[str]:
        """A painted line, broken at spaces to fit the terminal. By default, the rest hangs below its beginning."""
        width = max(self.width or _PLAIN_WIDTH, _LEAST_WIDTH)
        if len(_PAINT.sub("", line)) <= width:
            yield line
            return
        indent = " " * (len(line) - len(line.lstrip(" ")) + 2) if indent is None else indent
        row, used = "", 0
        for piece in _PIECE.findall(line):
            if used > len(indent) and used + len(_PAINT.sub("", piece)) > width:
                yield row
                row, used, piece = indent, len(indent), piece.lstrip(" ")
            row, used = row + piece, used + len(_PAINT.sub("", piece))
        yield row

    def lines(self, lines: Iterable[str]) -> None:
        self._erase_progress()
        _write(sys.stderr, "\n" * self._within_line + "".join(line + "\n" for line in lines))
        self._within_line = False

    def info(self, text: str, style: str = "") -> None:
        self.lines([self.paint(f"==AN== INFO: {text}", style)])

    def warning(self, text: str) -> None:
        self.lines([self.paint(f"==AN== WARNING: {text}", "warning")])

    def error(self, text: str) -> None:
        self.lines([self.paint(f"==AN== ERROR: {text}", "error")])

    def show(self, event: dict[str, Any]) -> None:
        """An event from the explorer."""
        if event["event"] == "output" and event["text"]:
            self._erase_progress()
            _write(sys.stdout if event["stream"] == "stdout" else sys.stderr, to_bytes(event["text"]))
            self._within_line = not event["text"].endswith("\n")
        elif event["event"] == "progress" and self.verbosity > 0:
            self._progress(event)

    def _progress(self, event: dict[str, Any]) -> None:
        seconds = event["seconds"]
        text = (f"{words.counted(event['states'], 'state')}, {event['states'] / max(seconds, 0.001):,.0f}/s, "
                f"depth {event['depth']:,}, {words.counted(event['steps_run'], 'step')}, "
                f"{words.size(event['memory'])}, {seconds:.0f} s")
        if event.get("catches_up"):
            text += ", catching up with the checkpoint"
        if self._terminal and not self._within_line:
            columns = _columns() or 80
            _write(sys.stderr, _ERASE_LINE + f"==AN== {text}"[:columns - 1])
            self._progress_shown = True
        elif not self._terminal and seconds >= self._next_plain_progress:
            self.info(f"Searching: {text}")
            self._next_plain_progress = seconds + min(seconds, _LONGEST_SILENCE)

    def _erase_progress(self) -> None:
        if self._progress_shown:
            _write(sys.stderr, _ERASE_LINE)
            self._progress_shown = False
