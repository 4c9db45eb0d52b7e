"""Plain JSON values: `None`, `bool`, `int`, `float`, `str`, `list` and `dict`, and no subclass of any."""

import json
import re
from decimal import Decimal
from enum import Enum
from typing import Any, Final

from pydantic import TypeAdapter

from .limits import MAX_SAFE_INTEGER


class Absent(Enum):
    """No value at all. `None` cannot say that, since it is JSON's null."""

    ABSENT = "absent"


ABSENT: Final = Absent.ABSENT
SURROGATE = re.compile("[\ud800-\udfff]")
# From here up JavaScript prints an exponent, so that every reader takes the number for a float.
PRINTED_AS_FLOAT = 1e21

# The standard library indents in pure Python, which would cost more than the rest of a commit.
_SERIALIZER = TypeAdapter[Any](Any).serializer


def json_bytes(value: object, indent: int | None = None) -> bytes:
    """A plain value in UTF-8, laid out as JavaScript lays it out."""
    try:
        return _SERIALIZER.to_json(value, indent=indent)
    except ValueError:
        # Half of a surrogate pair can be written only as an escape.
        separators = (",", ":" if indent is None else ": ")
        text = json.dumps(value, indent=indent, separators=separators, ensure_ascii=False)
        return text.encode(errors="backslashreplace")


def shown(value: object) -> str:
    """A plain value for a message, with its numbers as JavaScript prints them."""
    if isinstance(value, list):
        return f"[{','.join(map(shown, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{shown(key)}:{shown(item)}" for key, item in value.items()) + "}"
    if not isinstance(value, float):
        return json_bytes(value).decode()
    if value.is_integer() and abs(value) < PRINTED_AS_FLOAT:
        return str(int(value))
    return format(Decimal(repr(value)), "f" if 1e-6 <= abs(value) < PRINTED_AS_FLOAT else "e")


def canonical(value: object) -> object:
    """A key that two values share exactly when JSON Schema calls them equal: 1 is 1.0, but not true."""
    if isinstance(value, bool):
        return (bool, value)
    if isinstance(value, list):
        return (list, *map(canonical, value))
    if isinstance(value, dict):
        return frozenset(zip(value, map(canonical, value.values()), strict=True))
    return value


def is_safe_integer(value: object) -> bool:
    return type(value) is int and abs(value) <= MAX_SAFE_INTEGER
