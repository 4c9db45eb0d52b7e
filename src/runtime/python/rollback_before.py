from .errors import FleetError, OwnershipError, VersionConflictError
from .live_invocation import LiveInvocation
from .piece_reader import Address
from .rollback_plan import plan_rollback
from .run_results import Restored, RolledBack
from .run_view import RunView
from .steps import Steps
from .value_writer import ValueWriter


def roll_back_before(
    view: RunView, invocation: LiveInvocation, agent: str | None, invocation_id: str | None
) -> Steps[RolledBack]:
    """Nothing is written unless the caller may restore every piece and none has moved."""
    invocation.require_open()
    plan = yield from plan_rollback(view, agent, invocation_id)

    caller = invocation.author.agent
    specs = {step.target.piece.name: step.target.piece.spec for step in plan.steps}
    if denied := [name for name, spec in specs.items() if caller not in (*spec["writers"], *spec.get("restorers", ()))]:
        raise OwnershipError(
            f"{caller} may not roll back {', '.join(denied)}, so nothing was rolled back. "
            f'To allow it, set "mayRollback": true on {caller} in the spec.'
        )
    for target, _, version in plan.steps:
        head = (yield from view.store.read(target.file, view.run)).head
        if (current := head.record_of(target.piece.name).get("version", 0)) != version:
            raise VersionConflictError(target.subject, version, current)

    restored: list[Restored] = []
    try:
        for (piece, name, file), rev, version in plan.steps:
            written = yield from ValueWriter(Address(invocation, piece, view.run, name)).rollback(rev, version)
            restored.append(Restored(piece.name, name, file.path, rev, written.version))
    except FleetError as error:
        # Each piece is a commit of its own, so the caller must learn how far it came.
        if done := ", ".join(f"{each.piece} ({each.file})" for each in restored):
            error.args = (f"{error} Already rolled back: {done}.",)
        raise
    return RolledBack(plan.agent, plan.invocation_id, restored, plan.not_restored)
