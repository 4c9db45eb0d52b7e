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
    recent: dict[int, dict[str, Any]] = {}
    oldest = 0
    for event in store.writes_of(file.path):
        write = event["payload"]
        is_own = write.get("piece") == piece or write.get("op") == "external"
        if write.get("snapshot") and is_own:
            oldest = max(oldest, write["rev"])
        # A snapshot stands on its own, and a late repeat of its event does not.
        if rev - BLOB_EVERY < write["rev"] <= rev and not recent.get(write["rev"], {}).get("snapshot"):
            recent[write["rev"]] = write
        if past.version < write["rev"] <= rev and is_own:
            past = PastRevision(None, write["rev"], event.get("agent_id"), write.get("status"), write.get("note"))
    if rev < oldest:
        raise HistoryUnavailableError(
            f"Revision {rev} of {file.path} has expired. The history of {piece} begins at revision {oldest}."
        )
    return past._replace(content=_rebuild(store, file, rev, recent))


def last_revision_in(store: Store, file: StateFile, piece: str, run: str) -> int:
    """The last revision in which a run changed the piece; 0 if it never did."""
    last, has_expired_part = 0, False
    for event in store.writes_of(file.path):
        write = event["payload"]
        has_expired_part |= write.get("snapshot") is True
        if event.get("run_id") == run and write.get("piece") == piece and write.get("op") != "external":
            last = max(last, write["rev"])
    if last > 0 or not has_expired_part or store.knows_run(run):
        return last
    raise HistoryUnavailableError(f"What run {run} left in {file.path} is unknown: the log no longer has that run.")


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
