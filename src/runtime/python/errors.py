from collections.abc import Sequence
from typing import Any, NamedTuple

from .problem import Problem


class FleetError(Exception):
    """What every error of the accessors extends. Failures of the system, such as a full disk, are `OSError`s."""

    # True if the change is in the file all the same, and must not be repeated.
    committed = False
    # The system's code, if a failure of the system lies behind this.
    errno: int | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # By default unpickling calls the constructor with the message, which would break a process pool.
        return _restored, (type(self), self.args), self.__dict__


def _restored(kind: type[FleetError], args: tuple[object, ...]) -> FleetError:
    return kind.__new__(kind, *args)


class UsageError(FleetError):
    """The call cannot work as it is written: a name that leaves the root, or a call that the piece's mode lacks."""


class StateValidationError(FleetError):
    """The value breaks its schema or a limit, or JSON cannot hold it. Nothing was written.

    `feedback` is text to hand back to the model that produced the value.
    """

    def __init__(self, subject: str, problems: Sequence[Problem]) -> None:
        super().__init__(f"Invalid value for {subject}: {'; '.join(map(str, problems))}.")
        self.problems = tuple(problems)
        self.feedback = "\n".join(
            [
                f"The value for {subject} was refused:",
                *(f"- {problem}" for problem in problems),
                "Correct these problems and give the whole value again.",
            ]
        )


class OwnershipError(FleetError):
    """This agent may not read or write the piece."""


class VersionConflictError(FleetError):
    """`if_version` is not the piece's current version."""

    def __init__(self, subject: str, expected_version: int, current_version: int) -> None:
        super().__init__(
            f"{subject} is at version {current_version}, not {expected_version}. Read it again and redo the change."
        )
        self.expected_version = expected_version
        self.current_version = current_version


class MissingStateError(FleetError):
    """The piece has no value and no `initial`. `version` is the `if_version` that would write it."""

    def __init__(self, message: str, version: int) -> None:
        super().__init__(message)
        self.version = version


class PartialStateError(FleetError):
    """The piece was written or marked as `partial`."""

    def __init__(self, subject: str, writer: str, note: str | None) -> None:
        why = "" if note is None else f" ({note})"
        super().__init__(f"{writer} left {subject} partial{why}. To use it anyway, pass allow_partial=True.")
        self.note = note


class Place(NamedTuple):
    """A place in a text file, counted from 1."""

    line: int = 1
    column: int = 1


class CorruptStateError(FleetError):
    """The file does not parse or does not fit its schema. It is left as it is."""

    def __init__(self, file: str, place: Place, reason: str) -> None:
        super().__init__(
            f"{file}:{place.line}:{place.column}: {reason}. The file was left as it is: mend it or remove it."
        )
        self.file = file
        self.line, self.column = place


class LockTimeoutError(FleetError):
    """The lock stayed taken until `locks.deadlineMs`. Nothing was written."""


class WaitTimeoutError(FleetError):
    """No value satisfied `wait_for` within `timeout_ms`."""


class RunSupersededError(FleetError):
    """A later run has taken over a piece that all runs keep in one file."""

    def __init__(self, subject: str, run: str, current: str) -> None:
        super().__init__(
            f"Run {run} cannot use {subject}, which now belongs to run {current}. "
            "If runs overlap, put {run} in the piece's file so that each has its own."
        )


class HistoryUnavailableError(FleetError):
    """History cannot give the revision: it does not exist, its log or blob is gone, or the file keeps only hashes."""


class MemoryUnavailableError(FleetError):
    """`recall` needs the Fleet State CLI, and it could not be started."""


class NewerFormatError(FleetError):
    """A later release of Fleet State wrote this file."""

    def __init__(self, file: str, version: float) -> None:
        super().__init__(
            f"{file} has format {version}, which is newer than this code. Upgrade Fleet State and generate again."
        )


def unrecorded(file: str, cause: OSError | FleetError) -> FleetError:
    """The one kind of failure after which a change stands, so that repeating the call would make it twice."""
    error = FleetError(f"The change is in {file}, so do not repeat it, but it could not be recorded yet: {cause}")
    error.committed, error.errno = True, cause.errno
    return error
