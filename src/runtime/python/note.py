from .errors import UsageError
from .limits import MAX_NOTE_LENGTH


def kept_note(note: object) -> str | None:
    """A note as it is kept. A long one is cut, since refusing it would lose the change that it explains."""
    if note is None:
        return None
    if not isinstance(note, str):
        raise UsageError("A note must be a string.")
    return note if len(note) <= MAX_NOTE_LENGTH else f"{note[: MAX_NOTE_LENGTH - 1]}…"
