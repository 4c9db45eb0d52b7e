from dataclasses import dataclass
from typing import Generic, Literal, TypeAlias, TypeVar

from .keyed_result import KeyedResult

Status = TypeVar("Status", bound=str)
Input = TypeVar("Input")
Result = TypeVar("Result")

# Why a task last moved. `expired`: its assignee's heartbeat stopped. `abandoned`: its invocation ended first.
MoveReason: TypeAlias = Literal["claimed", "completed", "failed", "released", "retried", "expired", "abandoned", "set"]


@dataclass(frozen=True)
class Task(KeyedResult, Generic[Status, Input, Result]):
    id: str
    description: str
    # Higher is claimed first. Among equals, the older is.
    priority: float
    depends_on: list[str]
    # Those of `depends_on` that are not done, or have not been added.
    blocked_by: list[str]
    input: Input
    status: Status
    # Whether a plain `claim` would give it.
    ready: bool
    # The agent that has it, or that handed it in or finished it.
    assignee: str | None
    invocation_id: str | None
    # Whether its assignee has it under a lease.
    held: bool
    # Its lease is over and it is shown as returned, which its file will say from the next claim on.
    expired: bool
    # Who had it before it last came back.
    last_assignee: str | None
    reason: MoveReason | None
    # How often it has been claimed, not counting reviews.
    attempts: int
    # From 0 to 1.
    progress: float | None
    note: str | None
    result: Result | None
    error: str | None
    added_by: str | None
    added_at: str | None
    updated_at: str | None
