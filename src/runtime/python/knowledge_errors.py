from .errors import FleetError


class ConflictChangedError(FleetError):
    """The conflict is no longer open, or somebody else settled it first. Nothing was settled."""
