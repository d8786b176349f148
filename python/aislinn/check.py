"""One check, from the options to the written reports."""
from __future__ import annotations

import argparse
import os
from contextlib import AbstractContextManager, nullcontext
from typing import IO, TYPE_CHECKING

from . import __version__, files, launching, memory, options, program
from .console import Console
from .explorer import Explorer, Message, scratch_file
from .linking import Libraries
from .text import to_native, to_text

if TYPE_CHECKING:
    from .checkpoint import Checkpoint
    from .publishing import Written
    from .report import Report

_DOT_FILE = "statespace.dot"


class Check:
    def __init__(self, chosen: argparse.Namespace, console: Console, cluster: Message | None = None) -> None:
        self._chosen, self._console, self._cluster = chosen, console, cluster
        self._explorer: Explorer | None = None
        self._interrupted = False
        self._launch = launching.Launch(chosen.command)

    def interrupt(self) -> None:
        """Ends the search early. Safe in a signal handler, at any time."""
        if self._interrupted and self._cluster is not None:  # there, one signal can come by several ways
            return
        self._interrupted = True
        if self._explorer:
            self._explorer.interrupt()

    def run(self, stdin: IO[bytes] | None = None) -> tuple[Report, Written]:
        """The report, and what became of its files. One that can't be written costs neither the report nor the rest."""
        chosen = self._chosen
        self._launch = launching.follow(chosen.command, chosen.ranks, chosen.time_limit)
        if self._launch.folder is not None:
            chosen.report_dir = os.path.abspath(chosen.report_dir)
            chosen.checkpoint, chosen.resume = (path and os.path.abspath(path)
                                                for path in (chosen.checkpoint, chosen.resume))
        with files.empty_folder(chosen.write_files) as folder, self._launch.surroundings():
            return self._run_launched(stdin, folder)

    def _run_launched(self, stdin: IO[bytes] | None, folder: int | None) -> tuple[Report, Written]:
        chosen = self._chosen
        name, *arguments = self._launch.command
        path = program.find(name)
        libraries = Libraries(name, path)
        self._ensure_writable()
        settings = options.settings(chosen)
        command = [path, *arguments]
        with scratch_file("dot") as dot, self._keep_checkpoint(command, settings) as checkpoint:
            given = options.with_samples(settings) | {"memory_limit": chosen.memory_limit or memory.default_limit()}
            given |= {"dot_fd": dot.fileno()} if chosen.write_dot else {}
            given |= {} if folder is None else {"files_fd": folder}
            given |= checkpoint.settings() if checkpoint else {}
            given |= self._cluster or {}
            inherited = [value for name, value in given.items() if name.endswith("_fd")]
            with Explorer(given, command, libraries.variables, inherited, stdin,
                          checkpoint.environment if checkpoint else None) as self._explorer:
                if self._interrupted:
                    self._explorer.interrupt()
                # Whatever isn't needed to start the explorer is imported and prepared while it runs.
                from .publishing import Publisher, complete
                run = self._describe_run(path, libraries, settings)
                publisher = Publisher(chosen)
                document = self._finish(self._explorer, checkpoint)
            document = self._add_program(document, libraries, command) | {"run": run}
            report = complete(document)
            publisher.write_reports(report, document)
            publisher.write_outputs(report)
            if chosen.write_dot:
                publisher.copy(dot, _DOT_FILE)
        return report, publisher.written

    def _add_program(self, document: Message, libraries: Libraries, command: list[str]) -> Message:
        chosen, (path, *arguments) = self._chosen, command
        abi = libraries.confirm(list(map(to_native, document.pop("loaded", []))), document.get("verdict") == "ok")
        checked = {"path": to_text(path), "arguments": list(map(to_text, arguments)), "ranks": chosen.ranks, "abi": abi}
        document["program"] = document.get("program", {}) | checked
        if chosen.write_files is not None:
            document["written_files"] = document.get("written_files", {}) | {"folder": to_text(chosen.write_files)}
        return document

    def _finish(self, explorer: Explorer, checkpoint: Checkpoint | None) -> Message:
        return checkpoint.follow(explorer) if checkpoint else explorer.finish(self._console.show)

    def _keep_checkpoint(self, command: list[str], settings: Message) -> AbstractContextManager[Checkpoint | None]:
        chosen = self._chosen
        if chosen.checkpoint is None and chosen.resume is None:
            return nullcontext()
        from . import checkpoint
        return checkpoint.kept(chosen.checkpoint, chosen.resume, checkpoint.describe(command, settings), self._console)

    def _ensure_writable(self) -> None:
        chosen = self._chosen
        names = [f"report.{kind}" for kind in chosen.report_type] + [_DOT_FILE] * chosen.write_dot
        for name in names + ["stdout-0-0"] * bool(chosen.stdout_write or chosen.stderr_write):
            files.ensure_writable(os.path.join(chosen.report_dir, name))

    def _describe_run(self, path: str, libraries: Libraries, settings: Message) -> Message:
        unsupported = libraries.unsupported_functions()
        if unsupported and self._chosen.verbose:
            self._console.warning(f"The program links {', '.join(unsupported)}, which Aislinn does not support: "
                                  "the check is incomplete if a rank gets there")
        return {"version": __version__, "folder": to_text(os.getcwd()), "sha256": program.fingerprint(path),
                "options": list(map(to_text, self._chosen.given)), "settings": settings, "unsupported": unsupported,
                "variables": self._launch.recorded_variables()}
