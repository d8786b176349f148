"""Where the built parts are: inside the package when it is installed, and beside it in a checkout."""
import os

from .errors import AislinnError

PACKAGE = os.path.dirname(os.path.realpath(__file__))
_CHECKOUT = os.path.dirname(os.path.dirname(PACKAGE))
_INSTALLED = os.path.isdir(os.path.join(PACKAGE, "prefix"))

TEMPLATES = os.path.join(PACKAGE if _INSTALLED else _CHECKOUT, "templates")
PREFIX = os.path.abspath(
    os.environ.get("AISLINN_PREFIX") or os.path.join(PACKAGE if _INSTALLED else f"{_CHECKOUT}/build", "prefix"))


def part(name: str) -> str:
    """The path of a file or folder of the installation, which must exist."""
    path = os.path.join(PREFIX, name)
    if not os.path.exists(path):
        remedy = "install Aislinn again" if _INSTALLED else f"run 'make' in {_CHECKOUT}"
        raise AislinnError(f"'{path}' is missing: {remedy}")
    return path


def library_environment() -> dict[str, str]:
    """The present environment, changed so that the dynamic loader finds Aislinn's libraries first."""
    folders = [part("lib"), os.environ.get("LD_LIBRARY_PATH")]
    return {**os.environ, "LD_LIBRARY_PATH": ":".join(filter(None, folders))}
