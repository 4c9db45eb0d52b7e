"""A piece rewrites its own key of a shared file alone. The others are never printed again, which could change them."""

import json
import re

from .json_value import json_bytes

_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r"[ \t\r\n,:]*")


def split_members(text: str) -> dict[str, str]:
    """The top-level keys of a sound JSON object, in order, each with the text of its value."""
    members = {}
    at = _past_punctuation(text, text.index("{") + 1)
    while text[at] != "}":
        key, at = _DECODER.raw_decode(text, at)
        start = _past_punctuation(text, at)
        _, end = _DECODER.raw_decode(text, start)
        members[key] = text[start:end]
        at = _past_punctuation(text, end)
    return members


def join_members(members: dict[str, str]) -> bytes:
    # A file that was UTF-16 can hold half of a surrogate pair, which JSON spells as an escape.
    lines = [b"  %b: %b" % (json_bytes(key), text.encode(errors="backslashreplace")) for key, text in members.items()]
    return b"{\n%b\n}\n" % b",\n".join(lines) if lines else b"{}\n"


def _past_punctuation(text: str, at: int) -> int:
    match = _PUNCTUATION.match(text, at)
    return match.end() if match else at
