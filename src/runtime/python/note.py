from .errors import UsageError
from .limits import MAX_NOTE_LENGTH


def kept_note(note: object) -> str | None:
    """A note as it is kept. A long one is cut, since refusing it would lose the change that it explains."""
    if note is None:
        return None
    if not isinstance(note, str):
        raise UsageError("A note must be a string.")
    return shortened(note, MAX_NOTE_LENGTH)


def shortened(text: str, length: int) -> str:
    """At most `length` code points, of which the last is `…` if there were more."""
    return text if len(text) <= length else f"{text[: length - 1]}…"
