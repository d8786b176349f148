"""Runs the benchmarks, and prints each result beside its target.

A time is that of the whole command, with default options but for those in its name. Memory is the peak sum over its
processes. A missed target is marked, and doesn't change the exit status, since times depend on the machine; a run that
fails does.
"""
import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from measuring import Measurement, measure

HERE = Path(__file__).resolve().parent
BIN = HERE.parent / "bin"
MOST_SECONDS = 600
NOISE = 1.25  # how much more than in proportion still counts as linear, or as no more

FIRST = "--platforms=first"

# A program with its ranks and arguments, after any options; the most seconds; the most megabytes.
SMALL = [("hello 4", 0.35, None), ("workers 5 10", 0.7, None), ("exchange 4 2", 0.47, None), ("halo 4 10", 0.45, None),
         ("funnel 5 4", 0.4, None), ("orders 8", 0.65, None), (f"{FIRST} pingpong 2 10000", 0.9, None),
         (f"{FIRST} jacobi 4 1024 200", 4, 300)]
LARGE = [("funnel 8 4", 3, None), ("exchange 10 3", 10, None), ("halo 32 100", 10, None), ("orders 10", 30, 1024),
         (f"{FIRST} pingpong 2 1000000", 25, 300)]
PENDING = ["pending", "reversed", "waits", "backlog", "barriers", "puts", "gets", "sums", "locks", "flushes"]


@dataclass
class Result:
    seconds: float
    megabytes: float
    states: int | None
    failure: str | None
    stats: dict[str, Any] = field(default_factory=dict)


