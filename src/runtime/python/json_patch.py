"""The operations of RFC 6902 that history uses: `add`, `remove` and `replace`."""

import marshal
import re
from typing import Any, TypeAlias

from .json_value import ABSENT

Patch: TypeAlias = list[dict[str, Any]]

_INDEX = re.compile("0|[1-9][0-9]{0,15}")
# The last version in which equal values give equal bytes, whichever objects they share.
_MARSHAL_VERSION = 2


def pointer_to(parent: str, key: str) -> str:
    return f"{parent}/{key.replace('~', '~0').replace('/', '~1')}"


def make_patch(before: object, after: object, pointer: str = "") -> Patch:
    """The operations that turn one value into another, at `pointer`. Either may be `ABSENT`.

    An object whose keys change their order is replaced whole, and 1 differs from 1.0, so that a replay gives the very
    bytes and a hash can confirm it.
    """
    patch: Patch = []
    _diff(before, after, pointer, patch)
    return patch


def _diff(before: Any, after: Any, path: str, patch: Patch) -> None:
    if type(before) is list and type(after) is list:
        _diff_arrays(before, after, path, patch)
    elif type(before) is dict and type(after) is dict and not _is_reordered(before, after):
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


def _is_reordered(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """Whether removing keys, and adding others at the end, would not give the order that `after` has."""
    kept = [key for key in before if key in after]
    return kept != list(after)[: len(kept)]


def _identical(one: Any, other: Any) -> bool:
    """Whether they print alike. To `==`, 1 is also 1.0 and True, 0.0 is -0.0, and keys have no order."""
    if one != other:
        return False
    if type(one) is str or one is other:
        return True
    return marshal.dumps(one, _MARSHAL_VERSION) == marshal.dumps(other, _MARSHAL_VERSION)


def apply_patch(document: Any, patch: Patch) -> Any:
    """Changes the document in place and gives the result. A misfit raises `LookupError` or `TypeError`."""
    for operation in patch:
        op = operation["op"]
        root, *steps = (step.replace("~1", "/").replace("~0", "~") for step in str.split(operation["path"], "/"))
        if root or op not in ("add", "remove", "replace"):
            raise LookupError(op)
        if not steps:
            document = ABSENT if op == "remove" else operation["value"]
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
