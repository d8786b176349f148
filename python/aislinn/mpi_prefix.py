"""A folder that is laid out as an MPI installation, for build systems.

It is made on demand, in the user's data folder, because its files hold paths that aren't known until Aislinn has been
installed: its own, and that of its Python.
"""
import contextlib
import hashlib
import os
import shlex
import sys

from . import __version__, compiler, files
from .errors import AislinnError
from .installation import PACKAGE, PREFIX, part

_COMMANDS = {"mpicc": "compiler.compile_c", "mpicxx": "compiler.compile_cxx", "mpic++": "compiler.compile_cxx",
             **dict.fromkeys(("mpifort", "mpif90", "mpif77"), "compiler.compile_fortran"),
             "mpiexec": "mpiexec.main", "mpirun": "mpiexec.main"}
_PACKAGES = ("mpi", "mpi-c", "mpi-cxx", "aislinn")


def _script(entry_point: str) -> str:
    module, function = entry_point.split(".")
    code = (f"import sys; sys.path[0] = {os.path.dirname(PACKAGE)!a}; "
            f"from aislinn.{module} import {function}; sys.exit({function}())")
    return (f"#!/bin/sh\nexport AISLINN_PREFIX={shlex.quote(PREFIX)}\n"
            f'exec {shlex.join([sys.executable, "-c", code])} "$@"\n')


def _package_description(folder: str) -> str:
    """pkg-config drops a repeated -Xlinker, and splits a -Wl option at its spaces, so this names the folder's links."""
    flags = [f"-L{folder}/lib", f"-Wl,-rpath,{folder}/lib", "-Wl,--enable-new-dtags", "-lmpi_abi"]
    return (f"Name: Aislinn\nDescription: The MPI library of the Aislinn model checker\nVersion: {__version__}\n"
            f"Cflags: {compiler.shown(compiler.compile_flags())}\nLibs: {compiler.shown(flags)}\n")


def _link_contents(folder: str, name: str, beginning: str) -> None:
    for entry in os.listdir(part(name)):
        if entry.startswith(beginning):
            with contextlib.suppress(FileExistsError):
                os.symlink(os.path.join(part(name), entry), os.path.join(folder, name, entry))


def make() -> str:
    """Makes or refreshes the folder, and returns its path, which is the same each time."""
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    identity = hashlib.sha256(os.fsencode("\0".join([PACKAGE, PREFIX, sys.executable]))).hexdigest()[:12]
    folder = os.path.abspath(os.path.join(data, "aislinn", f"mpi-{identity}"))
    try:
        for name in ("bin", "include", "lib/pkgconfig"):
            os.makedirs(os.path.join(folder, name), exist_ok=True)
    except OSError as error:
        raise AislinnError(f"cannot make '{folder}': {error.strerror}; name another in XDG_DATA_HOME") from error
    _link_contents(folder, "include", "")
    _link_contents(folder, "lib", "libmpi")
    for name, entry_point in _COMMANDS.items():
        files.write(os.path.join(folder, "bin", name), os.fsencode(_script(entry_point)), 0o777)
    for name in _PACKAGES:
        files.write(os.path.join(folder, "lib/pkgconfig", f"{name}.pc"), os.fsencode(_package_description(folder)))
    return folder
