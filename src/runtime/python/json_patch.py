"""The operations of RFC 6902 that history uses: `add`, `remove` and `replace`."""

import marshal
import math
import re
from typing import Any, TypeAlias

from .json_value import ABSENT

Patch: TypeAlias = list[dict[str, Any]]

_INDEX = re.compile("0|[1-9][0-9]*")
# The last version in which equal values give equal bytes, whichever objects they share.
_MARSHAL_VERSION = 2


def pointer_to(parent: str, key: str) -> str:
    return f"{parent}/{key.replace('~', '~0').replace('/', '~1')}"


def make_patch(before: object, after: object, pointer: str = "") -> Patch:
    """The operations that turn one value into another, at `pointer`. Either may be `ABSENT`."""
    patch: Patch = []
    _diff(before, after, pointer, patch)
    return patch


def _diff(before: Any, after: Any, path: str, patch: Patch) -> None:
    if type(before) is list and type(after) is list:
        _diff_arrays(before, after, path, patch)
    elif type(before) is dict and type(after) is dict:
        _diff_objects(before, after, path, patch)
    elif _identical(before, after):
        return
    elif after is ABSENT:
        patch.append({"op": "remove", "path": path})
    else:
        patch.append({"op": "add" if before is ABSENT else "replace", "path": path, "value": after})


def _diff_objects(before: dict[str, Any], after: dict[str, Any], path: str, patch: Patch) -> None:
    for key, item in before.items():
        if not _identical(item, after.get(key, ABSENT)):
            _diff(item, after.get(key, ABSENT), pointer_to(path, key), patch)
    patch.extend(
        {"op": "add", "path": pointer_to(path, key), "value": after[key]} for key in after if key not in before
    )


def _diff_arrays(before: list[Any], after: list[Any], path: str, patch: Patch) -> None:
    """Sets the common ending aside first, so that taking from the front of a queue is one operation."""
    before_end, after_end = len(before), len(after)
    while before_end and after_end and _identical(before[before_end - 1], after[after_end - 1]):
        before_end -= 1
        after_end -= 1
    shared = min(before_end, after_end)
    if not _identical(before[:shared], after[:shared]):
        for index in range(shared):
            if not _identical(before[index], after[index]):
                _diff(before[index], after[index], f"{path}/{index}", patch)
    patch.extend({"op": "remove", "path": f"{path}/{index}"} for index in reversed(range(shared, before_end)))
    patch.extend({"op": "add", "path": f"{path}/{index}", "value": after[index]} for index in range(shared, after_end))


def _identical(one: Any, other: Any) -> bool:
    """Equality as history needs it: 1 is 1.0, but to `==` it is also True, and 0 is -0.0."""
    if one != other:
        return False
    if type(one) is not list and type(one) is not dict:
        same_kind = (type(one) is bool) == (type(other) is bool)
        return same_kind and (one != 0 or math.copysign(1, one) == math.copysign(1, other))
    # Comparing their bytes settles the usual case without a walk in Python.
    if marshal.dumps(one, _MARSHAL_VERSION) == marshal.dumps(other, _MARSHAL_VERSION):
        return True
    return all(map(_identical, one, other)) if type(one) is list else all(_identical(one[k], other[k]) for k in one)


def apply_patch(document: Any, patch: Patch) -> Any:
    """Changes the document in place and gives the result. A misfit raises `LookupError` or `TypeError`."""
    for operation in patch:
        op = operation["op"]
        root, *steps = (step.replace("~1", "/").replace("~0", "~") for step in str.split(operation["path"], "/"))
        if root or op not in ("add", "remove", "replace"):
            raise LookupError(op)
        if not steps:
            document = operation["value"]
            continue
        parent = document
        for step in steps[:-1]:
            parent = parent[_place_in(parent, step)]
        place = _place_in(parent, steps[-1], is_new=op == "add")
        if op == "remove":
            del parent[place]
        elif op == "add" and isinstance(place, int):
            parent.insert(place, operation["value"])
        else:
            parent[place] = operation["value"]
    return document


def _place_in(parent: object, step: str, *, is_new: bool = False) -> str | int:
    if isinstance(parent, dict) and (is_new or step in parent):
        return step
    if isinstance(parent, list) and (step == "-" or _INDEX.fullmatch(step)):
        index = len(parent) if step == "-" else int(step)
        if index < len(parent) + is_new:
            return index
    raise LookupError(step)
