"""The one exception that users see, and the exit statuses."""

EXIT_OK = 0
EXIT_ERRORS = 1
EXIT_COULD_NOT_RUN = 2
EXIT_INCOMPLETE = 3


class AislinnError(Exception):
    """Aislinn could not do what was asked. The message is one line that names the cause."""
