from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from .event import Status

T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Written:
    version: int
    """The piece's version after the change."""


class Versioned(Generic[T_co]):
    """A value and its version. It also unpacks: `value, version = ...`."""

    def __init__(self, make_value: Callable[[], T_co], version: int) -> None:
        self.version = version
        self._make_value = make_value
        self._made: list[T_co] = []

    @property
    def value(self) -> T_co:
        # Most callers of `update` never look, and building the models is a good part of what a write costs.
        if not self._made:
            self._made.append(self._make_value())
        return self._made[0]

    def __iter__(self) -> Iterator[Any]:
        return iter((self.value, self.version))

    def __repr__(self) -> str:
        return f"Versioned(value={self.value!r}, version={self.version})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _versioned, (self.value, self.version)


def _versioned(value: object, version: int) -> Versioned[object]:
    return Versioned(lambda: value, version)


@dataclass(frozen=True)
class Reading(Generic[T_co]):
    """A value with its version, status and note. It also unpacks: `value, version = ...`."""

    value: T_co
    version: int
    status: Status | None
    """None for an `initial` value, and after an edit from outside."""
    note: str | None

    def __iter__(self) -> Iterator[Any]:
        return iter((self.value, self.version))
