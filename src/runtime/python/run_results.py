"""What `summary` and `rollback_before` give."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

AgentStatus: TypeAlias = Literal["running", "completed", "failed", "stopped", "not-started", "unknown"]
PieceStatus: TypeAlias = Literal["complete", "partial", "empty", "appended", "external", "superseded"]


@dataclass(frozen=True)
class _PiecePlace:
    piece: str
    name: str | None
    """The member's name, in a collection."""
    file: str


@dataclass(frozen=True)
class AgentSummary:
    agent: str
    status: AgentStatus
    """`running` if any invocation is, else how the last one ended. One that is `stopped` died without a word."""
    invocation_id: str | None
    """The invocation that `status` is about."""
    invocations: int
    failures: int
    error: str | None
    """The message of the last failure."""


@dataclass(frozen=True)
class PieceSummary(_PiecePlace):
    status: PieceStatus
    version: int | None = None
    writer: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class RunSummary:
    run_id: str
    agents: list[AgentSummary]
    pieces: list[PieceSummary]
    truncated: bool
    """Whether `agents` may lack invocations that ended further back in the log than a summary reads."""
    text: str
    """The same in a few lines, for a prompt."""
    sections: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What each section, such as the task board, has to add."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Restored(_PiecePlace):
    rev: int
    """The revision of the file that the value came from."""
    version: int
    """The piece's version after the change."""


@dataclass(frozen=True)
class NotRestored(_PiecePlace):
    reason: Literal["append-only", "read-only", "outside-edit", "not-allowed", "dependency"]
    """An `outside-edit` may be older than the start, so it is kept. Tasks and the phase are `not-allowed` without
    `mayRollback`. The tasks stay for a `dependency` if one of them would be ahead of one that it depends on."""


@dataclass(frozen=True)
class RolledBack:
    agent: str
    invocation_id: str
    """The invocation before whose start the state now is."""
    restored: list[Restored]
    not_restored: list[NotRestored]
