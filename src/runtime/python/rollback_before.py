from .errors import FleetError, OwnershipError, VersionConflictError
from .json_value import ABSENT
from .live_invocation import LiveInvocation
from .piece_format import encode_value, open_slot
from .piece_reader import Address
from .restorer import Restorer
from .rollback_plan import RollbackStep, plan_rollback
from .run_results import Restored, RolledBack
from .run_view import RunView
from .steps import Steps
from .store import Change, Snapshot
from .value_writer import ValueWriter


def roll_back_before(
    view: RunView, invocation: LiveInvocation, agent: str | None, invocation_id: str | None
) -> Steps[RolledBack]:
    """Nothing is written unless the caller may restore every piece and none has moved."""
    invocation.require_open()
    caller = invocation.author.agent
    plan = yield from plan_rollback(view.whole(), agent, invocation_id, caller)

    specs = {step.target.piece.name: step.target.piece.spec for step in plan.steps}
    if denied := [name for name, spec in specs.items() if caller not in (*spec["writers"], *spec.get("restorers", ()))]:
        raise OwnershipError(
            f"{caller} may not roll back {', '.join(denied)}, so nothing was rolled back. "
            f'To allow it, set "mayRollback": true on {caller} in the spec.'
        )
    for target, _, version, _, _ in plan.steps:
        head = (yield from view.store.read(target.file, view.run)).head
        if (current := head.record_of(target.piece.name).get("version", 0)) != version:
            raise VersionConflictError(target.subject, version, current)

    restored: list[Restored] = []
    try:
        for step in plan.steps:
            piece, name, file = step.target
            if restorer := view.restorers.get(piece.name):
                version = yield from _commit_restored(invocation, restorer, step)
            else:
                writer = ValueWriter(Address(invocation, piece, view.run, name))
                version = (yield from writer.rollback(step.rev, step.version)).version
            restored.append(Restored(piece.name, name, file.path, step.rev, version))
    except FleetError as error:
        # Each piece is a commit of its own, so the caller must learn how far it came.
        if done := ", ".join(f"{each.piece} ({each.file})" for each in restored):
            error.args = (f"{error} Already rolled back: {done}.",)
        raise
    return RolledBack(plan.agent, plan.invocation_id, restored, plan.not_restored)


def _commit_restored(invocation: LiveInvocation, restorer: Restorer, step: RollbackStep) -> Steps[int]:
    """Gives the new revision."""
    (piece, name, file), rev, version, now, then = step
    invocation.require_open()

    def plan(current: Snapshot) -> Change:
        if (found := current.head.record_of(piece.name).get("version", 0)) != version:
            raise VersionConflictError(step.target.subject, version, found)
        restorer.before_commit(file.path, name)
        encoded = encode_value(piece.spec, then, piece.validate)
        slot = None if now is ABSENT else open_slot(piece.spec, file.path, current.content)
        change = Change(piece.name, "rollback", encoded.saved, lambda: slot.patch_to(encoded.value) if slot else None)
        return change._replace(status="complete", restored=rev, announces=restorer.announcement(now, then))

    return (yield from invocation.store.commit(file, invocation.author, plan)).rev
