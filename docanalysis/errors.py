"""Failures that a user can mend. Each carries the command's exit status."""


class DocanalysisError(Exception):
    """Base of every expected failure; its message is one line."""

    exit_status = 1


class UsageError(DocanalysisError):
    """The options contradict each other or name something that does not exist."""

    exit_status = 2


class InputError(DocanalysisError):
    """An input is missing, empty, damaged or too large."""

    exit_status = 3


class UnknownFormatError(InputError):
    """A file is no image and no PDF."""


class MissingProgramError(DocanalysisError):
    """An optional program or package is not installed."""

    exit_status = 4


class OutputError(DocanalysisError):
    """A result could not be written."""
