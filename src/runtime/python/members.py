"""Finds what stands at an address: the reader of a piece, or the members of a collection."""

from .errors import UsageError
from .path_template import require_segment
from .piece_reader import Address, PieceReader
from .record_piece import RecordPiece
from .run_reset import is_left_over, require_not_superseded
from .steps import Steps, one_step
from .value_reader import ValueReader
from .value_writer import ValueWriter


def reader_at(address: Address) -> PieceReader:
    return RecordPiece(address) if address.piece.spec["concurrency"] == "append-only" else ValueReader(address)


def append_at(address: Address, record: object) -> Steps[None]:
    if address.piece.spec["concurrency"] != "append-only":
        ValueWriter(address).require_mode("append")
    return one_step(lambda: RecordPiece(address).append(record))


def member_address(collection: Address, name: str) -> Address:
    return collection._replace(name=require_segment(f"A name in {collection.piece.name}", name))


def member_names(collection: Address) -> Steps[list[str]]:
    collection.require_right("read")
    store, piece, run = collection.invocation.store, collection.piece, collection.run
    members = []
    for name in piece.names_in(store, run):
        member = reader_at(collection._replace(name=name))
        if store.size_of(member.file.path) is None:
            continue
        # A file may lack the piece's key, or hold what an earlier run left.
        must_open = "key" in piece.spec or (piece.is_reset and _is_from_another_run(member))
        if not must_open or (yield from member.exists()):
            members.append(name)
    require_not_superseded(store, piece, run, piece.name)
    return members


def past_member_names(collection: Address) -> Steps[list[str]]:
    if not collection.piece.has_run_in_path:
        raise UsageError(
            f"Another run's members of {collection.piece.name} can be listed only if its path has {{run}}."
        )
    return member_names(collection)


def _is_from_another_run(member: PieceReader) -> bool:
    _, head = member.invocation.store.peek(member.file)
    return head is not None and is_left_over(member.piece, head, member.run)
