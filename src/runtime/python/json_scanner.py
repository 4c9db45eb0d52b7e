"""Finds what is wrong with JSON text, and where. `json.loads` accepts too much, and words its errors its own way."""

import json
import math
import re
from typing import Any, NoReturn

from .json_value import is_safe_integer
from .plain_json import UNSAFE_INTEGER, is_unsafe_float
from .problem import Path

_SPACE = re.compile(r"[ \t\r\n]*")
_PLAIN_CHARACTERS = re.compile(r'[^"\\\x00-\x1f]*')
_ESCAPE = re.compile(r'\\(["\\/bfnrt]|u[0-9a-fA-F]{4})')
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_LITERAL = re.compile("true|false|null")
_NOT_A_NUMBER = re.compile("-?(NaN|Infinity)")
_NOT_ZERO = re.compile("[^eE]*[1-9]")
_LONGEST_SAFE_INTEGER = len("-9007199254740991")


class TextFaultError(Exception):
    def __init__(self, offset: int, reason: str) -> None:
        super().__init__(reason)
        self.offset = offset
        self.reason = reason


def parse_sound(text: str, max_depth: int) -> Any:
    """Raises `TextFaultError` at the first place that is not JSON, or that parsing would quietly change."""
    try:
        value = _WARY_DECODER.decode(text)
        if _is_within(value, max_depth):
            return value
    except (ValueError, RecursionError):
        pass
    # Scanning in Python is slow, so it is kept for a text that is known to have a fault.
    _Scanner(text, max_depth, ()).document()
    return json.loads(text)


def offset_of_path(text: str, path: Path) -> int:
    """Where the value at `path` begins in sound JSON; or, if there is none, the nearest value around it."""
    scanner = _Scanner(text, math.inf, path)
    scanner.document()
    return scanner.nearest


def _number_fault(written: str) -> str | None:
    if written.lstrip("-").isdigit():
        is_safe = len(written) <= _LONGEST_SAFE_INTEGER and is_safe_integer(int(written))
        return None if is_safe else f"This {UNSAFE_INTEGER}"
    value = float(written)
    if not math.isfinite(value) or (value == 0 and _NOT_ZERO.match(written)):
        return "This number is outside the range of a double. Store it as a string"
    return f"This {UNSAFE_INTEGER}" if is_unsafe_float(value) else None


def _wary_number(written: str) -> float:
    if fault := _number_fault(written):
        raise ValueError(fault)
    return int(written) if written.lstrip("-").isdigit() else float(written)


def _wary_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("A key appears twice")
    return members


_WARY_DECODER = json.JSONDecoder(
    object_pairs_hook=_wary_object, parse_int=_wary_number, parse_float=_wary_number, parse_constant=_wary_number
)


def _is_within(value: object, max_depth: int) -> bool:
    level: list[Any] = [value]
    for _ in range(max_depth + 1):
        containers = [item.values() if type(item) is dict else item for item in level if type(item) in (dict, list)]
        if not containers:
            return True
        level = [item for container in containers for item in container]
    return False


class _Scanner:
    """Each method starts at its first character, and ends past any space that follows."""

    def __init__(self, text: str, max_depth: float, sought: Path) -> None:
        self.nearest = 0
        self._at = 0
        self._text = text
        self._max_depth = max_depth
        self._sought = sought

    def document(self) -> None:
        self._skip(_SPACE)
        if not self._next():
            self._fail("The file is empty, where JSON was expected")
        self._value(0, on_path=True)
        if self._next():
            self._fail("There is more text after the JSON value")

    def _value(self, depth: int, *, on_path: bool) -> None:
        if on_path:
            self.nearest = self._at
        first = self._next()
        if first in ("{", "["):
            if depth >= self._max_depth:
                self._fail(f"The JSON is nested more than {self._max_depth} levels deep")
            self._members("}" if first == "{" else "]", depth, on_path=on_path)
        elif first == '"':
            self._string()
        elif not self._skip(_LITERAL):
            self._number()
        self._skip(_SPACE)

    def _members(self, closer: str, depth: int, *, on_path: bool) -> None:
        self._take(self._next())
        if self._take(closer):
            return
        keys: set[str] = set()
        index = 0
        while index == 0 or self._take(","):
            step = self._key(keys) if closer == "}" else index
            self._value(depth + 1, on_path=on_path and self._sought[depth : depth + 1] == (step,))
            index += 1
        if not self._take(closer):
            self._expected(f'"," or "{closer}"')

    def _key(self, seen: set[str]) -> str:
        start = self._at
        if self._next() != '"':
            self._expected("a key in double quotes")
        self._string()
        written = self._text[start : self._at]
        key: str = json.loads(written) if "\\" in written else written[1:-1]
        if key in seen:
            raise TextFaultError(start, f"The key {written} appears twice, so one value would be lost")
        seen.add(key)
        self._skip(_SPACE)
        if not self._take(":"):
            self._expected('":"')
        return key

    def _string(self) -> None:
        self._at += 1
        self._skip(_PLAIN_CHARACTERS)
        while self._skip(_ESCAPE):
            self._skip(_PLAIN_CHARACTERS)
        if self._next() == "\\":
            self._fail("This is not an escape that JSON has")
        if self._next() != '"':
            self._expected("the string's closing quote")
        self._at += 1

    def _number(self) -> None:
        start = self._at
        if self._skip(_NOT_A_NUMBER):
            raise TextFaultError(start, "JSON has no NaN or Infinity")
        if not self._skip(_NUMBER):
            self._expected("a value")
        if fault := _number_fault(self._text[start : self._at]):
            raise TextFaultError(start, fault)

    def _next(self) -> str:
        return self._text[self._at : self._at + 1]

    def _skip(self, pattern: re.Pattern[str]) -> bool:
        match = pattern.match(self._text, self._at)
        if match:
            self._at = match.end()
        return match is not None

    def _take(self, character: str) -> bool:
        if self._next() != character:
            return False
        self._at += 1
        return self._skip(_SPACE)

    def _expected(self, what: str) -> NoReturn:
        if not self._next():
            self._fail(f"The JSON ends where {what} was expected")
        self._fail("JSON has no comments" if self._next() == "/" else f"Expected {what}")

    def _fail(self, reason: str) -> NoReturn:
        raise TextFaultError(self._at, reason)
