import os
import posixpath
import re
from collections.abc import Sequence

from .errors import CorruptStateError, OwnershipError, RunSupersededError, UsageError
from .handoffs_results import Plain
from .json_value import ABSENT, shown
from .layer import LayerContext
from .members import reader_at
from .path_template import expand_template
from .piece_type import PieceType
from .plain_json import plain_copy
from .steps import Steps

# A larger collection is given by its path alone.
_MAX_LISTED_MEMBERS = 20


class StateForReceiver:
    """The state as one receiver may know of it."""

    def __init__(self, context: LayerContext, receiver: str, private: Sequence[str]) -> None:
        self._context = context
        self._receiver = receiver
        self._visible = {
            piece.name: piece
            for piece in context.view.types
            if receiver in piece.spec["readers"] and piece.name not in private
        }

    def may_quote(self, name: str) -> bool:
        """Whether a piece's content may go in a packet, which both ends see and history keeps."""
        piece = self._visible.get(name)
        return piece is not None and piece.spec["history"] == "full" and self._is_shared(piece)

    def require_no_hidden_file(self, paths: Sequence[str], root: str) -> None:
        for path in paths:
            inside = os.path.normpath(path).removeprefix(os.path.join(root, "")) if os.path.isabs(path) else path
            file = posixpath.normpath(inside.replace("\\", "/"))
            owners = [piece.name for piece in self._context.view.types if _is_file_of(piece, file)]
            if owners and not any(name in self._visible for name in owners):
                raise OwnershipError(f"{path} is private, or {self._receiver} may not read it. Take it out of paths.")

    def references(self, include: Sequence[str]) -> Steps[list[Plain]]:
        """The pieces that have a value: the included ones, and then the others in the spec's order."""
        references = []
        for included in dict.fromkeys(include):
            references.append((yield from self._with_value(included)))
        for piece in self._visible.values():
            if piece.name in include:
                continue
            names = piece.names_in(self._context.view.store, self._context.run) if piece.is_collection else [None]
            # The sender sees the packet too, so of what only the receiver may read it holds no note and no names.
            is_shared = self._is_shared(piece)
            if piece.is_collection and len(names) > (_MAX_LISTED_MEMBERS if is_shared else 0):
                references.append(self._blank(piece, None) | {"note": f"{len(names)} files" if is_shared else None})
                continue
            for name in names:
                found = yield from self._version_of(piece, name)
                references += [each if is_shared else each | {"note": None} for each in found]
        return references

    def _is_shared(self, piece: PieceType) -> bool:
        return self._context.invocation.author.agent in piece.spec["readers"]

    def _with_value(self, name: str) -> Steps[Plain]:
        piece = next((each for each in self._context.view.types if each.name == name), None)
        if piece is None:
            raise UsageError(f"Cannot include {shown(name)}: the spec has no such piece.")
        if not self.may_quote(name):
            raise OwnershipError(
                f"Cannot include {name}: it is private, keeps only hashes, or is not for both agents to read."
            )
        if piece.is_collection or piece.spec["format"] != "json":
            raise UsageError(
                f"Cannot include {name}: only one JSON piece's value goes in a packet. Its path is there already."
            )
        read = yield from reader_at(self._context.address(name)).read(allow_partial=True)
        known = {"version": read.version, "status": read.status, "note": read.note}
        return self._blank(piece, None) | known | {"value": plain_copy(name, read.value)}

    def _version_of(self, piece: PieceType, name: str | None) -> Steps[list[Plain]]:
        try:
            stored = yield from reader_at(self._context.address(piece.name, name)).load()
        except CorruptStateError:
            return [self._blank(piece, name) | {"note": "corrupt"}]
        except RunSupersededError:
            return []
        is_list = piece.spec["concurrency"] == "append-only"
        has_value = stored.version > 0 if is_list else stored.value is not ABSENT or "initial" in piece.spec
        known = {"version": stored.version, "status": stored.status, "note": stored.note}
        return [self._blank(piece, name) | known] if has_value else []

    def _blank(self, piece: PieceType, name: str | None) -> Plain:
        file = expand_template(piece.spec["file"], self._context.run, name)
        return {"piece": piece.name, "name": name, "file": file, "version": None, "status": None, "note": None}


def _is_file_of(piece: PieceType, file: str) -> bool:
    parts = re.split(r"\{(?:run|name)\}", piece.spec["file"])
    return re.fullmatch("[^/.][^/]*".join(map(re.escape, parts)), file) is not None
