import json
from typing import Any, NamedTuple

from .errors import CorruptStateError, HistoryUnavailableError
from .event import Status
from .json_patch import apply_patch
from .json_value import json_bytes
from .limits import MAX_DEPTH
from .piece_format import sound_json
from .revision import BLOB_EVERY
from .store import StateFile, Store


class PastRevision(NamedTuple):
    """A file at a past revision, with what the log says of one piece in it."""

    # The same value as the file had, though not always the same bytes.
    content: bytes | None = None
    version: int = 0
    agent: str | None = None
    status: Status | None = None
    note: str | None = None


def revision_at(store: Store, file: StateFile, piece: str, rev: int) -> PastRevision:
    """Rebuilds a revision from the log and the blobs. Revision 0 is the absent file before the first."""
    past = PastRevision()
    if rev == 0:
        return past
    recent = {}
    for event in store.writes_of(file.path):
        write = event["payload"]
        if rev - BLOB_EVERY < write["rev"] <= rev:
            recent[write["rev"]] = write
        if past.version < write["rev"] <= rev and (write.get("piece") == piece or write.get("op") == "external"):
            past = PastRevision(None, write["rev"], event.get("agent_id"), write.get("status"), write.get("note"))
    return past._replace(content=_rebuild(store, file, rev, recent))


def last_revision_in(store: Store, file: StateFile, piece: str, run: str) -> int:
    """The last revision in which a run changed the piece; 0 if it never did."""
    writes = (event["payload"] for event in store.writes_of(file.path) if event.get("run_id") == run)
    own = (write["rev"] for write in writes if write.get("piece") == piece and write.get("op") != "external")
    return max(own, default=0)


def _rebuild(store: Store, file: StateFile, rev: int, writes: dict[int, dict[str, Any]]) -> bytes | None:
    def unavailable(why: str) -> HistoryUnavailableError:
        return HistoryUnavailableError(f"Cannot rebuild revision {rev} of {file.path}: {why}.")

    patches = []
    base = writes.get(rev)
    while base and "patch" in base:
        patches.append(base["patch"])
        earlier = writes.get(base["rev"] - 1)
        if earlier and earlier.get("after") != base.get("before"):
            raise unavailable(f"revision {base['rev']} does not follow from the one before")
        base = earlier
    if base is None:
        raise unavailable(f"the log has no revision {rev - len(patches)} of it")
    if base.get("after", "") is None and not patches:
        return None
    if "blob" not in base:
        raise unavailable("its history keeps only hashes")
    blob = store.get_blob(base["blob"])
    if blob is None:
        raise unavailable(f"the blob of revision {base['rev']} is missing or damaged")
    if not patches:
        return blob

    try:
        value = json.loads(sound_json(blob, file.path, MAX_DEPTH + 1))
        for patch in reversed(patches):
            value = apply_patch(value, patch)
    except (CorruptStateError, LookupError, TypeError):
        raise unavailable(f"the patches since revision {base['rev']} do not fit its blob") from None
    return json_bytes(value)
