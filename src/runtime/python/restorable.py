"""The types of a piece that an agent with `mayRollback` reads but does not write."""

from .async_pieces import AsyncReadablePiece
from .async_steps import perform
from .pieces import ReadablePiece, Value
from .results import Written
from .steps import finish
from .value_writer import ValueWriter


class RestorablePiece(ReadablePiece[Value]):
    def rollback(self, rev: int, *, if_version: int | None = None) -> Written:
        """Commits the value and status that the piece had at a revision of its file."""
        return finish(ValueWriter(self._reader.address).rollback(rev, if_version))


class AsyncRestorablePiece(AsyncReadablePiece[Value]):
    async def rollback(self, rev: int, *, if_version: int | None = None) -> Written:
        """Commits the value and status that the piece had at a revision of its file."""
        return await perform(ValueWriter(self._reader.address).rollback(rev, if_version))
