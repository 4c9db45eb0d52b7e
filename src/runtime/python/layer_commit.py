import math
from collections.abc import Callable
from typing import Any, NamedTuple

from .errors import NewerFormatError
from .piece_format import Slot, encode_value, open_slot
from .piece_reader import Address
from .piece_type import PieceType
from .steps import Steps
from .store import Announcement, Change, Snapshot, Store


class JsonEdit(NamedTuple):
    value: object
    announces: Announcement | None = None


def commit_json(
    address: Address, edit: Callable[[Any], JsonEdit | None], known_format: float = math.inf
) -> Steps[None]:
    """A locked update of a whole JSON file, which may change nothing.

    `edit` gets `ABSENT` for an absent file, and may run again. The caller checks rights, and the piece is not one that
    `start_run` resets. A higher `format` is refused.
    """
    invocation, piece, run, name = address
    file = piece.file_of(run, name)

    def plan(current: Snapshot) -> Change | None:
        invocation.require_not_cancelled()
        slot = open_slot(piece.spec, file.path, current.content)
        edited = edit(_valid_value(piece, file.path, slot, known_format))
        if edited is None:
            return None
        encoded = encode_value(piece.spec, edited.value, piece.validate)
        change = Change(piece.name, "update", encoded.saved, lambda: slot.patch_to(encoded.value), "complete")
        return change._replace(checked=piece.spec["fingerprint"], announces=edited.announces)

    yield from invocation.store.commit(file, invocation.author, plan)


def peek_json(store: Store, piece: PieceType, path: str, known_format: float = math.inf) -> Any:
    """Such a file's value as it is this instant, or `ABSENT`. It takes no lock and writes nothing."""
    return _valid_value(piece, path, open_slot(piece.spec, path, store.read_part(path, 0)), known_format)


def require_known_format(path: str, value: object, known: float) -> None:
    found = value.get("format") if isinstance(value, dict) else None
    if isinstance(found, int) and found > known:
        raise NewerFormatError(path, found)


def _valid_value(piece: PieceType, path: str, slot: Slot, known_format: float) -> Any:
    value = slot.value()
    require_known_format(path, value, known_format)
    if slot.is_present and (problems := piece.validate(value)):
        raise slot.misfit(problems[0])
    return value
