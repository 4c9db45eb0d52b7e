from .handoffs_results import Plain
from .json_value import json_bytes


def summary_of(request: Plain) -> Plain:
    """A summary as a packet holds it: one text, and its blockers apart, since the budget takes those first."""
    summary = request.get("summary", "")
    others = {"text": summary} if isinstance(summary, str) else dict(summary)
    text, own = others.pop("text", ""), others.pop("blockers", [])
    lines = [f"{name}: {part if isinstance(part, str) else json_bytes(part).decode()}" for name, part in others.items()]
    return {"summary": "\n".join([text, *lines] if text else lines), "blockers": [*own, *request.get("blockers", [])]}
