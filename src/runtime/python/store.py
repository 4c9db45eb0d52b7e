"""All that the accessors ask of storage. Paths are relative to the root, with forward slashes."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol, TypeAlias

from .event import Author, Operation, Status
from .head import Head
from .json_patch import Patch
from .manifest import Format
from .steps import Steps

Event: TypeAlias = dict[str, Any]


class StateFile(NamedTuple):
    """A file of pieces, as far as the store must know it to record an outside edit."""

    path: str
    # The piece that is the whole file; None if pieces are its keys.
    piece: str | None
    format: Format
    # False for `history: "hashes"`.
    keeps_values: bool
    pieces_in: Callable[[bytes], list[str]]


class Snapshot(NamedTuple):
    content: bytes | None
    head: Head


class Stretch(NamedTuple):
    """The end of a file, with what tells whether the rest of it is still the same."""

    content: bytes
    # Of the whole file.
    size: int
    # Changes when the file is replaced.
    identity: int
    modified: int


class Announcement(NamedTuple):
    """An event that is logged by whoever publishes its commit, so that the log never has the commit without it."""

    type: str
    payload: dict[str, Any]


class Change(NamedTuple):
    piece: str
    op: Operation
    # The whole file; None to delete it.
    content: bytes | None
    # From the current content to this one. If it gives None, history keeps a blob.
    patch: Callable[[], Patch | None]
    status: Status | None = None
    note: str | None = None
    checked: str | None = None
    restored: int | None = None
    announces: Announcement | None = None


# It may run again, and returns None to change nothing.
Plan: TypeAlias = Callable[[Snapshot], Change | None]


class Presence(Protocol):
    """An invocation's sign of life."""

    def beat(self) -> None: ...
    def withdraw(self) -> None: ...


class Store(Protocol):
    def read(self, file: StateFile, run: str) -> Steps[Snapshot]:
        """Content with the head that describes it. An outside edit is recorded first, in the name of `run`."""

    def peek(self, file: StateFile) -> tuple[str | None, Head | None]:
        """The content's hash this instant, with the head if that describes it. It never waits or writes."""

    def commit(self, file: StateFile, author: Author, plan: Plan, expected: bytes | None = None) -> Steps[Head]:
        """Commits what `plan` makes of the current snapshot. `expected` content may be written out beforehand."""

    def append(self, path: str, line: bytes) -> int:
        """Adds a whole line to an append-only piece, and gives its offset."""

    def read_appended(self, path: str) -> bytes | None: ...

    def read_from(self, path: str, offset: int) -> Stretch | None:
        """An append-only piece from a byte offset to its end. It never waits or writes."""

    def read_part(self, path: str, offset: int, length: int | None = None) -> bytes | None:
        """Some bytes from `offset` on, as they are this instant; None if there is no such file. It never waits."""

    def put_cache(self, path: str, content: bytes) -> None:
        """Replaces a file that can be rebuilt from others. It takes no lock, and leaves no history."""

    def watch(self, path: str) -> Callable[[], bool]:
        """Gives a cheap test for whether the file may have changed since it was last called."""

    def names_in(self, folder: str) -> list[str]: ...

    def may_hold(self, path: str) -> bool:
        """False only if the file is absent and no commit to it is under way."""

    def is_busy(self, path: str) -> bool:
        """Whether a writer seems to be committing to the file this instant. It is a guess, to spare a wait."""

    def size_of(self, path: str) -> int | None: ...

    def log(self, event_line: bytes) -> None: ...

    def writes_of(self, path: str) -> Iterator[Event]:
        """A file's `state_written` events, in no promised order, and possibly repeated."""

    def knows_run(self, run: str) -> bool:
        """Whether the log still has the start of some invocation of a run."""

    def put_blob(self, content: bytes) -> str: ...
    def get_blob(self, digest: str) -> bytes | None: ...

    def current_run(self) -> str | None: ...
    def set_current_run(self, run: str) -> None: ...
    def announce(self, invocation: str, record: dict[str, Any]) -> Presence: ...

    def is_alive(self, invocation: str, lease_ms: float | None = None) -> bool:
        """Whether it has not ended, and has shown a heartbeat within `lease_ms`: by default, three lock leases."""
