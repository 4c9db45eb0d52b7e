import uuid
from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any, Literal, NamedTuple, TypeAlias

from .json_value import json_bytes

# The agent of a commit that records a change made outside the accessors.
EXTERNAL_AGENT = "(external)"
# The agent of the resets that `start_run` commits.
FLEET_AGENT = "(fleet)"

BUILT_IN_EVENTS = ("started", "completed", "failed", "state_read", "state_written", "state_appended")

Status: TypeAlias = Literal["complete", "partial"]
Operation: TypeAlias = Literal["write", "update", "mark", "delete", "rollback", "reset", "external"]


class Author(NamedTuple):
    """Whose name an event bears."""

    agent: str
    run: str
    invocation: str | None = None
    fields: Mapping[str, Any] = {}


def timestamp() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def event_line(author: Author, event_type: str, payload: object, extras: Mapping[str, Any] | None = None) -> bytes:
    event = {
        "timestamp": timestamp(),
        "agent_id": author.agent,
        "run_id": author.run,
        "event_type": event_type,
        "payload": payload,
        "event_id": str(uuid.uuid4()),
        "invocation_id": author.invocation,
    }
    # The second copy of `event` keeps a field from replacing a built-in key; the first fixes the order of keys.
    return json_bytes({**event, **author.fields, **(extras or {}), **event})
