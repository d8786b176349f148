"""Runs one rank natively, with the replies that it got on the schedule of a finding."""
import argparse
import itertools
import json
import os
import shlex
import shutil
import signal
import subprocess
from typing import IO, NoReturn

from . import figures, interpreter, launching, memory, options, program, recurrence, words
from .console import Console
from .decoding import decode
from .errors import EXIT_ERRORS, AislinnError
from .explorer import Explorer, scratch_file
from .installation import PACKAGE, library_environment, part
from .linking import Libraries
from .report import Finding, Location, Report, load
from .story import Story, where
from .text import to_native

_LIBRARY = "libaislinn-replay.so"
_SETTINGS_OF_THE_SEARCH = ("time_limit", "max_states", "workers", "profile", "self_check", "seed")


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


def _regenerate(report: Report, finding: Finding, rank: int, command: list[str], variables: dict[str, str],
                replies: IO[bytes]) -> tuple[list[recurrence.Raised], dict[str, str]]:
    """Has the explorer follow the schedule, and write down the rank's replies. Returns the findings on the way, and the
    variables that a rank has in any check."""
    settings = options.default_settings()
    settings |= {name: value for name, value in report.run.settings.items() if name not in _SETTINGS_OF_THE_SEARCH}
    rules = finding.platform.rules if finding.platform else report.rules
    settings |= {"memory_limit": memory.default_limit(),
                 "replay": {"rules": rules, "schedule": finding.schedule, "key": finding.key,
                            "rank": rank, "fd": replies.fileno()}}
    with Explorer(settings, command, variables, [replies.fileno()]) as explorer:
        outcome = explorer.finish(lambda event: None)
    if not outcome.get("followed"):
        raise AislinnError(f"the schedule cannot be followed: {outcome['reason']}")
    return decode(list[recurrence.Raised], outcome["findings"]), outcome["variables"]


def _heap_variables(report: Report, finding: Finding, rank: int) -> dict[str, str]:
    """What the library needs to stop the rank at a finding on the heap."""
    if finding.class_ != "memory" or not finding.locations or finding.locations[0].rank != rank:
        return {}
    if finding.key == "mem/heap-limit-reached":
        return {"AISLINN_HEAP_LIMIT": str(report.run.settings.get("heap_size", memory.default_limit()))}
    block = figures.block(finding)
    return {"AISLINN_GUARD": f"{block.size} {block.offset}"} if block else {}


def _processor_variables() -> dict[str, str]:
    """Valgrind shows any processor with AVX2 as a Haswell. These keep libraries to the kernels that they chose then."""
    with open("/proc/cpuinfo") as file:
        flags = next((line for line in file if line.startswith("flags")), "").split()
    choices = {"OPENBLAS_CORETYPE": "Haswell", "MKL_ENABLE_INSTRUCTIONS": "AVX2"} if "avx2" in flags else {}
    return {name: value for name, value in choices.items() if name not in os.environ}


def _calls_from_its_line(story: Story, location: Location) -> int:
    """How many calls the rank has made from the location's line, up to its own; 0 if the trace doesn't tell."""
    count = 0
    for event in story.finding.trace:
        if event.kind == "gap":
            break
        spot = story.spot(event) if event.kind == "call" and event.rank == location.rank else None
        count += spot is not None and (spot.file, spot.line) == (location.file, location.line)
        if event.id == location.event:
            return count
    return 0


def _is_in_exit(report: Report, location: Location) -> bool:
    """As after Fortran's STOP, but not in a handler that the exit has called."""
    stack = [] if location.stack is None else report.stacks[location.stack]
    return any(frame.function == "exit" for frame in itertools.takewhile(lambda frame: not frame.user, stack))


