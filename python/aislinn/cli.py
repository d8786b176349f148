"""The aislinn command. Modules that only some commands need are imported by those, since start-up time counts."""
import argparse
import os
import signal
import sys
from collections.abc import Sequence

from . import options
from .check import Check
from .console import Console
from .errors import EXIT_COULD_NOT_RUN, EXIT_INCOMPLETE, EXIT_OK, AislinnError
from .explorer import Message


def _admit_interrupts() -> None:
    """A relay starts this process with them blocked."""
    signal.pthread_sigmask(signal.SIG_UNBLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))


def _check(chosen: argparse.Namespace, console: Console, cluster: Message | None) -> int:
    check = Check(chosen, console, cluster)
    hangups = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]  # nohup ignores them
    for number in (signal.SIGINT, signal.SIGTERM, *hangups):
        signal.signal(number, lambda *_: check.interrupt())
    _admit_interrupts()
    report, written = check.run()
    from . import diagnosis
    diagnosis.announce(console, report, list(written.reports.values()))
    diagnosis.explain(console, report, written.reports.get("json"))
    written.confirm()
    return {"ok": EXIT_OK, "error": int(chosen.error_exitcode), "incomplete": EXIT_INCOMPLETE}[report.verdict]


def _render(chosen: argparse.Namespace, console: Console) -> int:
    from . import diagnosis, files, publishing, report
    loaded, document = report.load(chosen.render)
    for kind in chosen.report_type:
        files.ensure_writable(os.path.join(chosen.report_dir, f"report.{kind}"))
    publisher = publishing.Publisher(chosen)
    publisher.write_reports(loaded, document)
    diagnosis.announce(console, loaded, list(publisher.written.reports.values()))
    diagnosis.explain(console, loaded, chosen.render)
    publisher.written.confirm()
    return EXIT_OK


def _print_path(path: str) -> int:
    sys.stdout.buffer.write(os.fsencode(path + "\n"))
    return EXIT_OK


def _dispatch(chosen: argparse.Namespace, console: Console, cluster: Message | None) -> int:
    if chosen.command:
        return _check(chosen, console, cluster)
    _admit_interrupts()
    if chosen.render is not None:
        return _render(chosen, console)
    if chosen.replay is not None:
        from . import replay
        return replay.run(chosen, console)
    if chosen.mpi_prefix:
        from . import mpi_prefix
        return _print_path(mpi_prefix.make())
    from . import cluster_explorer
    return _print_path(cluster_explorer.make(chosen.cluster_explorer))


def _fill_standard_descriptors() -> None:
    """If one of them were closed, a file of ours would take its number, and the explorer would use it as such."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def main(arguments: Sequence[str] | None = None, cluster: Message | None = None) -> int:
    """Under a relay, `cluster` has the settings that tell the explorer of the others."""
    _fill_standard_descriptors()
    console = Console()
    try:
        chosen = options.parse(sys.argv[1:] if arguments is None else arguments)
        console.verbosity = chosen.verbose
        return _dispatch(chosen, console, cluster)
    except AislinnError as error:
        console.error(str(error))
    except OSError as error:
        console.error(f"cannot use '{error.filename}': {error.strerror}" if error.filename else str(error.strerror))
    except KeyboardInterrupt:
        console.error("interrupted")
    return EXIT_COULD_NOT_RUN
