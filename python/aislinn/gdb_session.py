"""Runs inside gdb, for --replay --gdb: starts the rank, stops at the finding, and shows the user's frame."""
import json
import os
import shlex
from typing import Any

import gdb

PLAN = json.loads(os.environ.pop("AISLINN_GDB_PLAN"))
USER_FILES = {os.path.realpath(file) for file in PLAN["files"]}


def is_users(frame: Any) -> bool:
    table = frame.find_sal().symtab
    return table is not None and os.path.realpath(table.fullname()) in USER_FILES


def show_users_frame() -> None:
    frame: Any = gdb.newest_frame()
    while frame is not None and not is_users(frame):
        frame = frame.older()
    if frame is None:
        gdb.execute("backtrace")
        return
    frame.select()
    for command in ("frame", "info args", "info locals"):
        gdb.execute(command)


def run_to_finding() -> None:
    settings = [f"{name}={value}" for name, value in PLAN["variables"].items()]
    gdb.execute("set exec-wrapper " + shlex.join(["env", *settings]))
    gdb.execute("set breakpoint pending on")
    gdb.execute("set pagination off")
    gdb.Breakpoint("aislinn_replay_stop", internal=True).silent = True
    if PLAN["line"] is None:
        gdb.execute("run")
        return
    last_step = gdb.Breakpoint("aislinn_replay_last_step", internal=True)
    last_step.silent = True
    gdb.execute("run")
    if last_step.hit_count:
        last_step.delete()
        gdb.Breakpoint(source=PLAN["line"][0], line=PLAN["line"][1])
        gdb.write("Stopping at the finding's line, in the rank's last step. In a loop, 'continue' goes round again.\n")
        gdb.execute("continue")


run_to_finding()
if gdb.selected_inferior().pid:
    show_users_frame()
