from collections.abc import Mapping
from typing import Any, TypeAlias

from .errors import UsageError
from .event import BUILT_IN_EVENTS
from .json_value import ABSENT, shown
from .limits import MAX_LINE_BYTES
from .live_invocation import LiveInvocation
from .manifest import EventsManifest, EventType
from .piece_format import require_bytes, require_text
from .schema_validator import SchemaCompiler, Validator, valid_copy

# Bodies, such as prompts, to keep as blobs beside an event.
Attachments: TypeAlias = Mapping[str, str | bytes]

# Fields go on every event, and this leaves room in the line for the rest.
_MAX_FIELD_BYTES = MAX_LINE_BYTES // 16


class EventTypes:
    """What a spec allows in the log: its own types of event, and the fields on each."""

    def __init__(self, manifest: EventsManifest, schemas: SchemaCompiler) -> None:
        self._types = manifest["types"]
        self._reserved = {*BUILT_IN_EVENTS, *manifest.get("reserved", ())}
        self._schemas = schemas
        self._validate_fields = schemas.validator({"properties": manifest["fields"], "additionalProperties": False})
        self._validators: dict[str, Validator] = {}

    def checked_fields(self, given: Mapping[str, object] | None) -> dict[str, Any]:
        fields: dict[str, Any] = valid_copy("events.fields", dict(given or {}), self._validate_fields, _MAX_FIELD_BYTES)
        return fields

    def emit(self, invocation: LiveInvocation, event_type: str, payload: object, attach: Attachments | None) -> None:
        invocation.require_open()
        declared = self._declaration(event_type)
        event_type = str.__str__(event_type)
        if declared and event_type not in self._validators:
            self._validators[event_type] = self._schemas.validator(declared.get("schema", True))
        validate = self._validators.get(event_type, lambda _payload: ())
        plain = valid_copy(f"event {event_type}", {} if payload is ABSENT else payload, validate, MAX_LINE_BYTES)

        extras: dict[str, Any] = {"event_version": declared["version"]} if declared else {}
        bodies = {
            require_text("an attachment's name", name): _bytes_of(name, body) for name, body in (attach or {}).items()
        }
        if bodies:
            extras["attachments"] = {
                name: {"blob": invocation.store.put_blob(body), "bytes": len(body)} for name, body in bodies.items()
            }
        invocation.log(event_type, plain, extras)

    def _declaration(self, event_type: object) -> EventType | None:
        """A spec that declares no types allows any."""
        if not isinstance(event_type, str) or not event_type:
            raise UsageError("An event's type must be a string that is not empty.")
        if event_type in self._reserved:
            raise UsageError(f"The accessors log {event_type} themselves. Choose another type.")
        if self._types and event_type not in self._types:
            raise UsageError(f"The spec's events.types has no {shown(event_type)}. It has: {', '.join(self._types)}.")
        return self._types.get(event_type)


def _bytes_of(name: str, body: object) -> bytes:
    subject = f"attachment {name}"
    return require_bytes(subject, require_text(subject, body).encode() if isinstance(body, str) else body)
