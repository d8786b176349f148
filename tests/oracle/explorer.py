"""Searches scripts with Aislinn's explorer, by way of batch.c, which keeps its Valgrind processes for many searches."""

import json
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "python"))
from aislinn import options  # noqa: E402

MOST_STATES = 40000
LATEST_STOP = 8  # in states
TALLIED = ("explorers", "undivided", "resumed", "guided", "frontier_dropped")
EXACT_POLLS = 1000  # more than any script makes
# The performer asks for the status of a request in any thread.
SETTINGS = options.default_settings() | {"time_limit": 120, "max_states": MOST_STATES, "stdout_samples": 100000,
                                         "nodes": 1, "ignore": ["mpi/thread-level/query"]}

# Each setup has a process of its own, and each search is a change of settings within it.
SETUPS = {"one worker": {"workers": 1}, "two workers": {"workers": 2, "arenas": True},
          "three explorers": {"workers": 3, "scatters": True},
          "resumed": {"workers": 3, "scatters": True, "stops": True},
          "self-check": {"workers": 1, "self_check": True, "arenas": True}}
THOROUGH = {"keep_going": True, "max_polls": EXACT_POLLS}
SEARCHES = {"default": {}, "keep-going": THOROUGH, "unreduced": THOROUGH | {"reduction": False},
            "breadth-first": THOROUGH | {"search": "bfs"}, "twins": THOROUGH | {"twins": True},
            "twins by default": {"twins": True}, "hunt": THOROUGH | {"search": "hunt", "max_states": 1500}}


class Died(Exception):
    """With the explorer's last words, such as the assertion that failed."""


class Explorer:
    def __init__(self, build, batch=None):
        build = Path(build).resolve()
        self.command = [batch or build / "oracle/batch", build / "prefix", build / "oracle/perform"]
        self.processes, self.errors = {}, tempfile.TemporaryFile("a+", errors="replace")
        self.tally = Counter()  # of searches

    def search(self, script, protocol, search, setup):
        """Returns the report, or raises Died."""
        if setup not in self.processes:
            self.processes[setup] = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                                     stderr=self.errors)
        process, code = self.processes[setup], script.encode()
        settings = SETTINGS | SETUPS[setup] | SEARCHES[search] | {"ranks": len(script.ranks), "protocol": protocol}
        twins, arenas = (int(settings.pop(name, False)) for name in ("twins", "arenas"))
        stop = settings.pop("stops", 0) and search != "hunt" and 1 + zlib.crc32(code + search.encode()) % LATEST_STOP
        process.stdin.write(f"{len(code)} {twins} {arenas} {int(stop)} {json.dumps(settings)}\n".encode() + code)
        process.stdin.flush()
        if line := process.stdout.readline():
            report = json.loads(line)
            self.tally.update(name for name in TALLIED if (report | report["stats"]).get(name))
            return report
        self.processes.pop(setup).communicate()
        self.errors.seek(0)
        words = self.errors.read().strip()
        self.errors.truncate(0)
        raise Died(words or f"exit status {process.returncode}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        while self.processes:
            self.processes.popitem()[1].communicate()
        self.errors.close()
