"""Turns what an agent hands over into plain JSON, or says why it would not come back from a file as it went in."""

import math
import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from .errors import StateValidationError
from .json_value import PRINTED_AS_FLOAT
from .limits import MAX_DEPTH, MAX_JSON_BYTES, MAX_SAFE_INTEGER, limit_text
from .model import KeyClashError, Model, WholeFloat, members_of
from .problem import Problem

UNSAFE_INTEGER = "is an integer beyond ±(2^53 - 1), which JavaScript would round. Store it as a string"

_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep, or contains itself"
_SPLIT_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")


def plain_copy(subject: str, value: object, max_bytes: int = MAX_JSON_BYTES) -> Any:
    """A copy that shares no container with `value`. It stops at the limits, so a cycle is refused quickly."""
    try:
        return _Copier(max_bytes).copy(value, 0)
    except _UnfitError as error:
        raise StateValidationError(subject, [error.problem]) from None


def too_large(max_bytes: int) -> Problem:
    return Problem((), f"is larger than the limit of {limit_text(max_bytes)}")


def is_unsafe_float(value: float) -> bool:
    return MAX_SAFE_INTEGER < abs(value) < PRINTED_AS_FLOAT


class _UnfitError(Exception):
    def __init__(self, message: str, *, concerns_whole: bool = False) -> None:
        self.problem = Problem((), message)
        self.concerns_whole = concerns_whole

    def place_inside(self, step: str | int) -> None:
        if not self.concerns_whole:
            self.problem = self.problem.inside(step)


class _Copier:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._bytes_left = max_bytes

    def copy(self, item: Any, depth: int) -> Any:
        kind = type(item)
        if kind is dict:
            return self._fill_object(item.copy(), depth)
        if kind is list:
            return self._copy_array(item, depth)
        if item is None or kind is bool:
            return item
        if Model in kind.__mro__:
            return self._fill_object(_members(item), depth)
        if isinstance(item, str):
            self._spend(len(item) + 2)
            return _plain_text(item)
        if isinstance(item, int | float):
            return _plain_number(item)
        if isinstance(item, list | tuple):
            return self._copy_array(item, depth)
        if isinstance(item, Mapping):
            return self._fill_object(dict(item), depth)
        if isinstance(item, BaseModel):
            return self.copy(item.model_dump(by_alias=True), depth)
        raise _UnfitError(f"is an instance of {kind.__name__}, which JSON cannot hold. Convert it first")

    def _copy_array(self, items: list[Any] | tuple[Any, ...], depth: int) -> list[Any]:
        if depth >= MAX_DEPTH:
            raise _UnfitError(_TOO_DEEP, concerns_whole=True)
        self._spend(len(items))
        copied = []
        try:
            for item in items:
                copied.append(self.copy(item, depth + 1))
        except _UnfitError as error:
            error.place_inside(len(copied))
            raise
        return copied

    def _fill_object(self, members: dict[Any, Any], depth: int) -> dict[str, Any]:
        """Replaces the values of a dict that is already a copy. Most are scalars that can stay, at no call's cost."""
        if depth >= MAX_DEPTH:
            raise _UnfitError(_TOO_DEEP, concerns_whole=True)
        size = 0
        has_usual_keys = True
        for key, item in members.items():
            if type(key) is not str or not key.isascii():
                _require_key(key)
                has_usual_keys = False
            size += len(key) + 3
            kind = type(item)
            if kind is str and item.isascii():
                size += len(item) + 2
            elif kind is not bool and not (kind is int and -MAX_SAFE_INTEGER <= item <= MAX_SAFE_INTEGER):
                try:
                    members[key] = self.copy(item, depth + 1)
                except _UnfitError as error:
                    error.place_inside(str.__str__(key))
                    raise
        self._spend(size)
        return members if has_usual_keys else {_plain_text(key): item for key, item in members.items()}

    def _spend(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise _UnfitError(too_large(self._max_bytes).message, concerns_whole=True)


def _members(instance: Model) -> dict[str, Any]:
    try:
        return members_of(instance)
    except KeyClashError as clash:
        error = _UnfitError("is set twice in the model: as a field, and as an unknown key")
        error.place_inside(clash.args[0])
        raise error from None


def _require_key(key: object) -> None:
    if not isinstance(key, str):
        raise _UnfitError(f"has a key of type {type(key).__name__}, but JSON's keys are strings. Convert it first")


def _plain_text(text: str) -> str:
    if not text.isascii() and _SPLIT_PAIR.search(text):
        raise _UnfitError("holds a surrogate pair as two characters, which would be read back as one")
    # `str()` would give an enum member's name.
    return str.__str__(text)


def _plain_number(number: float) -> float:
    if isinstance(number, WholeFloat):
        return number.written
    if isinstance(number, int):
        if abs(number) > MAX_SAFE_INTEGER:
            raise _UnfitError(UNSAFE_INTEGER)
        return int(number)
    if not math.isfinite(number):
        name = "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
        raise _UnfitError(f"is {name}, which JSON cannot hold")
    if is_unsafe_float(number):
        raise _UnfitError(UNSAFE_INTEGER)
    return float(number)
