"""Finds a few facts by searching the file's bytes, which costs far less than folding it."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .json_value import ABSENT, canonical, json_bytes
from .knowledge_slot import Operation
from .record_lines import RecordFile, record_in
from .text_encoding import BOM

# A pattern tries each subject on every line, so with many it is no faster than parsing them all.
_MAX_SEARCHED_SUBJECTS = 200
# JSON has one spelling of each string but for these escapes, so a line that has them is always looked at.
_FREE_ESCAPES = (b"\\u", b"\\/")


def operations_for(file: RecordFile, content: bytes, part: str, wanted: object) -> list[Operation]:
    """The operations of every slot in which a fact has some part."""
    escapes = _FREE_ESCAPES if b"\\" in content else ()
    escaped = [line for escape in escapes for line in _lines_with(content, escape)]
    key = canonical(wanted)

    def lines_naming(text: object) -> list[tuple[int, int]]:
        return sorted({*escaped, *_lines_with(content, json_bytes(text))})

    def lines_at(offsets: Iterator[int]) -> list[tuple[int, int]]:
        return sorted({*escaped, *(_line_around(content, at) for at in offsets)})

    def number_of(start: int) -> int:
        return content.count(b"\n", 0, start) + 1

    def operations_at(lines: list[tuple[int, int]], fits: Callable[[dict[str, Any]], bool]) -> list[Operation]:
        fitting = ((start, content[start:end]) for start, end in lines if fits(_glance(content[start:end])))
        records = (record_in(file, line, partial(number_of, start)) for start, line in fitting)
        return [record for record in records if record is not ABSENT]

    def has_part(record: dict[str, Any]) -> bool:
        return part in record and canonical(record[part]) == key

    if part in ("subject", "predicate"):
        return operations_at(lines_naming(wanted), has_part)

    if isinstance(wanted, int | float) and not isinstance(wanted, bool):
        lines = lines_at(_objects_equal_to(content, wanted))
    else:
        lines = _lines_with(content, b'"') if (mark := _mark_of(wanted)) is ABSENT else lines_naming(mark)
    glanced = (_glance(content[start:end]) for start, end in lines)
    subjects = {str(record.get("subject")) for record in glanced if has_part(record)}
    if not subjects:
        return []
    is_broad = len(subjects) > _MAX_SEARCHED_SUBJECTS
    lines = _lines_with(content, b'"') if is_broad else lines_at(_subjects_among(content, subjects))
    return operations_at(lines, lambda record: str(record.get("subject")) in subjects)


def _objects_equal_to(content: bytes, number: float) -> Iterator[int]:
    # A short integer has one spelling, so the pattern itself can pass over all the others.
    may_equal = rb"(?=-?(?:%d\b|\d+[.eE]|\d{16}))" % abs(int(number))
    pattern = rb'"object"\s*:\s*' + may_equal + rb"(-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)"
    return (each.start() for each in re.finditer(pattern, content) if float(each[1]) == number)


def _subjects_among(content: bytes, subjects: set[str]) -> Iterator[int]:
    spellings = b"|".join(re.escape(json_bytes(subject)) for subject in subjects)
    return (each.start() for each in re.finditer(rb'"subject"\s*:\s*(?:%b)' % spellings, content))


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
