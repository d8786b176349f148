"""The aislinn command as the child of a cluster's first relay (src/relay), which starts it with interrupts blocked."""
import ctypes
import os
import signal

from . import cli, launchers

_PR_SET_PDEATHSIG = 1
_LAST_SECONDS = 60


def _wind_up(*_: object) -> None:
    signal.alarm(_LAST_SECONDS)
    signal.raise_signal(signal.SIGINT)


def _end_with(relay: int) -> None:
    """Some launchers answer a signal by killing their ranks. That leaves a while for the report and the checkpoint."""
    signal.signal(signal.SIGUSR2, _wind_up)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGUSR2))
    if os.getppid() != relay:
        _wind_up()


def main() -> int:
    socket, explorers, relay, launcher = map(int, os.environ.pop("AISLINN_RELAY").split())
    os.set_inheritable(socket, False)
    _end_with(relay)
    launchers.undo(os.environ, launchers.first_environment(launcher))
    return cli.main(cluster={"cluster_fd": socket, "explorers": explorers} if explorers > 1 else {})
