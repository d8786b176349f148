"""What the launchers of MPI jobs add to a rank's environment. A checked program would take it for its own job's."""
import os
import re
from collections.abc import Mapping, MutableMapping

_ADDED = re.compile("|".join([
    r"PMI(X|\d)?_.*",
    r"HYD(I|RA)_.*|MPIR_CVAR_.*|MPI_LOCAL(RANKID|NRANKS)|MPICH_INTERFACE_HOSTNAME",  # MPICH
    r"(OMPI|OPAL|ORTE|PRTE)_.*|(HFI|IPATH)_NO_BACKTRACE",  # Open MPI
    r"I_MPI_(?!ROOT$).*",  # Intel MPI
    r"(PALS|ALPS_APP|SLINGSHOT)_.*",  # Cray
    # Slurm. What names the batch job stays, since a check without srun has that too.
    r"(SLURMD|SRUN)_.*|SLURM_(?!(JOB|ARRAY|SUBMIT)_|(JOBID|CLUSTER_NAME|CONF|TMPDIR)$).*"]))
_UNBUFFERED = "GFORTRAN_UNBUFFERED_PRECONNECTED"
_OPEN_MPI_DAEMONS = ("orted", "prted")


def first_environment(process: int) -> dict[str, str] | None:
    """The one that a launcher was started with, or None if it is another user's, as Slurm's is."""
    try:
        with open(f"/proc/{process}/environ", "rb") as file:
            words = os.fsdecode(file.read()).split("\0")
    except OSError:
        return None
    return {name: value for name, _, value in (word.partition("=") for word in words)}


def _folders(environment: Mapping[str, str], name: str) -> list[str]:
    return environment[name].split(":") if environment.get(name) else []


def _undo_prefix(environment: MutableMapping[str, str], before: Mapping[str, str]) -> None:
    """Open MPI puts its own folders first, if it has --prefix or is called by its full path."""
    commands = environment.get("PATH", "").partition(":")[0]
    if not any(os.path.exists(os.path.join(commands, daemon)) for daemon in _OPEN_MPI_DAEMONS):
        return
    for name in ("PATH", "LD_LIBRARY_PATH"):
        folders, own = _folders(environment, name), _folders(before, name)
        if not folders or os.path.dirname(folders[0]) != os.path.dirname(commands):
            continue
        added = folders[0]
        while folders != own and folders[:1] == [added]:
            del folders[0]
        if folders:
            environment[name] = ":".join(folders)
        else:
            del environment[name]


def undo(environment: MutableMapping[str, str], before: Mapping[str, str] | None) -> None:
    """`before` is the launcher's own environment. It tells whose a variable is that the user may have set as well."""
    if "HYDI_CONTROL_FD" in environment and environment.get(_UNBUFFERED) == "y" and _UNBUFFERED not in (before or {}):
        del environment[_UNBUFFERED]
    if "OMPI_COMM_WORLD_RANK" in environment and before is not None:
        _undo_prefix(environment, before)
    for name in list(filter(_ADDED.fullmatch, environment)):
        del environment[name]
