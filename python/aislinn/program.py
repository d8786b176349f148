"""Finds the program to check, and refuses one that Aislinn can't drive."""
import os

from .errors import AislinnError

_ELF = b"\x7fELF"
_ELF_64_BIT, _ELF_X86_64 = b"\x02", b"\x3e\x00"
_EXECUTABLE_TYPES = (b"\x02\x00", b"\x03\x00")
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".C")
_REBUILD = "build it with aislinn-cc or aislinn-c++"


def locate(name: str) -> str:
    """The path of a file, which is looked for in the current folder and then on PATH."""
    on_path = [] if "/" in name else [os.path.join(folder, name) for folder in os.get_exec_path()]
    path = next((path for path in (name, *on_path) if os.path.isfile(path)), None)
    if path is None and os.path.exists(name):
        raise AislinnError(f"'{name}' is {'a folder' if os.path.isdir(name) else 'a special file'}, not a program")
    if path is None:
        raise AislinnError(f"cannot find the program '{name}'" + (" in this folder or on PATH" if on_path else ""))
    return path


def find(name: str) -> str:
    """The absolute path of an executable."""
    path = locate(name)
    _check_format(name, path)
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def _check_format(name: str, path: str) -> None:
    with open(path, "rb") as file:
        header = file.read(20)
    if name.endswith(_SOURCE_SUFFIXES) and not header.startswith(_ELF):
        raise AislinnError(f"'{name}' is source code: first {_REBUILD}")
    if not os.access(path, os.X_OK):
        raise AislinnError(f"'{name}' is not executable")
    if not header.startswith(_ELF) or header[16:18] not in _EXECUTABLE_TYPES:
        raise AislinnError(f"'{name}' is not a Linux executable")
    if (header[4:5], header[18:20]) != (_ELF_64_BIT, _ELF_X86_64):
        raise AislinnError(f"'{name}' is not built for x86-64, the only processor that Aislinn supports")


def fingerprint(path: str) -> str:
    import hashlib  # not at the top, where it would delay the explorer's start
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
