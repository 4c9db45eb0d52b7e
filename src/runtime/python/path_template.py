"""`{run}` and `{name}` in a piece's `file`."""

import re
import sys

from .errors import UsageError
from .json_value import shown
from .limits import MAX_NAME_BYTES
from .text_encoding import WHITE_SPACE

_PLACEHOLDER = re.compile(r"\{(run|name)\}")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]|\.\Z')


def expand_template(template: str, run: str, name: str | None = None) -> str:
    """Fills in the placeholders in one pass, so that a value is never read as a placeholder."""
    return _PLACEHOLDER.sub(lambda match: run if match[1] == "run" else name or match[0], template)


def name_in(template: str, segment: str, run: str) -> str | None:
    """The name with which one segment of a template gives this one, if any does."""
    first, *rest = (re.escape(expand_template(part, run)) for part in template.split("{name}"))
    match = re.fullmatch(f"{first}(?P<name>[^/]+){'(?P=name)'.join(rest)}", segment)
    return match["name"] if match and _segment_fault(match["name"]) is None else None


def require_segment(what: str, text: object) -> str:
    """Gives back a run's id or a member's name, if it can stand in a path."""
    if not isinstance(text, str):
        raise UsageError(f"{what} must be a string, but is {repr(text)[:80]}.")
    plain = str.__str__(text)
    if fault := _segment_fault(plain):
        raise UsageError(f"{what} {fault}, but is {shown(plain)[:80]}.")
    return plain


def _segment_fault(text: str) -> str | None:
    if not text:
        return "must not be empty"
    if "/" in text or "\\" in text:
        return "must be one path segment, with no slash"
    if text.startswith("."):
        return "must not begin with a dot"
    if text.lower().endswith(".lock"):
        return "must not end in .lock"
    if _UNPRINTABLE.search(text):
        return "must not hold a control character or half of a surrogate pair"
    if text != text.strip(WHITE_SPACE):
        return "must not begin or end with white space"
    if len(text.encode()) > MAX_NAME_BYTES:
        return f"must not be longer than {MAX_NAME_BYTES} bytes"
    if sys.platform == "win32" and _NOT_ON_WINDOWS.search(text):
        return "cannot be part of a file's name on Windows"
    return None
