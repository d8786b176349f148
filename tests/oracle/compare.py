"""Compares the explorer, with and without reduction, with the reference interpreter.

    compare.py BUILD run COUNT [SEED]     compares COUNT different random scripts, and prints what they covered
    compare.py BUILD large COUNT [SEED]   the same for larger ones, with the unreduced search as the reference
    compare.py BUILD files COUNT [SEED]   as `run`, for scripts with a file
    compare.py BUILD hybrid COUNT [SEED]  likewise, with threads or a shared window
    compare.py BUILD habits COUNT [SEED]  likewise, with habits that keep states apart
    compare.py BUILD services COUNT [SEED]  likewise, with ranks that serve each other while they poll
    compare.py BUILD show FILE            gives each verdict on a script, and the command that checks it

After the seed, a setup such as "three explorers" is taken for all scripts.

A run uses every processor that it may, and ends at the first disagreement, which it prints as a short script.
"""

import gc
import multiprocessing
import os
import random
import sys
from collections import Counter
from pathlib import Path

import agreement
import generator
import reference
from explorer import EXACT_POLLS, SEARCHES, SETUPS, Explorer
from scripts import parse
from shrinking import shrink


def different_scripts(seed, large, family="run"):
    seen, source = set(), random.Random(seed)
    while True:
        script = generator.build(source.randbytes(generator.CHOICES), large, family)
        if script not in seen:
            seen.add(script)
            yield script


def run_share(build, count, seed, large, family="run", setup=None, share=0, shares=1):
    """Takes every so many of the seed's scripts. Returns the number with each feature, or raises Disagreement."""
    tally = Counter()
    with Explorer(build) as explorer:
        for number, script in enumerate(different_scripts(seed, large, family)):
            if tally[agreement.COMPARED] == len(range(share, count, shares)):
                return tally + Counter({f"searches: {name}": count for name, count in explorer.tally.items()})
            if number % shares == share:
                tally.update(agreement.check(explorer, script, large, family in ("habits", "services"), setup))


def run_job(arguments):
    gc.set_threshold(100000)  # the reference makes many tuples, and no cycles
    return run_share(*arguments)


def run(build, count, seed, large, family, setup):
    shares = len(os.sched_getaffinity(0))
    with multiprocessing.Pool(shares) as pool:
        jobs = [(build, count, seed, large, family, setup, share, shares) for share in range(shares)]
        return sum(pool.imap_unordered(run_job, jobs), Counter())


def show(explorer, path):
    script, encoded = parse(path.read_text()), path.resolve().with_suffix(".bin")
    encoded.write_bytes(script.encode())
    for protocol, expected in reference.judge(script, agreement.PROTOCOLS).items():
        print(f"{protocol}: {expected}")
        for search, setup in ((search, setup) for search in SEARCHES for setup in SETUPS):
            try:
                agreement.compare(explorer, script, {protocol: expected}, [search], setup)
                print(f"  {search}, {setup}: agrees")
            except agreement.Disagreement as disagreement:
                print(f"  {search}, {setup}: {disagreement.what}")
    print(f"aislinn -p={len(script.ranks)} --keep-going --max-polls={EXACT_POLLS} {explorer.command[-1]} {encoded}")


def main(build, command, subject, seed=0, setup=None):
    with Explorer(build) as explorer:
        if command == "show":
            return show(explorer, Path(subject))
        try:
            tally = run(build, int(subject), int(seed), large=command == "large", family=command, setup=setup)
        except agreement.Disagreement as disagreement:
            sys.exit(str(shrink(explorer, disagreement, large=command == "large")))
    for feature, count in sorted(tally.items()):
        print(f"{count:6} {feature}")


if __name__ == "__main__":
    if len(sys.argv) <= 3 or sys.argv[2] not in ("run", "large", "files", "hybrid", "habits", "services", "show"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
