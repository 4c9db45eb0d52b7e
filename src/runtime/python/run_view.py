from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .journal import Journal
from .piece_type import PieceType
from .restorer import Restorer
from .store import StateFile, Store


class PieceFile(NamedTuple):
    """A piece, or one member of a collection."""

    piece: PieceType
    name: str | None
    file: StateFile

    @property
    def subject(self) -> str:
        return f"{self.piece.name} ({self.file.path})"


class RunView(NamedTuple):
    """One run of a fleet, for the calls that span all of its pieces."""

    store: Store
    journal: Journal
    agents: Sequence[str]
    # Those that the spec declares. A section's own pieces are its layer's to summarize and to change.
    types: Sequence[PieceType]
    run: str
    section_types: Sequence[PieceType]
    # By the name of a section's piece.
    restorers: Mapping[str, Restorer]

    def whole(self) -> "RunView":
        """The same run with the sections' pieces too, which come after the others."""
        return self._replace(types=[*self.types, *self.section_types], section_types=())

    def pieces(self, *, include_locked: bool = False) -> Iterator[PieceFile]:
        """In the spec's order. With `include_locked`, also the members that are being written for the first time."""
        for piece in self.types:
            if not piece.is_collection:
                yield PieceFile(piece, None, piece.file_of(self.run, None))
                continue
            for name in piece.names_in(self.store, self.run, include_locked=include_locked):
                yield PieceFile(piece, name, piece.file_of(self.run, name))
