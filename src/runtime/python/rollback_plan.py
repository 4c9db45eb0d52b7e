from collections.abc import Iterable
from typing import Any, NamedTuple

from .changes_since import LoggedChange, changes_since
from .errors import CorruptStateError, VersionConflictError
from .event import EXTERNAL_AGENT, Author
from .history import revision_at
from .json_value import ABSENT, canonical
from .limits import MAX_SAFE_INTEGER
from .manifest import is_implied
from .piece_format import encode_value, open_slot
from .restorer import Restorer
from .run_reset import require_not_superseded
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
    # `ABSENT` stands for no value, and for a present one that does not parse.
    now: Any
    then: Any


class RollbackPlan(NamedTuple):
    """What rolling back to before an invocation would do."""

    agent: str
    invocation_id: str
    steps: list[RollbackStep]
    not_restored: list[NotRestored]


def plan_rollback(view: RunView, agent: str | None, invocation_id: str | None, caller: str) -> Steps[RollbackPlan]:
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
        if is_kept := _lowest_revision(own) < first:
            plan.not_restored.append(NotRestored(*place, "outside-edit"))
        if first != _NEVER and (step := (yield from _step_to(view, target, first - 1, changes))):
            if not is_implied(name) or caller in target.piece.spec.get("restorers", ()):
                plan.steps.append(step)
            elif not is_kept:
                plan.not_restored.append(NotRestored(*place, "not-allowed"))
    for restorer in view.restorers.values():
        _leave_if_senseless(plan, view.run, restorer)
    return plan


def _leave_if_senseless(plan: RollbackPlan, run: str, restorer: Restorer) -> None:
    """The files of a section go back together or not at all."""
    steps = [step for step in plan.steps if step.target.piece.name == restorer.piece]
    if not steps or not steps[0].target.piece.is_collection:
        return
    kept = next((each.reason for each in plan.not_restored if each.piece == restorer.piece), None)
    if not kept and not restorer.has_obstacle(run, {step.target.name: step.then for step in steps}):
        return
    plan.steps[:] = [step for step in plan.steps if step.target.piece.name != restorer.piece]
    listed = {each.file for each in plan.not_restored}
    for _, name, file in (step.target for step in steps if step.target.file.path not in listed):
        plan.not_restored.append(NotRestored(restorer.piece, name, file.path, kept or "dependency"))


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
    require_not_superseded(view.store, piece, view.run, target.subject)
    record = head.record_of(piece.name)
    version = record.get("version", 0)
    if version > (last_logged := max(change.rev for change in changes)):
        raise VersionConflictError(target.subject, last_logged, version)

    past = revision_at(view.store, file, piece.name, rev)
    then = open_slot(piece.spec, f"{file.path} at revision {rev}", past.content).value()
    try:
        now, is_corrupt = open_slot(piece.spec, file.path, content).value(), False
    except CorruptStateError:
        # A corrupt file can be replaced, unless other keys would go with it.
        if file.piece is None:
            raise
        now, is_corrupt = ABSENT, True
    if restorer := view.restorers.get(piece.name):
        then = restorer.restored(then, now)
    if then is not ABSENT:
        encode_value(piece.spec, then, piece.validate)
    has_same_label = (record.get("status") == "partial", record.get("note")) == (past.status == "partial", past.note)
    is_same = has_same_label and not is_corrupt and canonical(now) == canonical(then)
    return None if is_same else RollbackStep(target, rev, version, now, then)
