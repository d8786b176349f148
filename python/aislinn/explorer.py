"""The explorer's process: starts it, passes its events on, and takes its report."""
import json
import os
import signal
import subprocess
from collections.abc import Callable, Sequence
from typing import IO, Any

from . import interpreter
from .errors import AislinnError
from .installation import part

Message = dict[str, Any]
_INTERNAL_ERROR = ("internal error of the explorer at {file}:{line}, in {function}: '{condition}' does not hold. "
                   "This is a fault in Aislinn, and says nothing about the program")


def _unfinished(reason: str) -> Message:
    return {"format": 1, "verdict": "incomplete", "reason": reason, "findings": []}


def scratch_file(name: str) -> IO[bytes]:
    """A file that has no path, and so is never left behind."""
    return open(os.memfd_create(name), "w+b")


class Explorer:
    """One run of the explorer, which starts at once, and is ended on leaving the `with` block.

    `replace` may give it another environment than the one that it would get.
    """

    def __init__(self, settings: Message, command: Sequence[str], variables: dict[str, str],
                 descriptors: Sequence[int], stdin: IO[bytes] | None = None,
                 replace: Callable[[dict[str, str]], dict[str, str]] | None = None) -> None:
        executable = part("libexec/aislinn-explore")
        if interpreter.is_python(command[0]):
            settings, variables = settings | {"python": True}, variables | interpreter.variables(command)
        environment = os.environ | variables
        self._report = scratch_file("report")
        self._interruptions = 0
        reading, writing = os.pipe()
        self._events = open(reading, "rb")
        configuration = json.dumps(settings | {"report_fd": self._report.fileno(), "events_fd": writing})
        try:
            self._process = subprocess.Popen([executable, configuration, *command], stdin=stdin,
                                             env=replace(environment) if replace else environment,
                                             pass_fds=(self._report.fileno(), writing, *descriptors))
        finally:
            os.close(writing)

    def __enter__(self) -> "Explorer":
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()
        self._events.close()
        self._report.close()

    def interrupt(self) -> None:
        """Asks for a report of what was found so far. If that has been asked twice in vain, ends the explorer."""
        self._interruptions += 1
        self._process.send_signal(signal.SIGINT if self._interruptions <= 2 else signal.SIGKILL)

    def finish(self, on_event: Callable[[Message], None]) -> Message:
        """Waits for the report. If the explorer dies without one, this is an incomplete report that says so.

        Whoever gets the event of a checkpoint's piece must read its bytes from the event's `stream`.
        """
        failure = internal_error = None
        for line in self._events:
            if not line.endswith(b"\n"):
                break
            event = json.loads(line)
            if event["event"] == "failure":
                failure = event["message"]
            elif event["event"] == "assertion":
                internal_error = _INTERNAL_ERROR.format_map(event)
            else:
                on_event(event | {"stream": self._events} if event["event"] == "piece" else event)
        status = self._process.wait()
        if failure is not None:
            raise AislinnError(failure)
        if internal_error is not None or status != 0:
            return _unfinished(internal_error or self._cause_of_death(status))
        self._report.seek(0)
        try:
            report: Message = json.load(self._report)
        except ValueError:
            return _unfinished("the explorer ended without a whole report")
        return report

    def _cause_of_death(self, status: int) -> str:
        if self._interruptions:
            return "the search was interrupted"
        if status < 0:
            return f"the explorer was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"the explorer failed with exit status {status}"
