"""Wall time and peak memory of a command, with all the processes that it starts."""
import contextlib
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

SAMPLING_SECONDS = 0.02
PAGE = os.sysconf("SC_PAGE_SIZE")


@dataclass
class Measurement:
    seconds: float
    megabytes: float
    status: int
    output: str


def _resident_bytes(pid: int) -> Iterator[int]:
    """Of a process and of each of its descendants. Pages that they share count once for each."""
    with contextlib.suppress(OSError):  # it may end at any moment
        yield int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * PAGE
        for thread in os.listdir(f"/proc/{pid}/task"):
            for child in Path(f"/proc/{pid}/task/{thread}/children").read_text().split():
                yield from _resident_bytes(int(child))


def measure(command: Sequence[str | Path], folder: Path, most_seconds: float) -> Measurement:
    """Runs a command, which is killed if it takes too long."""
    samples = [0]
    ended = threading.Event()

    def sample() -> None:
        while not ended.wait(SAMPLING_SECONDS):
            samples.append(sum(_resident_bytes(process.pid)))
            if time.perf_counter() - start > most_seconds:
                process.send_signal(signal.SIGKILL)

    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        sampler = threading.Thread(target=sample, daemon=True)
        sampler.start()
        status = process.wait()
        seconds = time.perf_counter() - start
        ended.set()
        sampler.join()
        output.seek(0)
        return Measurement(seconds, max(samples) / 2**20, status, output.read())
