import re
from collections.abc import Callable, Mapping
from datetime import datetime, timezone
from typing import Any

from .errors import StateValidationError
from .limits import limit_text
from .memory_types import MAX_MEMORY_BYTES, MAX_RECALL_LIMIT, MAX_TAG_LENGTH, MAX_TAGS
from .problem import Problem

_ISO_TIME = re.compile(
    r"(\d{4}-\d\d-\d\d)(?:[Tt ]((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?:(?<=:\d\d:\d\d)\.(\d+))?"
    r"(?:[Zz]|([+-]\d\d:[0-5]\d))?)?",
    re.ASCII,
)
# What JavaScript's `trim` removes, so that both languages refuse the same texts.
_BLANK = re.compile("[\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]*")


def iso_time(value: object) -> str | None:
    """A string with no zone is UTC. A datetime with none is local time, as Python takes it."""
    try:
        if isinstance(value, str) and (match := _ISO_TIME.fullmatch(value)):
            day, clock, fraction, zone = match.groups()
            value = datetime.fromisoformat(f"{day}T{clock or '00:00'}{zone or '+00:00'}")
            value = value.replace(microsecond=int((fraction or "").ljust(6, "0")[:6]))
        if isinstance(value, datetime):
            return value.astimezone(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    except (ValueError, OverflowError):
        pass
    return None


def require_input(subject: str, given: Mapping[str, object]) -> None:
    problems = [Problem((key,), message) for key, value in given.items() if (message := _CHECKS[key](value))]
    if problems:
        raise StateValidationError(subject, problems)


def _text_fault(value: object) -> str | None:
    limit = f"{limit_text(MAX_MEMORY_BYTES)} ({MAX_MEMORY_BYTES} bytes of UTF-8)"
    if not isinstance(value, str):
        return "must be a string"
    if (size := len(value.encode(errors="surrogatepass"))) > MAX_MEMORY_BYTES:
        return f"has {size} bytes, and the limit is {limit}"
    if re.search("[\ud800-\udfff]", value):
        return "has half of a surrogate pair, which UTF-8 cannot hold"
    return f"must not be empty: it takes from 1 character to the limit of {limit}" if _BLANK.fullmatch(value) else None


def _must(fits: Callable[[Any], object], message: str) -> Callable[[object], str | None]:
    return lambda value: None if fits(value) else message


def _is_name(value: object) -> bool:
    return isinstance(value, str) and value != ""


def _are_names(value: object) -> bool:
    return isinstance(value, list | tuple) and all(map(_is_name, value))


def _is_between(value: object, least: float, most: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and least <= value <= most


_NAME = _must(_is_name, "must be a string that is not empty")
_TIME = _must(iso_time, "must be a time in ISO 8601, such as 2026-03-01T03:00Z")
_CHECKS: dict[str, Callable[[object], str | None]] = {
    "text": _text_fault,
    "query": _text_fault,
    "id": _NAME,
    "agent": _NAME,
    "run": _NAME,
    "after": _TIME,
    "before": _TIME,
    "tags": _must(
        lambda tags: _are_names(tags) and len(tags) <= MAX_TAGS and all(len(tag) <= MAX_TAG_LENGTH for tag in tags),
        f"must be a list of at most {MAX_TAGS} strings, each of 1 to {MAX_TAG_LENGTH} characters",
    ),
    "importance": _must(lambda value: _is_between(value, 0, 1), "must be a number from 0 to 1"),
    "supersedes": _must(lambda value: _is_name(value) or _are_names(value), "must be a memory's id, or a list of ids"),
    "limit": _must(
        lambda value: _is_between(value, 1, MAX_RECALL_LIMIT) and value % 1 == 0,
        f"must be a whole number from 1 to {MAX_RECALL_LIMIT}",
    ),
    "max_tokens": _must(
        lambda value: _is_between(value, 0, float("inf")) and value % 1 == 0, "must be a whole number, 0 or more"
    ),
}
