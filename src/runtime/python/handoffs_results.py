"""What the calls on handoffs give."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from .event import Status
from .keyed_result import KeyedResult

HANDOFFS_PIECE = "@handoffs"
HANDOFFS_FORMAT = 1

HandoffStatus: TypeAlias = Literal["waiting", "taken", "completed", "abandoned"]
# A packet or a part of one, as the inbox holds it.
Plain: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class StateReference(KeyedResult):
    """A piece as it was when the packet was made."""

    piece: str
    name: str | None
    """The member's name, in a collection."""
    file: str
    """Relative to the root. It keeps `{name}` if the reference stands for a whole collection."""
    version: int | None
    """None for a whole collection, and for a file that cannot be read."""
    status: Status | None
    note: str | None
    value: Any
    """Plain JSON if the sender included it, else None."""


@dataclass(frozen=True)
class PackedMemory(KeyedResult):
    collection: str
    id: str
    text: str


@dataclass(frozen=True)
class LeftOut(KeyedResult):
    kind: Literal["blocker", "state", "path", "value", "summary"]
    name: str
    """The piece, the path, or the start of the text."""
    how: Literal["dropped", "cut", "summarized"]


@dataclass(frozen=True)
class Circle(KeyedResult):
    agents: list[str]
    rounds: int


@dataclass(frozen=True)
class Chain(KeyedResult):
    """The way that the work has come."""

    follows: str | None
    """The id of the handoff before."""
    path: list[str]
    """From the first sender to this receiver, with each closed circle taken out."""
    circles: list[Circle]


@dataclass(frozen=True)
class _Envelope(KeyedResult):
    id: str
    from_: str
    to: str
    time: str
    """ISO 8601, UTC."""
    task: str | None
    directive: str


@dataclass(frozen=True)
class Packet(_Envelope):
    run: str
    summary: str
    blockers: list[str]
    state: list[StateReference]
    paths: list[str]
    memories: list[PackedMemory]
    left_out: list[LeftOut]
    """What did not fit the budget."""
    notes: list[str]
    """What went wrong in packing, such as memories that could not be recalled."""
    chain: Chain
    tokens: float
    """Those of `text`."""
    token_budget: int
    text: str
    """The packet, ready for a prompt."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class ReceivedPacket(Packet):
    delivery: int
    """From 1. Above that, an earlier receiver may have done part of the work."""


@dataclass(frozen=True)
class Handoff(_Envelope):
    """What has become of a packet."""

    status: HandoffStatus
    deliveries: int
    holder: str | None
    """The invocation that holds it, or completed it."""
    reason: str | None
    """Why it last came back."""


def envelope_of(packet: Plain) -> dict[str, Any]:
    return {"from_": packet["from"], **{key: packet[key] for key in ("id", "to", "time", "task", "directive")}}


def fields_of(plain: Plain) -> dict[str, Any]:
    """The arguments of `Packet`. Keys that a later release has added are passed over."""
    packet = deepcopy(plain)
    chain = packet["chain"]
    return {
        **envelope_of(packet),
        **{key: packet[key] for key in ("run", "summary", "blockers", "paths", "notes", "tokens", "text")},
        "state": _each_as(StateReference, packet["state"]),
        "memories": _each_as(PackedMemory, packet["memories"]),
        "left_out": _each_as(LeftOut, packet["leftOut"]),
        "chain": Chain(chain["follows"], chain["path"], _each_as(Circle, chain["circles"])),
        "token_budget": packet["tokenBudget"],
    }


def _each_as(kind: Any, items: list[Plain]) -> list[Any]:
    return [kind(*map(item.get, kind.__dataclass_fields__)) for item in items]
