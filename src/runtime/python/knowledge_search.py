"""Finds a few facts by searching the file's bytes, which costs far less than folding it."""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from .json_value import ABSENT, canonical, json_bytes
from .knowledge_slot import Operation
from .record_lines import RecordFile, record_in
from .text_encoding import BOM

# Past this many, one pass over every line costs less than a search for each.
_MAX_SEARCHED_SUBJECTS = 8
# JSON has one spelling of each string but for these escapes, so a line that has them is always looked at.
_FREE_ESCAPES = (b"\\u", b"\\/")
_NUMERIC_OBJECT = re.compile(rb'"object"\s*:\s*(-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)')


def operations_for(file: RecordFile, content: bytes, part: str, wanted: object) -> list[Operation]:
    """The operations of every slot in which a fact has some part."""
    escapes = _FREE_ESCAPES if b"\\" in content else ()
    escaped = [line for escape in escapes for line in _lines_with(content, escape)]
    key = canonical(wanted)

    def lines_naming(texts: Iterable[object]) -> list[tuple[int, int]]:
        return sorted({*escaped, *(line for text in texts for line in _lines_with(content, json_bytes(text)))})

    def number_of(start: int) -> int:
        return content.count(b"\n", 0, start) + 1

    def operations_at(lines: list[tuple[int, int]], fits: Callable[[dict[str, Any]], bool]) -> list[Operation]:
        fitting = ((start, content[start:end]) for start, end in lines if fits(_glance(content[start:end])))
        records = (record_in(file, line, partial(number_of, start)) for start, line in fitting)
        return [record for record in records if record is not ABSENT]

    def has_part(record: dict[str, Any]) -> bool:
        return part in record and canonical(record[part]) == key

    if part in ("subject", "predicate"):
        return operations_at(lines_naming([wanted]), has_part)

    if type(wanted) in (int, float):
        numbers = _NUMERIC_OBJECT.finditer(content)
        lines = escaped + [_line_around(content, each.start()) for each in numbers if float(each[1]) == wanted]
    else:
        lines = _lines_with(content, b'"') if (mark := _mark_of(wanted)) is ABSENT else lines_naming([mark])
    glanced = (_glance(content[start:end]) for start, end in lines)
    subjects = {str(record.get("subject")) for record in glanced if has_part(record)}
    lines = _lines_with(content, b'"') if len(subjects) > _MAX_SEARCHED_SUBJECTS else lines_naming(subjects)
    return operations_at(lines, lambda record: str(record.get("subject")) in subjects)


def _lines_with(content: bytes, needle: bytes) -> list[tuple[int, int]]:
    """Where each line that holds some bytes begins and ends."""
    lines = []
    end = 0
    while (at := content.find(needle, end)) >= 0:
        start, end = _line_around(content, at)
        lines.append((start, end))
    return lines


def _line_around(content: bytes, at: int) -> tuple[int, int]:
    return content.rfind(b"\n", 0, at) + 1, content.find(b"\n", at) + 1 or len(content)


def _mark_of(value: object) -> object:
    """Something in a value that has one spelling. Numbers have many."""
    if isinstance(value, list):
        return next((mark for mark in map(_mark_of, value) if mark is not ABSENT), ABSENT)
    if isinstance(value, dict):
        return next(iter(value), ABSENT)
    return ABSENT if type(value) in (int, float) else value


def _glance(line: bytes) -> dict[str, Any]:
    """A line's members, unchecked."""
    try:
        record = json.loads(line.decode(errors="replace").removeprefix(BOM))
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}
