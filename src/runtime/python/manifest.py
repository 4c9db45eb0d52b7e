"""All that the accessors know of a spec, as plain JSON. Every language's runtime reads this one shape."""

from typing import Any, Literal, TypeAlias, TypedDict

MANIFEST_FORMAT = 1
# The file in each generated folder that records what it was generated from.
RECORD_FILE = "fleetstate.manifest.json"

Schema: TypeAlias = bool | dict[str, Any]
Format: TypeAlias = Literal["json", "text", "binary"]
Concurrency: TypeAlias = Literal["read-only", "single-writer", "locked", "versioned", "append-only"]


class _PieceOptions(TypedDict, total=False):
    key: str
    # The agents with `mayRollback` that are not its writers.
    restorers: list[str]
    schema: Schema
    initial: Any


class PieceManifest(_PieceOptions):
    name: str
    file: str
    format: Format
    concurrency: Concurrency
    lifetime: Literal["persistent", "run"]
    history: Literal["full", "hashes"]
    writers: list[str]
    readers: list[str]
    # Changes whenever the set of valid values may have.
    fingerprint: str


class EventType(TypedDict, total=False):
    version: int
    schema: Schema


class _EventsOptions(TypedDict, total=False):
    # The types that the sections log.
    reserved: list[str]


class EventsManifest(_EventsOptions):
    file: str
    fields: dict[str, Schema]
    types: dict[str, EventType]


class Backoff(TypedDict):
    initial: float
    max: float


class _LockOptions(TypedDict, total=False):
    foreign: Literal["flock"]


class LockSettings(_LockOptions):
    backoffMs: Backoff
    deadlineMs: float
    leaseMs: float
    sync: bool


_ManifestCore = TypedDict(
    "_ManifestCore",
    {
        "format": int,
        "name": str,
        "root": str,
        "agents": list[str],
        "pieces": list[PieceManifest],
        "events": EventsManifest,
        "locks": LockSettings,
        "$defs": dict[str, Schema],
    },
)


class Manifest(_ManifestCore, total=False):
    # The settings of each section that is on.
    sections: dict[str, Any]


def is_implied(piece: str) -> bool:
    """Whether a section implies this piece. Agents reach it only through that section's calls."""
    return piece.startswith("@")


class Origin(TypedDict):
    """How generated code finds its spec. Both paths have forward slashes."""

    # The spec, from the generated folder.
    spec: str
    # The generated folder, from the nearest folder that holds both it and the spec.
    out: str
