from .handoffs_errors import HandoffRefusedError
from .handoffs_results import Plain


def chain_of(sender: str, to: str, followed: Plain | None, max_rounds: int) -> Plain:
    """The chain of a handoff that follows another, or none. A round is what `handoff-cycle` takes for one."""
    path, circles = (followed["chain"]["path"], followed["chain"]["circles"]) if followed else ([sender], [])
    follows = followed["id"] if followed else None
    if to not in path:
        return {"follows": follows, "path": [*path, to], "circles": circles}

    start = path.index(to)
    agents = path[start:]
    same = next((circle for circle in circles if set(circle["agents"]) == set(agents)), None)
    rounds = same["rounds"] + 1 if same else 1
    if rounds > max_rounds:
        raise HandoffRefusedError(
            "cycle",
            f"This handoff would end round {rounds} of the cycle {' → '.join([*agents, to])}, and the spec's "
            f"handoffs.maxRounds is {max_rounds}. If these are separate errands, {to} must give each its own task.",
        )
    others = [circle for circle in circles if circle is not same]
    return {"follows": follows, "path": path[: start + 1], "circles": [*others, {"agents": agents, "rounds": rounds}]}
