from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .errors import HistoryUnavailableError, OwnershipError, UsageError
from .json_value import is_safe_integer
from .path_template import name_in
from .run_view import PieceFile, RunView
from .store import Event


class LoggedChange(NamedTuple):
    """A commit or an append, as the log tells of it. An append has revision 0."""

    piece: object
    op: object
    rev: int
    # Made before the start, though a successor logged it afterwards.
    is_earlier: bool
    # It records a file that was there all along, or stands in for a lost head.
    is_adoption: bool


class ChangesSince(NamedTuple):
    agent: str
    invocation_id: str
    # Each piece of the run whose file has changed, with all changes of that file. In the spec's order.
    pieces: list[tuple[PieceFile, list[LoggedChange]]]


def changes_since(view: RunView, agent: str | None, invocation_id: str | None) -> ChangesSince:
    """Reads the log back to where an invocation of this run started, and no further."""
    key, wanted = _key_of(view, agent, invocation_id)
    later = []
    for chunk in view.journal.backwards(("started", "state_written", "state_appended"), view.run):
        for event in chunk.events:
            if event["event_type"] != "started":
                # Patches are left behind, since there may be very many.
                event["payload"].pop("patch", None)
                later.append(event)
            elif event.get(key) == wanted and event["run_id"] == view.run and event.get("invocation_id"):
                pieces = list(_pieces_of(view, _by_file(later, event)))
                return ChangesSince(event["agent_id"], event["invocation_id"], pieces)
    raise HistoryUnavailableError(f"The log has no start of {wanted} in run {view.run}, so nothing was rolled back.")


def _key_of(view: RunView, agent: object, invocation_id: object) -> tuple[str, str]:
    if isinstance(invocation_id, str) and agent is None:
        return "invocation_id", invocation_id
    if not isinstance(agent, str) or invocation_id is not None:
        raise UsageError("Say where to roll back to with either agent or invocation_id.")
    if agent in view.agents:
        return "agent_id", agent
    raise OwnershipError(f'The spec has no agent "{agent}". It has: {", ".join(view.agents)}.')


def _by_file(events: list[Event], start: Event) -> dict[str, list[LoggedChange]]:
    files = defaultdict(list)
    for event in events:
        payload = event["payload"]
        file, op, rev = payload.get("file"), payload.get("op"), payload.get("rev", 0)
        if not isinstance(file, str) or not is_safe_integer(rev):
            continue
        is_earlier = event["timestamp"] < start["timestamp"] and event.get("invocation_id") != start["invocation_id"]
        is_adoption = op == "external" and (rev == 1 or payload.get("before") == payload.get("after"))
        files[file].append(LoggedChange(payload.get("piece"), op, rev, is_earlier, is_adoption))
    return files


def _pieces_of(view: RunView, files: dict[str, list[LoggedChange]]) -> Iterator[tuple[PieceFile, list[LoggedChange]]]:
    paths = sorted(files)
    for piece in view.types:
        for path in paths:
            segments = zip(piece.spec["file"].split("/"), path.split("/"), strict=False)
            name = next((name_in(part, segment, view.run) for part, segment in segments if "{name}" in part), None)
            file = piece.file_of(view.run, name)
            if file.path == path:
                yield PieceFile(piece, name, file), files[path]
