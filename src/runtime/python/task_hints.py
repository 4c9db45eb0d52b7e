"""A change to a task is preceded, inside its lock, by a doubt, and followed by a hint that answers it.

Wherever its writer is killed, the index is therefore right or in doubt. `folder` is that of the catalogue.
"""

import os
from collections.abc import Sequence

from .json_value import json_bytes
from .layout import INVOCATION_ID
from .store import Store
from .task_graph import NONE
from .task_rules import Record, holder_of

# Stands for an invocation that is not known, and so is never alive.
_UNKNOWN = "?"


def hints_path(folder: str) -> str:
    return f"{folder}/.index/hints.jsonl"


def doubt_tasks(store: Store, folder: str, keys: Sequence[str], by: str | None = None) -> str:
    """Has the next claim look at these tasks' files. Gives the doubt's stamp."""
    doubt = os.urandom(6).hex()
    if keys:
        store.append(
            hints_path(folder), b"\n".join(json_bytes({"task": key, "by": by, "doubt": doubt}) for key in keys)
        )
    return doubt


def answer_doubt(store: Store, folder: str, key: str, record: Record, stamp: str) -> None:
    hint = {"task": key, "status": record["status"], "holder": holder_of(record), "answers": stamp}
    store.append(hints_path(folder), json_bytes(hint))


def invocation_field(id: object) -> str:
    """An invocation as the table names it."""
    return id if isinstance(id, str) and id != NONE and INVOCATION_ID.fullmatch(id) else _UNKNOWN


def holder_field(holder: object) -> str:
    return NONE if holder is None else invocation_field(holder)
