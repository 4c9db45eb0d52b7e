from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .errors import FleetError, UsageError, unrecorded
from .event import timestamp
from .folded import Guarded
from .handoffs_inbox import Inbox, inbox_name
from .handoffs_results import HANDOFFS_FORMAT, HANDOFFS_PIECE, Plain
from .json_value import json_bytes
from .layer import LayerContext, LayerFleet
from .record_lines import RecordFile
from .record_piece import RecordPiece

Folds = Guarded[dict[tuple[str, bool], Inbox]]


class Post:
    """The inboxes as one invocation reaches them. `folds` belongs to the fleet's handle, and outlives it."""

    def __init__(self, fleet: LayerFleet, context: LayerContext, settings: Any, folds: Folds) -> None:
        self.fleet = fleet
        self.context = context
        self.settings = settings
        self.agent = context.invocation.author.agent
        self.receivers: list[str] = next((each["to"] for each in settings["routes"] if each["from"] == self.agent), [])
        self._folds = folds

    def path_of(self, receiver: str) -> str:
        return self.fleet.piece(HANDOFFS_PIECE).file_of(self.context.run, inbox_name(receiver)).path

    @contextmanager
    def inbox_of(self, receiver: str, *, is_whole: bool) -> Iterator[Inbox]:
        """It is up to date, and this thread's for the while."""
        file = RecordFile(self.path_of(receiver), self.fleet.piece(HANDOFFS_PIECE), HANDOFFS_FORMAT)
        with self._folds.use() as folds:
            if (file.path, is_whole) not in folds:
                folds[file.path, is_whole] = Inbox(self.fleet.store, file, is_whole=is_whole)
            folds[file.path, is_whole].catch_up()
            yield folds[file.path, is_whole]

    def packet_in(self, receiver: str, key: str, *, is_whole: bool) -> Plain | None:
        with self.inbox_of(receiver, is_whole=is_whole) as inbox:
            return inbox.all[key].packet if key in inbox.all else None

    def append(self, receiver: str, op: str, key: str, **details: object) -> None:
        author = {"invocation": self.context.invocation.author.invocation, "time": timestamp()}
        record = {"format": HANDOFFS_FORMAT, "op": op, "id": key, **_given(details), **author}
        RecordPiece(self.context.address(HANDOFFS_PIECE, inbox_name(receiver))).append(record)

    def log(self, event_type: str, packet: Plain, *, attach: bool = False, **details: object) -> None:
        """Comes after the operation. The packet is an attachment, so that the log itself holds none of it."""
        payload = _given({key: packet[key] for key in ("id", "from", "to", "task")} | details)
        try:
            body = json_bytes(packet, 2) + b"\n" if attach else None
            attached = {"packet": {"blob": self.fleet.store.put_blob(body), "bytes": len(body)}} if body else None
            self.context.invocation.log(event_type, payload, _given({"attachments": attached}))
        except (OSError, FleetError) as cause:
            raise unrecorded(self.path_of(packet["to"]), cause) from cause


def id_of(handoff: object) -> str:
    key = handoff.get("id") if isinstance(handoff, Mapping) else handoff
    if isinstance(key, str):
        return key
    raise UsageError("A handoff is named by its packet or its id.")


def _given(parts: Mapping[str, object]) -> dict[str, object]:
    return {key: part for key, part in parts.items() if part is not None}
