"""Aislinn, a model checker for MPI programs. `verify` checks one, and returns an `aislinn.report.Report`."""
from __future__ import annotations

import os
from collections.abc import Sequence

from .errors import AislinnError

TYPE_CHECKING = False  # as in typing, which the compiler wrappers would take longer to import than to run
if TYPE_CHECKING:
    from .report import Report

__version__ = "1.0.0"
__all__ = ["AislinnError", "verify"]


def verify(program: str | os.PathLike[str], ranks: int = 1, arguments: Sequence[object] = (), *,
           stdin: str | bytes = b"", **options: object) -> Report:
    """Checks a program, and raises AislinnError if it can't be run.

    Keywords stand for the command's options: `send_protocol="eager"`, `strict=True`, `ignore=["leak"]`. No report is
    written unless `report_type` asks for one.
    """
    from .api import check_quietly
    return check_quietly(os.fspath(program), ranks, arguments, stdin, options)
