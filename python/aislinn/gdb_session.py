"""Runs inside gdb, for --replay --gdb: starts the rank, stops at the finding, and shows the user's frame."""
import json
import os
from typing import Any

import gdb

PLAN = json.loads(os.environ.pop("AISLINN_GDB_PLAN"))
USER_FILES = {os.path.realpath(file) for file in PLAN["files"]}
LAST_STEP: list[Any] = []  # its breakpoint, if one is needed


def is_users(frame: Any) -> bool:
    table = frame.find_sal().symtab
    return table is not None and os.path.realpath(table.fullname()) in USER_FILES


def users_frame() -> Any:
    frame: Any = gdb.newest_frame()
    while frame is not None and not is_users(frame):
        frame = frame.older()
    return frame


class Landmark(gdb.Breakpoint):
    """A function of the replay library or the C library, at which the rank stops without a word."""

    def __init__(self, name: str) -> None:
        super().__init__(function=name, qualified=True, internal=True)
        self.silent = True


class NthCall(Landmark):
    """Stops in one of the MPI calls that are made from the finding's line, on each run."""

    def __init__(self) -> None:
        super().__init__("aislinn_replay_call")
        self.process, self.seen = 0, 0

    def stop(self) -> bool:
        if self.process != gdb.selected_inferior().pid:
            self.process, self.seen = gdb.selected_inferior().pid, 0
        frame = users_frame()
        if frame is None or frame.find_sal().line != PLAN["line"]:
            return False
        if os.path.realpath(frame.find_sal().symtab.fullname()) != os.path.realpath(PLAN["file"]):
            return False
        self.seen += 1
        return bool(self.seen == PLAN["call"])


def show_users_frame(event: Any) -> None:
    """At the finding, the innermost frames are those of a library."""
    at_landmark = any(isinstance(point, Landmark) for point in getattr(event, "breakpoints", ()))
    if not (at_landmark or hasattr(event, "stop_signal")) or (frame := users_frame()) is None:
        return
    frame.select()
    for command in ("frame", "info args", "info locals"):
        gdb.execute(command)


def set_landmarks(event: Any) -> None:
    """Once, when the library is loaded. Before that, gdb would complain of unknown functions."""
    if not event.new_objfile.filename.endswith("/libaislinn-replay.so"):
        return
    gdb.events.new_objfile.disconnect(set_landmarks)
    Landmark("aislinn_replay_stop")
    if PLAN["stop"] == "call":
        NthCall()
    if PLAN["stop"] == "line":
        LAST_STEP.append(gdb.Breakpoint("aislinn_replay_last_step", internal=True))
        LAST_STEP[0].silent = True


def stop_at_exit(event: Any) -> None:
    if "/libc.so" in event.new_objfile.filename:
        gdb.events.new_objfile.disconnect(stop_at_exit)
        Landmark("exit")


def go_on_to_line() -> None:
    """An access that doesn't fault is known only by its line, and by being in the rank's last step."""
    LAST_STEP[0].delete()
    gdb.Breakpoint(source=PLAN["file"], line=PLAN["line"])
    gdb.write("Stopping at the finding's line, in the rank's last step. In a loop, 'continue' goes round again.\n")
    gdb.execute("continue")
    if gdb.selected_inferior().pid:
        gdb.execute("info locals")


def start() -> None:
    gdb.execute('set exec-wrapper /bin/sh -c "$AISLINN_GDB_SCRIPT" #')  # gdb's own words for the command follow
    own_signals = "SIGSYS SIGILL" if PLAN["traps"] else "SIGSYS"
    for command in ("set pagination off", f"handle {own_signals} nostop noprint pass", "set print thread-events off"):
        gdb.execute(command, to_string=True)
    gdb.events.new_objfile.connect(set_landmarks)
    gdb.events.stop.connect(show_users_frame)
    if PLAN["stop"] == "exit":
        gdb.events.new_objfile.connect(stop_at_exit)
    if PLAN["stop"] == "made":
        gdb.execute("set breakpoint pending on")
        gdb.Breakpoint(source=PLAN["file"], line=PLAN["line"])
    gdb.execute("run")
    if LAST_STEP and LAST_STEP[0].hit_count:
        go_on_to_line()


start()
