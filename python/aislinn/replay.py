"""Runs one rank natively, with the replies that it got on the schedule of a finding."""
import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
from typing import IO

from . import memory, program, words
from .console import Console
from .errors import EXIT_ERRORS, AislinnError
from .explorer import Explorer, scratch_file
from .installation import PACKAGE, library_environment, part
from .report import Finding, Report, load
from .story import Story, where
from .text import to_native

_LIBRARY = "libaislinn-replay.so"
_SETTINGS_OF_THE_SEARCH = ("time_limit", "max_states", "workers", "profile", "self_check")


def _finding(report: Report, path: str, number: int) -> Finding:
    if not report.findings:
        raise AislinnError(f"'{path}' has no finding to replay")
    if number > len(report.findings):
        raise AislinnError(f"there is no finding {number}: '{path}' has {len(report.findings)}")
    if report.findings[number - 1].schedule is None:
        raise AislinnError(f"finding {number} of '{path}' has no schedule to replay")
    return report.findings[number - 1]


def _rank(report: Report, finding: Finding, wanted: int | None) -> int:
    if wanted is None:
        return next((location.rank for location in finding.locations if location.rank is not None), 0)
    if wanted >= report.program.ranks:
        raise AislinnError(f"there is no rank {wanted}: the check had {words.ranks(range(report.program.ranks))}")
    return wanted


def _command(report: Report) -> list[str]:
    path = program.find(to_native(report.program.path))
    if program.fingerprint(path) != report.run.sha256:
        raise AislinnError(f"'{path}' has changed since the report was written, so the schedule may no longer fit: "
                           "check it again, and replay the new report")
    return [path, *map(to_native, report.program.arguments)]


def _regenerate(report: Report, finding: Finding, rank: int, command: list[str], replies: IO[bytes]) -> None:
    """Has the explorer follow the schedule, and write down the rank's replies."""
    settings = {name: value for name, value in report.run.settings.items() if name not in _SETTINGS_OF_THE_SEARCH}
    settings |= {"memory_limit": memory.default_limit(),
                 "replay": {"schedule": finding.schedule, "rank": rank, "fd": replies.fileno()}}
    with Explorer(settings, command, [replies.fileno()]) as explorer:
        outcome = explorer.finish(lambda event: None)
    if outcome.get("verdict") == "incomplete" and not outcome.get("findings"):
        raise AislinnError(f"the schedule cannot be followed: {outcome['reason']}")


def _line_to_stop_at(story: Story, rank: int) -> list[object] | None:
    """A bad access seldom traps in a native run, so the debugger needs its line."""
    for location in story.outside_calls() if story.finding.class_ in ("memory", "buffer", "rma-race") else []:
        if location.rank == rank and location.file and location.line:
            return [to_native(location.file), location.line]
    return None


def _under_gdb(story: Story, rank: int, command: list[str], variables: dict[str, str]) -> list[str]:
    gdb = shutil.which("gdb")
    if gdb is None:
        raise AislinnError("--gdb needs gdb, which is not on PATH")
    files = {to_native(frame.file) for stack in story.report.stacks for frame in stack if frame.user and frame.file}
    plan = {"line": _line_to_stop_at(story, rank), "files": sorted(files), "variables": variables}
    os.environ["AISLINN_GDB_PLAN"] = json.dumps(plan)
    return [gdb, "--quiet", "--command", os.path.join(PACKAGE, "gdb_session.py"), "--args", *command]


def _run_natively(command: list[str], environment: dict[str, str], replies: IO[bytes], console: Console) -> int:
    status = subprocess.run(command, env=environment, pass_fds=[replies.fileno()]).returncode
    if status < 0:
        console.info(f"The rank was ended by signal {-status} ({signal.strsignal(-status)})")
        return 128 - status
    if status != EXIT_ERRORS:
        console.info(f"The rank exited with status {status}")
    return status


def run(chosen: argparse.Namespace, console: Console) -> int:
    report, _ = load(chosen.replay)
    finding = _finding(report, chosen.replay, chosen.finding or 1)
    rank = _rank(report, finding, chosen.rank)
    command = _command(report)
    part(f"lib/{_LIBRARY}")
    os.chdir(to_native(report.run.folder))

    with scratch_file("replies") as replies:
        # The library is named without its folder, since LD_PRELOAD can't hold a space.
        variables = {"LD_LIBRARY_PATH": library_environment()["LD_LIBRARY_PATH"], "LD_PRELOAD": _LIBRARY,
                     "AISLINN_REPLIES": str(replies.fileno())}
        debugger = _under_gdb(Story(report, finding), rank, command, variables) if chosen.gdb else None
        _regenerate(report, finding, rank, command, replies)
        place = where(report, next((location for location in finding.locations if location.rank == rank), None))
        console.info(f"Replaying rank {rank} up to '{finding.name}'" + (place and f" at {place}"))
        if debugger is None:
            return _run_natively(command, os.environ | variables, replies, console)
        os.set_inheritable(replies.fileno(), True)
        sys.stdout.flush()
        os.execv(debugger[0], debugger)
