import os
import time
from collections.abc import Iterable

from .errors import RunSupersededError
from .event import EXTERNAL_AGENT, FLEET_AGENT, Author
from .head import Head, PieceRecord
from .json_value import ABSENT
from .piece_format import open_slot
from .piece_type import PieceType
from .steps import Steps
from .store import Change, Snapshot, StateFile, Store

DEFAULT_RUN = "default"


def new_run_id() -> str:
    """`20260301-030002-9f3a1c`: ids sort by the time, in UTC, at which their runs began."""
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"


def begin_run(store: Store, types: Iterable[PieceType], run: str) -> Steps[None]:
    """Makes a run current, and then clears what earlier runs left in the pieces that all runs share."""
    again = store.current_run() == run
    # From here on no other run can commit to these pieces, since each checks the current run inside the lock.
    store.set_current_run(run)
    for piece in types:
        if not piece.is_reset:
            continue
        for name in piece.names_in(store, run, include_locked=True) if piece.is_collection else [None]:
            file = piece.file_of(run, name)
            if store.may_hold(file.path):
                yield from reset_piece(store, piece, file, run, again=again)


def require_not_superseded(store: Store, piece: PieceType, run: str, subject: str) -> bool:
    """Refuses a piece that a later run has taken over. Gives whether this run has."""
    current = store.current_run() if piece.is_reset else None
    if current is not None and current != run:
        raise RunSupersededError(subject, run, current)
    return current is not None


def is_left_over(piece: PieceType, head: Head, run: str) -> bool:
    """Whether an earlier run wrote what is there: `start_run` has not reached the piece yet, or died before it did."""
    record = head.record_of(piece.name)
    return not is_unwritten(record) and record.get("run") != run


def is_unwritten(record: PieceRecord) -> bool:
    """Whether no agent has touched a piece since it began, or since its last reset."""
    return not record or record.get("agent") in (FLEET_AGENT, EXTERNAL_AGENT)


def reset_piece(store: Store, piece: PieceType, file: StateFile, run: str, *, again: bool = False) -> Steps[Head]:
    """Removes the value, unless the run has already written its own; with `again`, even then."""

    def plan(current: Snapshot) -> Change | None:
        record = current.head.record_of(piece.name)
        if store.current_run() != run or (record.get("run") == run and not again):
            return None
        slot = open_slot(piece.spec, file.path, current.content)
        if not slot.is_present and is_unwritten(record):
            return None
        return Change(piece.name, "reset", slot.replaced_by(None), lambda: slot.patch_to(ABSENT))

    return store.commit(file, Author(FLEET_AGENT, run), plan)
