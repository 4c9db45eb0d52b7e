from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from typing import Any, Literal, NamedTuple

from .errors import MissingStateError, OwnershipError, PartialStateError
from .event import Status
from .json_value import ABSENT
from .live_invocation import LiveInvocation
from .path_template import require_segment
from .piece_type import PieceType
from .results import Reading
from .steps import Steps


class Address(NamedTuple):
    """One piece as one invocation sees it: in a run, and under a name if it is a member of a collection."""

    invocation: LiveInvocation
    piece: PieceType
    run: str
    name: str | None = None

    @property
    def is_whole_collection(self) -> bool:
        return self.piece.is_collection and self.name is None

    def in_run(self, run: str) -> "Address":
        return self._replace(run=require_segment("A run's id", run))

    def require_right(self, right: Literal["read", "write"]) -> None:
        self.invocation.require_open()
        agent, spec = self.invocation.author.agent, self.piece.spec
        field, allowed = ("readers", spec["readers"]) if right == "read" else ("writers", spec["writers"])
        if agent not in allowed:
            others = f"Only {', '.join(allowed)} may" if allowed else "No agent may"
            raise OwnershipError(f"""{agent} may not {right} {self.piece.name}. {others}, by the spec's "{field}".""")


class Stored(NamedTuple):
    """What is stored for a piece at one moment."""

    # Plain, or `ABSENT` if nothing is.
    value: Any
    version: int
    status: Status | None = None
    note: str | None = None
    writer: str | None = None
    # The hash or size of the whole file, which tells a change where the version cannot.
    stamp: str | int | None = None


class PieceReader(ABC):
    """The reading half of every kind of piece."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.invocation, self.piece, self.run, name = address
        self.file = self.piece.file_of(self.run, name)
        self.subject = f"{self.piece.name} ({self.file.path})"

    @abstractmethod
    def exists(self) -> Steps[bool]: ...

    @abstractmethod
    def in_run(self, run: str) -> "PieceReader": ...

    @abstractmethod
    def load(self) -> Steps[Stored]: ...

    @abstractmethod
    def baseline(self) -> Callable[[Stored], bool]:
        """Notes how things stand, without waiting, and gives a test for whether a later load differs."""

    def read(self, *, allow_partial: bool) -> Steps[Reading[Any]]:
        self.address.require_right("read")
        stored = yield from self.load()
        value = self.usable_value(stored, allow_partial=allow_partial)
        if value is ABSENT:
            raise self.missing(stored.version)
        self.log_read(stored)
        return Reading(value, stored.version, stored.status, stored.note)

    def usable_value(self, stored: Stored, *, allow_partial: bool) -> Any:
        """The stored value, else the initial one, in its generated type; else `ABSENT`."""
        if stored.status == "partial" and not allow_partial:
            raise PartialStateError(self.subject, stored.writer or "Its writer", stored.note)
        value = deepcopy(self.piece.spec.get("initial", ABSENT)) if stored.value is ABSENT else stored.value
        return ABSENT if value is ABSENT else self.piece.dress(value)

    def missing(self, version: int) -> MissingStateError:
        writers = self.piece.spec["writers"]
        source = f"It is written by {', '.join(writers)}." if writers else "No agent writes it, so create the file."
        return MissingStateError(f"{self.subject} has no value in run {self.run}. {source}", version)

    def log_read(self, stored: Stored) -> None:
        read = {"piece": self.piece.name, "file": self.file.path, "rev": stored.version, "status": stored.status}
        if stored.note is not None:
            read["note"] = stored.note
        if isinstance(stored.stamp, int):
            read["bytes"] = stored.stamp
        if self.run != self.invocation.author.run:
            read["in_run"] = self.run
        self.invocation.log_read(read)
