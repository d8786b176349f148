"""What stands behind aislinn.verify: a check that is set up by keywords instead of a command line."""
import os
from collections.abc import Iterator, Sequence

from . import options
from .check import Check
from .console import Console
from .explorer import scratch_file
from .report import Report


def _word(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, (bytes, os.PathLike)) else str(value)


def _flags(keywords: dict[str, object]) -> Iterator[str]:
    for name, setting in keywords.items():
        flag = "--" + name.replace("_", "-")
        for value in setting if isinstance(setting, (list, tuple)) else [setting]:
            if value is True:
                yield flag
            elif value is not False and value is not None:
                yield f"{flag}={_word(value)}"


def check_quietly(program: str, ranks: int, arguments: Sequence[object], stdin: str | bytes,
                  keywords: dict[str, object]) -> Report:
    if isinstance(arguments, (str, bytes)):
        raise TypeError("arguments must be a list, with one item for each argument")
    flags = _flags({"report_type": "none", "verbose": 0, **keywords})
    chosen = options.parse([f"-p={ranks}", *flags, "--", program, *map(_word, arguments)])
    with scratch_file("stdin") as file:
        file.write(os.fsencode(stdin))
        file.seek(0)
        report, written = Check(chosen, Console(chosen.verbose)).run(file)
    written.confirm()
    return report
