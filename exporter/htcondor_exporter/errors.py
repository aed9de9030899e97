"""Errors that end a command with one line and no traceback."""


class Failure(Exception):
    """The command could not do its work."""

    status = 1


class UsageError(Failure):
    """A flag or a configuration file is wrong."""

    status = 2


def reason(error: BaseException) -> str:
    """The cause of an error without the errno and file name that Python puts around it."""
    return getattr(error, "strerror", None) or str(error)
