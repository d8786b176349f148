"""The options of the aislinn command, and the explorer's settings that follow from them."""
import argparse
import os
import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from . import __version__
from .errors import AislinnError
from .text import to_text

MAX_RANKS = 1024
REPORT_TYPES = ("html", "xml", "json", "sarif")
ALL = -1

_COMPARED = 2  # outputs of a rank, on the page
_LARGEST = 2**62
_LARGEST_REDZONE = 16 * 2**20
_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30}
_MOST_WORKERS = 256
MAX_THREADS = 256
_SETTINGS = ("ranks", "protocol", "search", "max_states", "max_polls", "platforms", "threads", "nodes", "time_limit",
             "memory_limit", "workers", "heap_size", "redzone_size", "keep_going", "strict", "self_check", "profile",
             "stdout", "stderr", "seed")

_EXAMPLES = """\
examples:
  aislinn-cc -g solver.c -o solver          build, with source lines
  aislinn -p 3 solver input.txt             check every schedule on 3 ranks
  aislinn -p 3 -S eager solver              assume that every send is buffered
  aislinn -p 3 --report-type=html+json solver
  aislinn --replay report.json --rank 0 --gdb
  cmake -B build -DMPI_HOME="$(aislinn --mpi-prefix)"
  mpiexec -n 16 "$(aislinn --cluster-explorer mpicc)" -p 6 solver

exit status: 0 no errors, 1 errors found, 2 could not run, 3 incomplete
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise AislinnError(f"{message} (see 'aislinn --help')")


def _integer(least: int, most: int = _LARGEST) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if re.fullmatch(r"[0-9]{1,19}", text) and least <= int(text) <= most:
            return int(text)
        wanted = f"from {least} to {'2^62' if most == _LARGEST else most}"
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number {wanted}")
    return parse


def _workers(text: str) -> int:
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if text == "auto" else _integer(1, _MOST_WORKERS)(text)


def _size(text: str) -> int:
    match = re.fullmatch(r"([0-9]{1,19})([KMG]?)", text.upper())
    if not match or (size := int(match[1]) * _UNITS[match[2]]) > _LARGEST:
        raise argparse.ArgumentTypeError(f"'{text}' is not a size, such as 4096, 64K, 100M or 2G")
    return size


def _limit(text: str) -> int:
    if size := _size(text):
        return size
    raise argparse.ArgumentTypeError("the size must be more than 0")


def _redzone(text: str) -> int:
    if (size := _size(text)) <= _LARGEST_REDZONE:
        return size
    raise argparse.ArgumentTypeError(f"'{text}' is more than {_LARGEST_REDZONE >> 20}M")


def _seconds(text: str) -> float:
    if re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,9}", text) and float(text) > 0:
        return float(text)
    raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of seconds")


def _protocol(text: str) -> str | list[int]:
    if text in ("full", "eager", "rendezvous"):
        return text
    if not re.fullmatch(r"[0-9]\w*(:\w+)?", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not full, eager, rendezvous, a size, or two sizes as in 1K:64K")
    sizes = [_size(size) for size in text.split(":")]
    if sizes[0] > sizes[-1]:
        raise argparse.ArgumentTypeError(f"in '{text}', the first size is larger than the second")
    return [sizes[0], sizes[-1]]


def _report_types(text: str) -> list[str]:
    names = [] if text == "none" else list(dict.fromkeys(text.split("+")))
    if not set(names) <= set(REPORT_TYPES):
        raise argparse.ArgumentTypeError(f"'{text}' is not none, or any of {', '.join(REPORT_TYPES)} joined by +")
    return names


def _samples(text: str) -> int:
    return ALL if text == "all" else _integer(0, 2**31 - 1)(text)


def _add_search(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what is checked").add_argument
    add("-p", dest="ranks", metavar="N", type=_integer(1, MAX_RANKS), default=1,
        help=f"number of ranks, up to {MAX_RANKS} (default: %(default)s)")
    add("-S", "--send-protocol", dest="protocol", metavar="PROTOCOL", type=_protocol, default="full",
        help="full (default): each send may be buffered or not; eager; rendezvous; X:Y: buffered below X bytes, "
             "synchronous from Y on; X: as X:X")
    add("--max-polls", metavar="K", type=_integer(0, 2**31 - 1), default=1,
        help="idle rounds of a polling loop that changes its state, while anything else can happen "
             "(default: %(default)s)")
    add("--platforms", choices=("all", "first"), default="all",
        help="all (default): also try other libraries' and machines' behaviour, where the program touches it; "
             "first: don't")
    add("--threads", type=_integer(1, MAX_THREADS), default=2, metavar="N",
        help="the size of an OpenMP team where the program doesn't say (default: %(default)s)")
    add("--nodes", type=_integer(1, MAX_RANKS), metavar="N",
        help="try only this layout: the ranks lie on N nodes, in blocks")
    add("--strict", action="store_true", help="treat warnings as errors")
    add("--ignore", metavar="WHAT", action="append",
        help="leave out findings with this key or class, or in this function or file; can be repeated")
    add("--keep-going", action="store_true", help="go on after an error, and report each distinct one")
    add("--heap-size", metavar="SIZE", type=_limit, help="limit on each rank's heap")
    add("--redzone-size", metavar="SIZE", type=_redzone, default=16,
        help="guard bytes around heap blocks (default: %(default)s)")

    add = parser.add_argument_group("search").add_argument
    add("--search", choices=("dfs", "bfs", "hunt"), default="dfs",
        help="depth first (default); breadth first; or only hunt for errors on whole schedules, and prove nothing")
    add("--seed", metavar="N", type=_integer(0), help="for the random choices of the hunt (default: 0)")
    add("--max-states", metavar="N", type=_integer(1), help="stop after so many states")
    add("--time-limit", metavar="SECONDS", type=_seconds, help="stop after so long")
    add("--memory-limit", metavar="SIZE", type=_limit, help="stay within this (default: 3/4 of the available memory)")
    add("--workers", metavar="N", type=_workers, default=1,
        help="how many cores to use, or auto for all that it may (default: %(default)s)")
    add("--checkpoint", metavar="FILE", help="save the search there when it is stopped, and every few minutes")
    add("--resume", metavar="FILE", help="go on from a checkpoint")
    add("--reduction", choices=("stubborn", "none"), default="stubborn", help="none explores every interleaving")
    add("--self-check", action="store_true", help="run cached steps again, to see that ranks are deterministic")


def _add_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--report-type", metavar="TYPES", type=_report_types, default=["html"],
        help="html (default), xml, json or sarif, joined by +; or none")
    add("--report-dir", metavar="FOLDER", default="", help="where files are written (default: the current folder)")
    add("--stdout", choices=("capture", "print", "drop"), default="capture",
        help="keep what the ranks print for the report (default), print it, or discard it")
    add("--stderr", choices=("capture", "print", "drop", "stdout"), default="capture",
        help="likewise, or merge it into stdout")
    for stream in ("stdout", "stderr"):
        add(f"--{stream}-write", metavar="N|all", type=_samples, default=0,
            help=f"write each rank's distinct outputs to {stream}-RANK-I")
    add("--verbose", type=int, choices=(0, 1, 2), default=1, help="0: the verdict only; 2: also schedules and figures")
    add("--write-dot", action="store_true", help="write the states to statespace.dot")
    add("--write-files", metavar="DIR", help="write the files of one complete schedule into this new or empty folder")
    add("--profile", action="store_true", help="count each rank's instructions and allocations")
    add("--error-exitcode", metavar="N", type=_integer(0, 255), default=1,
        help="exit status when errors are found (default: %(default)s)")


def _add_commands(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("instead of a check")
    add = group.add_mutually_exclusive_group().add_argument
    add("--render", metavar="REPORT", help="write the other formats from a report.json")
    add("--replay", metavar="REPORT", help="run one rank natively, along the schedule of a finding")
    add("--mpi-prefix", action="store_true", help="print a folder that is laid out as an MPI installation")
    add("--cluster-explorer", metavar="MPICC",
        help="build what mpiexec or srun starts in place of aislinn, with that MPI's compiler, and print its path")
    add = group.add_argument
    add("--rank", metavar="R", type=_integer(0), help="the rank to replay (default: the first of the finding)")
    add("--finding", metavar="N", type=_integer(1), help="the finding to replay (default: 1)")
    add("--gdb", action="store_true", help="replay under gdb, and stop at the finding")
    add("--version", action="version", version=f"aislinn {__version__}", help="print the version")
    add("-h", "--help", action="help", help="print this text")


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="aislinn", usage="aislinn [options] PROGRAM [ARGS...]", epilog=_EXAMPLES, allow_abbrev=False,
        description="Check an MPI program on every schedule that the MPI standard allows.", add_help=False,
        formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    _add_search(parser)
    _add_output(parser)
    _add_commands(parser)
    return parser


def takes_value(flag: str) -> bool:
    return any(flag in action.option_strings and action.nargs != 0 for action in make_parser()._actions)


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """The options. `command` is the program with its arguments, and `given` holds the words before it."""
    parser = make_parser()
    options = parser.parse_args(arguments)
    options.given = list(arguments[:len(arguments) - len(options.command)])
    if options.command[:1] == ["--"]:
        del options.command[0]

    checks = (options.render, options.replay, options.cluster_explorer) == (None, None, None) and not options.mpi_prefix
    if checks and not options.command:
        parser.error("name the program to check")
    if not checks and options.command:
        parser.error(f"unexpected argument '{options.command[0]}'")
    if options.replay is None and (options.gdb or options.rank is not None or options.finding is not None):
        parser.error("--rank, --finding and --gdb go with --replay")
    if not checks and (options.checkpoint is not None or options.resume is not None):
        parser.error("--checkpoint and --resume go with a check")
    if options.nodes and options.nodes > options.ranks:
        parser.error(f"--nodes={options.nodes} needs at least as many ranks, but -p is {options.ranks}")
    if options.stdout_write and options.stdout == "drop":
        parser.error("--stdout-write has nothing to write with --stdout=drop")
    if options.stderr_write and options.stderr in ("drop", "stdout"):
        parser.error(f"--stderr-write has nothing to write with --stderr={options.stderr}")
    return options


def settings(options: argparse.Namespace) -> dict[str, Any]:
    """The options in the explorer's terms."""
    chosen = {name: value for name in _SETTINGS if (value := getattr(options, name)) is not None}
    chosen["reduction"] = options.reduction != "none"
    chosen["ignore"] = [to_text(pattern) for pattern in options.ignore or []]
    for stream, count in (("stdout", options.stdout_write), ("stderr", options.stderr_write)):
        if count:
            chosen[f"{stream}_samples"] = count if count == ALL else max(count, _COMPARED)
    return chosen


def with_samples(chosen: dict[str, Any]) -> dict[str, Any]:
    """A report's settings name the samples only if they were asked for, but the explorer always needs them."""
    return {"stdout_samples": _COMPARED, "stderr_samples": _COMPARED} | chosen


def default_settings() -> dict[str, Any]:
    return with_samples(settings(make_parser().parse_args([])))
