import re
from itertools import groupby

from .note import shortened
from .run_results import AgentSummary, PieceSummary

_MAX_REMARK_LENGTH = 200
_MAX_NAMED_MEMBERS = 3
_BREAKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")

_AGENT_WORDS = {"not-started": "not started", "stopped": "stopped without finishing", "unknown": "not seen lately"}
_PIECE_WORDS = {
    "empty": "no value written",
    "appended": "has records",
    "external": "written outside the accessors",
    "superseded": "taken over by a later run",
}


def summary_text(run: str, agents: list[AgentSummary], pieces: list[PieceSummary], *, truncated: bool) -> str:
    """One line for each agent and each piece, however many invocations and members there are."""
    lines = [
        f"Run {run}",
        "Agents (from the latest events only):" if truncated else "Agents:",
        *(f"- {agent.agent}: {_agent_text(agent)}" for agent in agents),
        "State:",
        *(f"- {piece}: {_members_text(list(members))}" for piece, members in groupby(pieces, lambda each: each.piece)),
    ]
    return "\n".join(lines)


def _agent_text(agent: AgentSummary) -> str:
    words = _AGENT_WORDS.get(agent.status, agent.status)
    if agent.invocations <= 1:
        return words + _remark(agent.error)
    if agent.failures == 0:
        return f"{words}; {agent.invocations} invocations"
    return f"{words}; {agent.failures} of {agent.invocations} invocations failed{_remark(agent.error)}"


def _members_text(members: list[PieceSummary]) -> str:
    if members[0].name is None:
        return _piece_text(members[0])
    ranked = sorted(members, key=lambda member: member.status != "partial")
    texts = [f"{member.name} {_piece_text(member)}" for member in ranked[:_MAX_NAMED_MEMBERS]]
    if others := ranked[_MAX_NAMED_MEMBERS:]:
        partial = sum(member.status == "partial" for member in others)
        texts.append(f"and {len(others)} more" + (f", {partial} of them partial" if partial else ""))
    return "; ".join(texts)


def _piece_text(piece: PieceSummary) -> str:
    written = f"{piece.status}{_remark(piece.note)}, version {piece.version}, by {piece.writer}"
    return _PIECE_WORDS.get(piece.status, written)


def _remark(text: str | None) -> str:
    """On one line, so that an error's text cannot pass for a line of the summary."""
    line = _BREAKS.sub(" ", text or "").strip(" ")
    return line and f" ({shortened(line, _MAX_REMARK_LENGTH)})"
