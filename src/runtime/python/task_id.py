import hashlib
import re

from .errors import UsageError
from .json_value import shown

_MAX_ID_LENGTH = 512
_PLAIN = re.compile(r"(?!(?:con|prn|aux|nul|com[0-9]|lpt[0-9])\Z)[a-z0-9][a-z0-9_-]{0,63}")
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_WORD = re.compile("[A-Za-z0-9]+")


def require_task_id(id: object) -> str:
    if isinstance(id, str) and 0 < len(id) <= _MAX_ID_LENGTH and not _UNFIT.search(id):
        return str.__str__(id)
    given = shown(id[:80]) if isinstance(id, str) else "not a string"
    raise UsageError(f"A task's id is 1 to {_MAX_ID_LENGTH} characters with no control character, but this is {given}.")


def task_key(id: str) -> str:
    """The name of a task's file. No two ids share one, even where the file system ignores letter case or accents."""
    if _PLAIN.fullmatch(id):
        return id
    # Only a line that was written by hand can hold half of a surrogate pair, which JavaScript hashes as U+FFFD.
    whole = id.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return f"{'-'.join(_WORD.findall(id)).lower()[:40] or 'task'}~{hashlib.sha256(whole.encode()).hexdigest()[:20]}"
