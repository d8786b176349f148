"""Shows that the comparison can fail: breaks one rule at a time in a scratch copy of the explorer, and compares.

    mutants.py BUILD [WORDS...]   prints a row for each mutant of mutants.toml, or for those whose rule has these words

It fails if a mutant survives, or no longer applies.
"""

import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

import agreement
import reference
from compare import different_scripts
from explorer import Explorer
from scripts import known_scripts

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ["Makefile", "src", "valgrind-tool", "tests/oracle"]
RANDOM_SCRIPTS, SEED = 3000, 5


class Mutant(NamedTuple):
    rule: str
    file: str
    old: str
    new: str
    self_check: bool = False
    setup: str = "one worker"  # with several explorers, only the lead is broken
    family: str = "run"  # of the random scripts

    def applied_to(self, text):
        if text.count(self.old) != 1:
            raise ValueError(f"the mutant '{self.rule}' of tests/oracle/mutants.toml no longer applies: "
                             f"{self.file} has {self.old!r} {text.count(self.old)} times")
        return text.replace(self.old, self.new)


MUTANTS = [Mutant(**row) for row in tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["mutant"]]


def copy_sources(scratch):
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, scratch / name)


def build_mutant(scratch, mutant):
    """Returns its batch program, and leaves the copy as it was."""
    file, batch = scratch / mutant.file, "build/oracle/batch"
    text = file.read_text()
    file.write_text(mutant.applied_to(text))
    subprocess.run(["make", "-s", f"-j{len(os.sched_getaffinity(0))}", "BUILD=build", "WHOLE_PROGRAM=", "CFLAGS=-O1 -w",
                    batch], cwd=scratch, check=True)
    file.write_text(text)
    return scratch / batch


def judged_scripts(family):
    randoms = itertools.islice(different_scripts(SEED, False, family), RANDOM_SCRIPTS)
    for name, script in known_scripts().items():
        yield f"`{name}`", script, reference.judge(script, agreement.PROTOCOLS)
    for number, script in enumerate(randoms, 1):
        try:
            yield (f"random script {number:,}", script,
                   reference.judge(script, agreement.PROTOCOLS, agreement.MOST_REFERENCE_STATES))
        except reference.TooLarge:
            continue


def in_short(what):
    if assertion := re.search(r"([\w.]+):\d+: .*Assertion", what):
        return f"an assertion in `{assertion[1]}`"
    return re.sub(r"\w+/\S+", r"`\g<0>`", what.split(": rank")[0])


def first_disagreement(broken, sound, scripts, setup):
    """Its kind and its script's name, or None. Raises Disagreement if the explorer that is sound has it too."""
    for name, script, verdicts in scripts:
        try:
            agreement.compare(broken, script, verdicts, ["keep-going", "unreduced", "default", "twins"], setup)
        except agreement.Disagreement as disagreement:
            agreement.compare(sound, script, verdicts, [disagreement.where[1]], setup)
            return in_short(disagreement.what), name
    return None


def main(build, *words):
    survivors, scripts = 0, {mutant.family: judged_scripts(mutant.family) for mutant in MUTANTS}
    print("| Broken rule | Disagreement | First on |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch, Explorer(build) as sound:
        copy_sources(Path(scratch))
        for mutant in (mutant for mutant in MUTANTS if not words or any(word in mutant.rule for word in words)):
            scripts[mutant.family], own = itertools.tee(scripts[mutant.family])  # each script is judged once
            with Explorer(build, build_mutant(Path(scratch), mutant)) as broken:
                found = first_disagreement(broken, sound, own, "self-check" if mutant.self_check else mutant.setup)
            survivors += not found
            print("|", " | ".join([mutant.rule + " (`--self-check`)" * mutant.self_check, *(found or ("NONE", ""))]),
                  "|", flush=True)
    return f"{survivors} mutants have survived" if survivors else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
