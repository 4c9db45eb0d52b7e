import json
from typing import Any, NamedTuple

from .event import EXTERNAL_AGENT, Author, event_line
from .head import Head, PieceRecord
from .json_value import json_bytes
from .store import Change, StateFile

# Every so many revisions keep a blob, which bounds the patches that a replay applies.
BLOB_EVERY = 64
_MAX_PATCH_BYTES = 4096


class Revision(NamedTuple):
    """One commit, ready to be staged."""

    content: bytes | None
    head: Head
    event_line: bytes
    # Whether the event names a blob, which must exist before the event does.
    needs_blob: bool


def change_revision(file: StateFile, previous: Head, change: Change, digest: str | None, author: Author) -> Revision:
    rev = previous.rev + 1
    record: PieceRecord = {"version": rev, "agent": author.agent, "run": author.run, "status": change.status}
    payload = _payload(file, change.piece, change.op, previous, digest) | {"status": change.status}
    if change.note is not None:
        record["note"] = payload["note"] = change.note
    if change.checked is not None:
        record["checked"] = change.checked
    if change.restored is not None:
        payload["restored"] = change.restored
    if change.announces is not None:
        payload["announces"] = change.announces._asdict()

    if file.keeps_values and digest is not None:
        patch = change.patch() if previous.hash is not None and rev % BLOB_EVERY else None
        if patch is not None and len(patch) <= _MAX_PATCH_BYTES and len(json_bytes(patch)) <= _MAX_PATCH_BYTES:
            payload["patch"] = patch
        else:
            payload["blob"] = digest
    return _revision(change.content, {**previous.pieces, change.piece: record}, payload, author)


def outside_revision(file: StateFile, previous: Head, content: bytes | None, digest: str | None, run: str) -> Revision:
    """Records content that the head does not describe. Nothing tells which pieces it changed, so it counts for all."""
    payload = _payload(file, file.piece, "external", previous, digest)
    if file.keeps_values and digest is not None:
        payload["blob"] = digest
    names = [*previous.pieces, *([] if content is None else file.pieces_in(content))]
    record: PieceRecord = {"version": payload["rev"], "agent": EXTERNAL_AGENT, "run": None, "status": None}
    return _revision(content, dict.fromkeys(names, record), payload, Author(EXTERNAL_AGENT, run))


def published_lines(commit_line: bytes) -> bytes:
    """What publishing a commit appends to the log: its event, and then the one that it announces."""
    event = json.loads(commit_line) if b'"announces":' in commit_line else None
    if not (announces := event and event["payload"].get("announces")):
        return commit_line
    own = {"event_type": announces["type"], "payload": announces["payload"], "event_id": f"{event['event_id']}:1"}
    return b"%b\n%b" % (commit_line, json_bytes(event | own))


def _payload(file: StateFile, piece: str | None, op: str, previous: Head, digest: str | None) -> dict[str, Any]:
    return {
        "file": file.path,
        "piece": piece,
        "rev": previous.rev + 1,
        "op": op,
        "before": previous.hash,
        "after": digest,
        "status": None,
    }


def _revision(content: bytes | None, pieces: dict[str, PieceRecord], payload: dict[str, Any], by: Author) -> Revision:
    head = Head(payload["rev"], payload["after"], pieces)
    return Revision(content, head, event_line(by, "state_written", payload), needs_blob="blob" in payload)
