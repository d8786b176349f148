"""The mpiexec of --mpi-prefix, which checks a program where another would run it."""
import os
import shlex
import sys

from . import cli, options
from .console import Console
from .errors import EXIT_COULD_NOT_RUN, AislinnError

_RANKS = ("-n", "-np", "--np", "--n", "-c")
# Options of other launchers that mean nothing here, and how many values each takes.
_WITHOUT_EFFECT = {"oversubscribe": 0, "allow-run-as-root": 0, "use-hwthread-cpus": 0, "bind-to": 1, "map-by": 1,
                   "ppn": 1, "host": 1, "hosts": 1, "hostfile": 1, "machinefile": 1, "mca": 2}
# Tests look at what a program prints, and several run at once in one folder.
_DEFAULTS = ["--stdout=print", "--stderr=print", "--report-type=none"]


def translate(arguments: list[str]) -> list[str]:
    """The arguments of aislinn that stand for those of mpiexec."""
    if ":" in arguments:
        raise AislinnError("mpiexec cannot start several programs: all ranks must run the same executable")
    translated, rest = [], list(arguments)
    while rest and rest[0].startswith("-") and rest[0] != "--":
        flag = rest.pop(0)
        if flag in _RANKS:
            translated.append("-p=" + (rest.pop(0) if rest else ""))
        elif (values := _WITHOUT_EFFECT.get(flag.lstrip("-"))) is not None:
            del rest[:values]
        else:
            translated += [flag, rest.pop(0)] if rest and options.takes_value(flag) else [flag]
    return translated + rest


def _options_from_environment() -> list[str]:
    try:
        return shlex.split(os.environ.get("AISLINN_OPTIONS", ""))
    except ValueError as error:
        raise AislinnError(f"AISLINN_OPTIONS cannot be split into words: {error}") from error


def main() -> int:
    try:
        return cli.main([*_DEFAULTS, *_options_from_environment(), *translate(sys.argv[1:])])
    except AislinnError as error:
        Console().error(str(error))
        return EXIT_COULD_NOT_RUN
