from collections.abc import Iterable
from typing import NamedTuple

from .changes_since import LoggedChange, changes_since
from .errors import CorruptStateError, RunSupersededError, VersionConflictError
from .event import EXTERNAL_AGENT, Author
from .history import revision_at
from .json_value import ABSENT, canonical
from .limits import MAX_SAFE_INTEGER
from .piece_format import encode_value, open_slot
from .run_results import NotRestored
from .run_view import PieceFile, RunView
from .steps import Steps

_NEVER = MAX_SAFE_INTEGER


class RollbackStep(NamedTuple):
    target: PieceFile
    # The revision of the file to take the value from.
    rev: int
    # The piece's version now. The step is refused at any other.
    version: int


class RollbackPlan(NamedTuple):
    """What rolling back to before an invocation would do."""

    agent: str
    invocation_id: str
    steps: list[RollbackStep]
    not_restored: list[NotRestored]


def plan_rollback(view: RunView, agent: str | None, invocation_id: str | None) -> Steps[RollbackPlan]:
    """Changes no value, but first has dead writers' commits finished and outside edits recorded.

    Raises unless history can rebuild every piece, with a value that fits today's schema.
    """
    yield from _settle_all(view)
    found = changes_since(view, agent, invocation_id)
    plan = RollbackPlan(found.agent, found.invocation_id, [], [])
    for target, changes in found.pieces:
        name, concurrency = target.piece.name, target.piece.spec["concurrency"]
        place = (name, target.name, target.file.path)
        since = [change for change in changes if not change.is_earlier and not change.is_adoption]
        own = [change for change in since if change.op == "external" or (change.piece == name and change.op != "reset")]
        if not own:
            continue
        if concurrency in ("append-only", "read-only"):
            plan.not_restored.append(NotRestored(*place, "read-only" if concurrency == "read-only" else "append-only"))
            continue

        # An outside edit is logged when it is noticed, so it is known to be later only if a later commit precedes it.
        first_commit = _lowest_revision(change for change in since if change.op != "external")
        first = _lowest_revision(change for change in own if change.rev >= first_commit)
        if _lowest_revision(own) < first:
            plan.not_restored.append(NotRestored(*place, "outside-edit"))
        if first != _NEVER and (step := (yield from _step_to(view, target, first - 1, changes))):
            plan.steps.append(step)
    return plan


def _settle_all(view: RunView) -> Steps[None]:
    files = {
        file.path: file
        for piece, _, file in view.pieces(include_locked=True)
        if piece.spec["concurrency"] not in ("append-only", "read-only")
    }
    for file in files.values():
        # A plain read would miss a commit that changed only the status.
        if view.store.may_hold(file.path):
            yield from view.store.commit(file, Author(EXTERNAL_AGENT, view.run), lambda _current: None)


def _lowest_revision(changes: Iterable[LoggedChange]) -> int:
    return min((change.rev for change in changes), default=_NEVER)


def _step_to(view: RunView, target: PieceFile, rev: int, changes: list[LoggedChange]) -> Steps[RollbackStep | None]:
    """None if the piece is as it was then."""
    piece, _, file = target
    content, head = yield from view.store.read(file, view.run)
    current_run = view.store.current_run() if piece.is_reset else None
    if current_run is not None and current_run != view.run:
        raise RunSupersededError(target.subject, view.run, current_run)
    record = head.record_of(piece.name)
    step = RollbackStep(target, rev, record.get("version", 0))
    if step.version > (last_logged := max(change.rev for change in changes)):
        raise VersionConflictError(target.subject, last_logged, step.version)

    past = revision_at(view.store, file, piece.name, rev)
    then = open_slot(piece.spec, f"{file.path} at revision {rev}", past.content).value()
    if then is not ABSENT:
        encode_value(piece.spec, then, piece.validate)
    try:
        now = open_slot(piece.spec, file.path, content).value()
    except CorruptStateError:
        # A corrupt file can be replaced, unless other keys would go with it.
        if file.piece is None:
            raise
        return step
    has_same_label = (record.get("status") == "partial", record.get("note")) == (past.status == "partial", past.note)
    return None if has_same_label and canonical(now) == canonical(then) else step