def _stop(story: Story, rank: int) -> dict[str, object]:
    """Where gdb stops: in a "call"; at a "line" in the last step; where a leaked thing is "made"; on its way to
    "exit"; or at the "end", where the rank faults or its replies run out."""
    location = next((location for location in story.finding.locations if location.rank == rank), None)
    if location is None or not location.file or not location.line or story.finding.waits:
        return {"stop": "end"}
    if _is_in_exit(story.report, location):
        return {"stop": "exit"}
    place = {"file": to_native(location.file), "line": location.line}
    if location.event is not None and (call := _calls_from_its_line(story, location)):
        return place | {"stop": "call", "call": call}
    if location.event is not None or _heap_variables(story.report, story.finding, rank):
        return {"stop": "end"}
    at_a_line = ["memory", "buffer", "rma-race", "data-race", "io-race", "uninitialized"]
    stops = {"leak": "made"} | dict.fromkeys(at_a_line, "line")
    return place | {"stop": stops.get(story.finding.class_, "end")}


def _find_gdb() -> str:
    gdb = shutil.which("gdb")
    if gdb is None:
        raise AislinnError("--gdb needs gdb, which is not on PATH")
    return gdb


def _hand_over_command(command: list[str], variables: dict[str, str]) -> None:
    """gdb starts a program through $SHELL, and quotes it only in part. So the rank's command reaches the shell as a
    script in a variable, which gdb_session.py has it evaluate."""
    own_shell = {"SHELL": os.environ["SHELL"]} if "SHELL" in os.environ else {}
    settings = shlex.join(f"{name}={value}" for name, value in (own_shell | variables).items())
    script = f"unset AISLINN_GDB_SCRIPT AISLINN_GDB_PLAN SHELL; export {settings}; exec {shlex.join(command)}"
    os.environ.update(AISLINN_GDB_SCRIPT=script, SHELL="/bin/sh")


def _under_gdb(gdb: str, story: Story, rank: int, command: list[str], variables: dict[str, str]) -> list[str]:
    files = {to_native(frame.file) for stack in story.report.stacks for frame in stack if frame.user and frame.file}
    plan = _stop(story, rank) | {"files": sorted(files),
                                 "traps": any(bound.kind == "model/shared-atomics" for bound in story.report.bounds)}
    os.environ["AISLINN_GDB_PLAN"] = json.dumps(plan)
    _hand_over_command(command, variables)
    return [gdb, "--quiet", "--command", os.path.join(PACKAGE, "gdb_session.py"), "--args", *command]


def _become(debugger: list[str], replies: IO[bytes]) -> NoReturn:
    if os.isatty(1) and not os.isatty(0):  # the input was the program's, and gdb needs the keyboard
        os.dup2(os.open(os.ttyname(1), os.O_RDONLY), 0)
    os.set_inheritable(replies.fileno(), True)
    os.execv(debugger[0], debugger)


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
    launching.restore_variables(report.run.variables)
    part(f"lib/{_LIBRARY}")
    os.chdir(to_native(report.run.folder))
    libraries = Libraries(command[0], command[0])

    with scratch_file("replies") as replies:
        # The library is named without its folder, since LD_PRELOAD can't hold a space.
        variables = {**libraries.variables, "LD_LIBRARY_PATH": library_environment()["LD_LIBRARY_PATH"],
                     "LD_PRELOAD": f"{_LIBRARY}:{libraries.variables['LD_PRELOAD']}",
                     "AISLINN_REPLIES": str(replies.fileno()), **_processor_variables(),
                     **_heap_variables(report, finding, rank)}
        if interpreter.is_python(command[0]):
            variables |= interpreter.variables(command)
            variables["LD_PRELOAD"] = f"{interpreter.LIBRARY}:{variables['LD_PRELOAD']}"
        gdb = _find_gdb() if chosen.gdb else None
        raised, fixed = _regenerate(report, finding, rank, command, libraries.variables, replies)
        variables |= fixed
        debugger = _under_gdb(gdb, Story(report, finding), rank, command, variables) if gdb else None
        if remark := recurrence.confirm(report, finding, raised):
            console.warning(remark)
        place = where(report, next((location for location in finding.locations if location.rank == rank), None))
        console.info(f"Replaying rank {rank} up to '{finding.name}'" + (place and f" at {place}"))
        if debugger is None:
            return _run_natively(command, os.environ | variables, replies, console)
        _become(debugger, replies)
