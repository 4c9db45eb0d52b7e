"""`me.memory.NAME`, blocking and for asyncio."""

from collections.abc import Sequence
from datetime import datetime

from .async_steps import perform
from .memory_core import MemoryCore
from .memory_types import Recall
from .steps import finish, one_step


class ReadableMemoryCollection:
    def __init__(self, core: MemoryCore) -> None:
        self._core = core

    def recall(
        self,
        query: str,
        *,
        limit: int | None = None,
        max_tokens: int | None = None,
        agent: str | None = None,
        run: str | None = None,
        tags: Sequence[str] | None = None,
        after: str | datetime | None = None,
        before: str | datetime | None = None,
    ) -> Recall:
        """The memories nearest in meaning. Without the `fleetstate` command it raises `MemoryUnavailableError`."""
        filters = {"agent": agent, "run": run, "tags": tags, "after": after, "before": before}
        return finish(self._core.recall(query, limit=limit, max_tokens=max_tokens, **filters))


class MemoryCollection(ReadableMemoryCollection):
    def remember(
        self,
        text: str,
        *,
        tags: Sequence[str] | None = None,
        importance: float | None = None,
        supersedes: str | Sequence[str] | None = None,
    ) -> str:
        """Appends to the collection's file, and gives the memory's id. Importance is from 0 to 1, by default 0.5."""
        options = {"tags": tags, "importance": importance, "supersedes": supersedes}
        return self._core.remember(text, **options)

    def forget(self, memory_id: str, /) -> bool:
        """False if there is no such memory, or it is forgotten or superseded already."""
        return self._core.forget(memory_id)


class AsyncReadableMemoryCollection:
    def __init__(self, core: MemoryCore) -> None:
        self._core = core

    async def recall(
        self,
        query: str,
        *,
        limit: int | None = None,
        max_tokens: int | None = None,
        agent: str | None = None,
        run: str | None = None,
        tags: Sequence[str] | None = None,
        after: str | datetime | None = None,
        before: str | datetime | None = None,
    ) -> Recall:
        """The memories nearest in meaning. Without the `fleetstate` command it raises `MemoryUnavailableError`."""
        filters = {"agent": agent, "run": run, "tags": tags, "after": after, "before": before}
        return await perform(self._core.recall(query, limit=limit, max_tokens=max_tokens, **filters))


class AsyncMemoryCollection(AsyncReadableMemoryCollection):
    async def remember(
        self,
        text: str,
        *,
        tags: Sequence[str] | None = None,
        importance: float | None = None,
        supersedes: str | Sequence[str] | None = None,
    ) -> str:
        """Appends to the collection's file, and gives the memory's id. Importance is from 0 to 1, by default 0.5."""
        options = {"tags": tags, "importance": importance, "supersedes": supersedes}
        return await perform(one_step(lambda: self._core.remember(text, **options)), in_turn=self._core)

    async def forget(self, memory_id: str, /) -> bool:
        """False if there is no such memory, or it is forgotten or superseded already."""
        return await perform(one_step(lambda: self._core.forget(memory_id)), in_turn=self._core)
