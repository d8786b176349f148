"""Recognises CPython as the program to check, and prepares it. docs/python.md says what that changes."""
import mmap
import os
import re
from collections.abc import Sequence

from .errors import AislinnError

LIBRARY = "libaislinn-python.so"


def is_python(path: str) -> bool:
    if not os.path.basename(os.path.realpath(path)).startswith("python"):
        return False
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        return content.find(b"Py_BytesMain\0") >= 0


def _script(arguments: Sequence[str]) -> str | None:
    """The file that the interpreter runs; None for a module or a command, and "-" for standard input."""
    rest = iter(arguments)
    for argument in rest:
        if argument == "--":
            break
        if argument == "-" or not argument.startswith("-"):
            return argument
        if re.match(r"-[^-WX]*[cm]", argument):
            return None
        if re.fullmatch(r"-[^-WX]*[WX]|--check-hash-based-pycs", argument):
            next(rest, None)
    return next(rest, "-")


def variables(command: Sequence[str]) -> dict[str, str]:
    """What an interpreter's environment gains, beside LIBRARY. Refuses a command that has nothing to run."""
    script = _script(command[1:])
    if script == "-":
        raise AislinnError(f"name the script for '{os.path.basename(command[0])}' to run: only rank 0 could read it "
                           "from standard input")
    if script is not None and not os.path.exists(script):
        raise AislinnError(f"cannot find the script '{script}'")
    return {"PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED") or "0",
            "PYTHONDONTWRITEBYTECODE": "1", "PYTHONUNBUFFERED": "1",
            "H5PY_ALWAYS_USE_MPI": "1"}  # Debian's h5py otherwise goes by the variables of the launchers it knows
