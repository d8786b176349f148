"""Finds the program that a command ends up running, behind `#!` lines, `env`, shell scripts and other wrappers."""
import contextlib
import dataclasses
import os
import re
import resource
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from . import program
from .errors import AislinnError
from .text import to_native, to_text

if TYPE_CHECKING:
    from .tracing import Image

# Programs whose job it is to start another.
_WRAPPERS = {"sh", "dash", "bash", "ksh", "mksh", "zsh", "csh", "tcsh", "fish", "busybox", "perl", "env", "nice",
             "nohup", "stdbuf", "taskset", "numactl", "hwloc-bind", "setarch", "prlimit", "chrt", "ionice", "setsid",
             "timeout", "time"}
# And those that would run it in another way than a check does.
_RIVALS = re.compile(r"(mpiexec|mpirun|orterun|prterun|srun|aislinn|valgrind|gdb|strace)(\.\w+)?")
# What other launchers tell a wrapper.
_RANK_VARIABLES = ("PMI_RANK", "MPI_LOCALRANKID", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK")
_SIZE_VARIABLES = ("PMI_SIZE", "MPI_LOCALNRANKS", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE")
_SHELL_VARIABLES = ("_", "SHLVL", "OLDPWD")
_LOADER = "/lib64/ld-linux-x86-64.so.2"
_FIRST_LINE, _MOST_INTERPRETERS = 256, 5  # as in Linux


@dataclasses.dataclass(frozen=True)
class Launch:
    """A command, and what its wrappers have changed for it. A variable that they removed has the value None."""
    command: list[str]
    variables: dict[str, str | None] = dataclasses.field(default_factory=dict)
    folder: str | None = None
    stack_limit: int | None = None

    def recorded_variables(self) -> list[str]:
        """As a report holds them: NAME=VALUE, or the name alone if it was removed."""
        return [to_text(name if value is None else f"{name}={value}") for name, value in self.variables.items()]

    @contextlib.contextmanager
    def surroundings(self) -> Iterator[None]:
        """Makes those changes to this process for a while, so that the processes which it starts inherit them."""
        with contextlib.ExitStack() as undoing:
            undoing.callback(_set_variables, {name: os.environ.get(name) for name in self.variables})
            _set_variables(self.variables)
            if self.folder is not None:
                undoing.enter_context(contextlib.chdir(self.folder))
            if self.stack_limit is not None:
                limits = resource.getrlimit(resource.RLIMIT_STACK)
                undoing.callback(resource.setrlimit, resource.RLIMIT_STACK, limits)
                resource.setrlimit(resource.RLIMIT_STACK, (self.stack_limit, limits[1]))
            yield


def _set_variables(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def restore_variables(recorded: list[str]) -> None:
    parts = (to_native(variable).partition("=") for variable in recorded)
    _set_variables({name: value if is_set else None for name, is_set, value in parts if name})


def _interpreter(name: str, path: str) -> list[str] | None:
    """The interpreter of a script, and its one argument if it has any."""
    with open(path, "rb") as file:
        line = file.readline(_FIRST_LINE)
    if not line.startswith(b"#!"):
        return None
    if not os.access(path, os.X_OK):
        raise AislinnError(f"'{name}' is not executable")
    if line.endswith(b"\r\n"):
        raise AislinnError(f"'{name}' has CRLF line ends, and Linux can't run such a script: convert them")
    words = [os.fsdecode(word) for word in line[2:].strip().split(None, 1)]
    if not words:
        raise AislinnError(f"'{name}' is a script whose #! line names no interpreter")
    if not os.path.isfile(words[0]):
        raise AislinnError(f"'{name}' is a script whose interpreter '{words[0]}' cannot be found")
    return words


def _is_wrapper(path: str) -> bool:
    return not _WRAPPERS.isdisjoint(map(os.path.basename, (path, os.path.realpath(path)))) and not _links_mpi(path)


def _links_mpi(path: str) -> bool:
    environment = os.environ | {"LD_TRACE_LOADED_OBJECTS": "1"}
    listing = subprocess.run([_LOADER, path], env=environment, stdin=subprocess.DEVNULL, capture_output=True).stdout
    return b"\tlibmpi" in listing


def _refuse_rival(wrapper: str | None, name: str) -> None:
    if _RIVALS.fullmatch(rival := os.path.basename(name)) and not (os.path.isfile(name) and _links_mpi(name)):
        subject = f"'{wrapper}' starts {rival}, under which" if wrapper else f"under {rival},"
        raise AislinnError(f"{subject} a program cannot be checked: put aislinn in the place of {rival}")


def _imports_mpi(image: "Image") -> bool:
    """Whether it is Python, with a command or a script that mentions mpi4py."""
    if not os.path.basename(image.path).startswith("python"):
        return False
    for argument in image.arguments:
        with contextlib.suppress(OSError):
            if argument.endswith(".py"):
                with open(os.path.join(image.folder, argument), errors="replace") as file:
                    argument = file.read()
        if "mpi4py" in argument:
            return True
    return False


def _ends_wrapping(image: "Image") -> bool:
    if _RIVALS.fullmatch(os.path.basename(image.name)):
        return True
    return _links_mpi(image.path) or _imports_mpi(image) if image.is_child else not _is_wrapper(image.path)


def _launch_of(name: str, outcome: "Image | int") -> Launch:
    if isinstance(outcome, int):
        raise AislinnError(f"'{name}' ends with status {outcome}, and has started no MPI program")
    _refuse_rival(name, outcome.name)
    if outcome.is_child:
        raise AislinnError(f"'{name}' starts '{outcome.name}' as a child process, and a wrapper can be followed only "
                           "through exec: write 'exec' before that command, or put aislinn there")
    if not outcome.keeps_input:
        raise AislinnError(f"'{name}' redirects the standard input of '{outcome.name}': redirect that of aislinn")
    names = {*os.environ, *outcome.environment} - {"", *_RANK_VARIABLES, *_SIZE_VARIABLES, *_SHELL_VARIABLES}
    changed = {each: value for each in sorted(names) if (value := outcome.environment.get(each)) != os.getenv(each)}
    folder = None if outcome.folder == os.getcwd() else outcome.folder
    return Launch([outcome.path, *outcome.arguments], changed, folder, outcome.stack_limit)


def _trace(name: str, command: list[str], ranks: int, time_limit: float | None) -> Launch:
    """The wrapper runs for each rank, as under any launcher, since it may ask which that is."""
    from . import tracing
    launches = []
    for rank in range(ranks):
        identity = dict.fromkeys(_RANK_VARIABLES, str(rank)) | dict.fromkeys(_SIZE_VARIABLES, str(ranks))
        try:
            outcome = tracing.run_until(command, os.environ | identity, _ends_wrapping, time_limit, quiet=rank > 0)
        except TimeoutError as error:
            raise AislinnError(f"'{name}' has started no MPI program within the time limit") from error
        launches.append(_launch_of(name, outcome))
        if launches[rank] != launches[0]:
            raise AislinnError(f"'{name}' gives ranks 0 and {rank} different commands or surroundings, and all ranks "
                               "of a check start alike: name the MPI program that it starts")
    return launches[0]


def _unwrap(launch: Launch, name: str, ranks: int, time_limit: float | None, depth: int) -> Launch:
    given, *arguments = launch.command
    with launch.surroundings():
        path = program.locate(given)
        _refuse_rival(None, path)
        if interpreter := _interpreter(given, path):
            if depth > _MOST_INTERPRETERS:
                raise AislinnError(f"the #! lines that begin with that of '{name}' lead to no executable")
            inner = Launch([*interpreter, path, *arguments])
        elif not _is_wrapper(path):
            return launch
        elif os.path.basename(path) == "env" and (plain := _plain_env(arguments)):
            inner = plain
        else:
            traced = _trace(name, [path, *arguments], ranks, time_limit)
            return dataclasses.replace(traced, variables=launch.variables | traced.variables)
    inner = dataclasses.replace(inner, variables=launch.variables | inner.variables)
    return _unwrap(inner, name, ranks, time_limit, depth + bool(interpreter))


def _plain_env(arguments: list[str]) -> Launch | None:
    """What `env NAME=VALUE ... COMMAND` does. It need not run for that, and its command is only looked for on PATH."""
    count = next((index for index, word in enumerate(arguments) if not re.match(r"\w+=", word)), len(arguments))
    if count == len(arguments) or arguments[count].startswith("-") or "=" in arguments[count]:
        return None
    variables = dict(word.split("=", 1) for word in arguments[:count])
    command = arguments[count]
    found = command if "/" in command else shutil.which(command, path=variables.get("PATH")) or command
    return Launch([found, *arguments[count + 1:]], {**variables})


def follow(command: list[str], ranks: int, time_limit: float | None) -> Launch:
    return _unwrap(Launch(command), command[0], ranks, time_limit, 0)
