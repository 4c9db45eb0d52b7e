from typing import NamedTuple

from .event import EXTERNAL_AGENT, timestamp
from .run_reset import is_left_over
from .run_results import AgentStatus, AgentSummary, PieceStatus, PieceSummary, RunSummary
from .run_view import PieceFile, RunView
from .steps import Steps
from .summary_text import summary_text

# The most of the log that a summary reads.
_MAX_BYTES = 32 * 1024 * 1024
# A live writer's head follows its content within about this many seconds.
_HEAD_RETRIES = (0.001, 0.002, 0.008)


class _Outcome(NamedTuple):
    id: str
    agent: str
    status: AgentStatus
    error: str | None = None


def summary_of(view: RunView) -> Steps[RunSummary]:
    outcomes, truncated = _outcomes_in(view)
    agents = [_agent_summary(agent, outcomes, truncated=truncated) for agent in view.agents]
    pieces = []
    for each in view.pieces():
        piece = yield from _piece_summary(view, each)
        if each.name is None or piece.status != "empty":
            pieces.append(piece)
    return RunSummary(view.run, agents, pieces, truncated, summary_text(view.run, agents, pieces, truncated=truncated))


def _outcomes_in(view: RunView) -> tuple[list[_Outcome], bool]:
    """The run's invocations: those that are running, and then the others by their last event, newest first."""
    # An end is logged before the heartbeat is withdrawn, so in this order none falls between the two looks.
    asked_at = timestamp()
    living = view.journal.living(view.run)
    run_began = view.journal.current_run_began() if view.store.current_run() == view.run else None
    by_id: dict[str, _Outcome] = {}
    size = 0
    truncated = False

    for chunk in view.journal.backwards(("started", "completed", "failed"), view.run):
        if not chunk.mentions_run and run_began and chunk.began and chunk.began < run_began:
            break
        if truncated := size >= _MAX_BYTES:
            break
        size += chunk.size
        for event in chunk.events:
            invocation, status, error = event.get("invocation_id"), event["event_type"], event["payload"].get("error")
            if event["run_id"] != view.run or not isinstance(invocation, str) or invocation in by_id:
                continue
            if status == "started":
                status = "running" if invocation in living or event["timestamp"] >= asked_at else "stopped"
            error = error if status == "failed" and isinstance(error, str) else None
            by_id[invocation] = _Outcome(invocation, event["agent_id"], status, error)
    for invocation, agent in living.items():
        by_id.setdefault(invocation, _Outcome(invocation, agent, "running"))
    return sorted(by_id.values(), key=lambda outcome: outcome.status != "running"), truncated


def _agent_summary(agent: str, outcomes: list[_Outcome], *, truncated: bool) -> AgentSummary:
    own = [outcome for outcome in outcomes if outcome.agent == agent]
    if not own:
        return AgentSummary(agent, "unknown" if truncated else "not-started", None, 0, 0, None)
    errors = [outcome.error for outcome in own if outcome.status == "failed"]
    return AgentSummary(agent, own[0].status, own[0].id, len(own), len(errors), errors[0] if errors else None)


def _piece_summary(view: RunView, each: PieceFile) -> Steps[PieceSummary]:
    store, (piece, name, file) = view.store, each
    place = (piece.name, name, file.path)
    if piece.spec["concurrency"] == "append-only":
        return PieceSummary(*place, "appended" if store.size_of(file.path) else "empty")
    current = store.current_run() if piece.is_reset else None
    if current not in (None, view.run):
        return PieceSummary(*place, "superseded")

    digest, head = store.peek(file)
    for pause in _HEAD_RETRIES:
        if head or not piece.spec["writers"]:
            break
        yield pause
        digest, head = store.peek(file)
    if head is None:
        return PieceSummary(*place, "empty" if digest is None else "external")

    if current is not None and is_left_over(piece, head, view.run):
        return PieceSummary(*place, "empty")
    record = head.record_of(piece.name)
    unlabelled: PieceStatus = "external" if record.get("agent") == EXTERNAL_AGENT and digest else "empty"
    status = record.get("status") or unlabelled
    return PieceSummary(*place, status, record.get("version", 0), record.get("agent"), record.get("note"))