def at_most(value: float, target: float | None, unit: str, why: str = "") -> list[str]:
    if target is None:
        return []
    figure = f"{target:.{0 if target >= 100 else 2}f} {unit}" + (f" ({why})" if why else "")
    return [f"{figure}: {'met' if value <= target else 'MISSED'}"]


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.failures = 0
        self.results: dict[str, Result] = {}

    def check(self, name: str, repeats: int = 1, statuses: Sequence[int] = (0,)) -> Result:
        """Checks a program, named as in the tables, after any options. Of several runs, the median counts."""
        if name not in self.results:
            options = [word for word in name.split() if word.startswith("--")]
            program, ranks, *arguments = name.split()[len(options):]
            if not (self.folder / program).exists():
                compiler = "aislinn-cc" if (HERE / f"{program}.c").exists() else "aislinn-c++"
                self.build(BIN / compiler, program, program)
            command = [str(BIN / "aislinn"), "--report-type=html+json", f"-p={ranks}", *options, program, *arguments]
            runs = [measure(command, self.folder, MOST_SECONDS) for _ in range(repeats)]
            runs.sort(key=lambda run: run.seconds)
            for run in runs:
                run.status = 0 if run.status in statuses else run.status or 1
            run = next((run for run in runs if run.status), runs[repeats // 2])
            report = None if run.status else json.loads((self.folder / "report.json").read_text())
            self.results[name] = self.result(run, report["stats"]["states"] if report else None)
            self.results[name].stats = report["stats"] if report else {}
        return self.results[name]

    def build(self, compiler: Path | str, program: str, output: str) -> None:
        [source] = HERE.glob(f"{program}.c*")
        subprocess.run([compiler, "-g", "-O2", source, "-o", self.folder / output], check=True)

    def result(self, run: Measurement, states: int | None = None) -> Result:
        self.failures += run.status != 0
        failure = f"FAILED with status {run.status}: {run.output.strip()[:200]!r}" if run.status else None
        return Result(run.seconds, run.megabytes, states, failure)

    def spin(self) -> Result:
        shutil.copy(HERE / "workers.pml", self.folder)
        script = "spin -DRANKS=8 -DJOBS=14 -a workers.pml && gcc -O2 -DSAFETY -w pan.c -o pan && exec ./pan"
        run = measure(["sh", "-c", script], self.folder, MOST_SECONDS)
        stored = re.search(r"(\S+) states, stored", run.output)
        run.status = run.status or int("errors: 0" not in run.output)
        return self.result(run, int(float(stored[1])) if stored else None)

    def mpich(self, *wrapper: str) -> Result:
        self.build("mpicc.mpich", "jacobi", "jacobi-mpich")
        return self.result(measure([*wrapper, "./jacobi-mpich", "1024", "200"], self.folder, MOST_SECONDS))


def heading(title: str) -> None:
    print(f"\n{title:<54}{'seconds':>8}{'MB':>7}{'states':>12}   targets")


def row(name: str, result: Result, targets: list[str] | None = None) -> None:
    states = "" if result.states is None else f"{result.states:,}"
    print(f"  {name:<52}{result.seconds:8.2f}{result.megabytes:7.0f}{states:>12}   "
          f"{result.failure or '; '.join(targets or [])}", flush=True)


def within_bounds(bench: Bench, bounds: Sequence[tuple[str, float, float | None]], repeats: int) -> None:
    for name, seconds, megabytes in bounds:
        result = bench.check(name, repeats)
        row(name, result, at_most(result.seconds, seconds, "s") + at_most(result.megabytes, megabytes, "MB"))


def small(bench: Bench) -> None:
    heading("Program, ranks, arguments")
    within_bounds(bench, SMALL, 3)


def large(bench: Bench) -> None:
    heading("Large sizes")
    within_bounds(bench, LARGE, 1)
    for name in ("halo 64 100", "halo 32 200"):
        result = bench.check(name)
        row(name, result, at_most(result.seconds, 2 * NOISE * bench.check("halo 32 100").seconds, "s", "linear"))


def untidy(bench: Bench) -> None:
    heading("Code as users write it")
    for name, seconds, factor in (("farm 7 12", 10, 1.5), ("inbox 10 2", 5, 2)):
        tidy, result = bench.check(f"{name} tidy"), bench.check(name)
        row(f"{name} tidy", tidy)
        row(name, result, at_most(result.seconds, seconds, "s")
            + at_most(result.states or 0, factor * (tidy.states or 0), "states", f"{factor} times the tidy"))
    within_bounds(bench, [(name, 10, None) for name in ("nbx 5 3", "timed 8 20", "stamps 4", "replies 5")], 1)
    row("replies 8", bench.check("replies 8"))
    three, six = bench.check("nbx 5 3"), bench.check("nbx 5 6")
    row("nbx 5 6", six, at_most(six.states or 0, 2 * NOISE * (three.states or 0), "states", "linear"))
    for name in (f"needle 6 40 10 {kind}" for kind in (1, 2, 3)):
        result = bench.check(f"--time-limit=11 {name}", statuses=(1, 3))
        row(name, result, at_most(result.seconds, 10, "s"))


def pending(bench: Bench) -> None:
    heading("Pending and unordered operations")
    for kind in PENDING:
        few, many = (f"{FIRST} scale 2 {kind} {count}" for count in (10000, 100000))
        row(few, bench.check(few))
        row(many, bench.check(many), at_most(bench.check(many).seconds, 10 * NOISE * bench.check(few).seconds, "s",
                                             "linear"))


def files(bench: Bench) -> None:
    heading("Files")
    for kind, count in (("accesses", 1000), ("megabytes", 10), ("files", 1000)):
        few, many = (bench.check(f"files 2 {kind} {each}") for each in (count, 10 * count))
        row(f"files 2 {kind} {count}", few)
        row(f"files 2 {kind} {10 * count}", many, at_most(many.seconds, 10 * NOISE * few.seconds, "s", "linear")
            + at_most(many.megabytes, 10 * NOISE * few.megabytes, "MB", "linear"))


def platforms(bench: Bench) -> None:
    heading("All platforms")
    for name, factor in (("pingpong 2 10000", 2.2), ("jacobi 4 1024 200", 2.2), ("workers 8 14", 1.3),
                         ("orders 10", 1.3)):
        first, result = bench.check(f"{FIRST} {name}"), bench.check(name)
        row(name, result, at_most(result.seconds, factor * first.seconds, "s", f"{factor} times {first.seconds:.2f} s"))


def baselines(bench: Bench) -> None:
    heading("Against SPIN and Memcheck")
    spin, workers = bench.spin(), bench.check(f"{FIRST} workers 8 14")
    row("workers.pml 8 14, SPIN", spin)
    row(f"{FIRST} workers 8 14", workers, at_most(workers.seconds, spin.seconds / 3, "s", "a third of SPIN's")
        + at_most(workers.megabytes, spin.megabytes / 4, "MB", "a quarter of SPIN's"))
    row("jacobi 1 1024 200, MPICH", bench.mpich())
    memcheck = bench.mpich("valgrind", "--quiet", "--tool=memcheck")
    row("jacobi 1 1024 200, Memcheck", memcheck)
    jacobi, longer = bench.check(f"{FIRST} jacobi 4 1024 200"), bench.check(f"{FIRST} jacobi 4 1024 2000")
    row(f"{FIRST} jacobi 4 1024 200", jacobi, at_most(jacobi.seconds, memcheck.seconds / 5, "s", "a fifth of it"))
    row(f"{FIRST} jacobi 4 1024 2000", longer, at_most(longer.megabytes, NOISE * jacobi.megabytes, "MB", "no growth"))


def two_workers(bench: Bench) -> None:
    heading("Two workers")
    for program, factor in (("orders 10", 1.7), ("workers 8 14", 1.4), ("jacobi 4 1024 200", 1.6)):
        name = f"{FIRST} {program}"
        one, two = bench.check(name), bench.check(f"--workers=2 {name}")
        row(name, two, at_most(two.seconds, one.seconds / factor, "s", f"{one.seconds:.2f} s with one, by {factor}"))
    for name in ("pingpong 2 100000", "--workers=2 pingpong 2 100000"):
        row(name, bench.check(name))


def explorers(bench: Bench) -> None:
    """None of these figures needs the cores. What is done twice is what one explorer doesn't do."""
    heading("Explorers")
    for program in ("workers 8 14", "orders 10"):
        alone = bench.check(f"{FIRST} {program}").stats
        for count in (2, 4, 8, 16):
            name = f"--workers={count} {FIRST} {program}"
            result = bench.check(name)
            all_stats = result.stats.get("explorers")
            if not all_stats:
                row(name, result)
                continue
            share = 100 * max(own["states"] for own in all_stats) / result.stats["states"]
            states, steps = (100 * (result.stats[key] / alone[key] - 1) for key in ("states", "steps_run"))
            sent = sum(own["bytes_sent"] for own in all_stats) / result.stats["states"]
            figures = (f"twice: {states:.0f}% of states, {steps:.0f}% of steps; {sent:.0f} bytes a state; "
                       f"largest share {share:.0f}%")
            row(name, result, [figures, *at_most(max(states, steps), 25 if count == 4 else None, "% twice"),
                               *at_most(share, 40 if count == 4 else None, "% share")])


TABLES = [small, large, untidy, pending, files, baselines, platforms, two_workers, explorers]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only the small sizes")
    parser.add_argument("names", nargs="*", help="measure only these, such as 'halo 4 10' or 'hello 4'")
    parser.add_argument("--table", action="append", choices=[table.__name__ for table in TABLES], help="only this one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for name in options.names:
            row(name, bench.check(name))
        chosen = [table for table in TABLES if not options.table or table.__name__ in options.table]
        for table in [] if options.names else [small] if options.quick else chosen:
            table(bench)
    return 1 if bench.failures else 0


if __name__ == "__main__":
    sys.exit(main())
