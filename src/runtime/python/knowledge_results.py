"""What the calls on knowledge take and give."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict

from .json_value import shown
from .keyed_result import KeyedResult

KNOWLEDGE_PIECE = "@knowledge"
KNOWLEDGE_FORMAT = 1

# The first two are active, and a query gives only those unless it asks for more.
FactStatus: TypeAlias = Literal["accepted", "disputed", "outvoted", "superseded", "overruled", "retracted"]
Settling: TypeAlias = Literal["last-write", "majority", "arbiter", "person"]


class _Triple(TypedDict):
    subject: str
    predicate: str
    object: Any


class Assertion(_Triple, total=False):
    source: str | None
    confidence: float


class FactPattern(TypedDict, total=False):
    """A fact must match every part that is given."""

    subject: str
    predicate: str
    object: Any
    agent: str
    source: str
    run: str
    id: str
    status: FactStatus
    min_confidence: float


@dataclass(frozen=True)
class Fact(KeyedResult):
    """One agent's assertion. Two agents that say the same make two facts."""

    id: str
    subject: str
    predicate: str
    object: Any
    """Plain JSON."""
    agent: str
    run: str | None
    time: str
    """ISO 8601, UTC."""
    source: str | None
    confidence: float
    status: FactStatus


@dataclass(frozen=True)
class Candidate(KeyedResult):
    object: Any
    votes: int
    facts: list[Fact]


@dataclass(frozen=True)
class Conflict(KeyedResult):
    """Different values for a predicate that holds one."""

    id: str
    """That of its newest fact, so that a settlement says how much its author saw."""
    subject: str
    predicate: str
    settle: Settling
    arbiter: str | None
    """The agent that may settle it. A person always may."""
    candidates: list[Candidate]


@dataclass(frozen=True)
class Gap(KeyedResult):
    """A subject that lacks a required predicate."""

    subject: str
    predicate: str


@dataclass(frozen=True)
class TrailEntry(KeyedResult):
    op: Literal["assert", "retract", "settle"]
    id: str
    subject: str
    predicate: str
    object: Any
    """What was asserted, retracted or chosen."""
    agent: str
    run: str | None
    invocation_id: str | None
    time: str
    source: str | None
    confidence: float | None
    reason: str | None
    fact: str | None
    """The id of the fact that was retracted, or of the conflict that was settled."""
    applied: bool
    """False if another agent had done it a moment before."""


def slot_text(subject: str, predicate: str) -> str:
    """How a message names one predicate of one subject."""
    return f"{shown(predicate)} of {shown(subject)}"
