from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from .keyed_result import KeyedResult

MEMORY_FORMAT = 1
# One memory's text, or one query, in UTF-8.
MAX_MEMORY_BYTES = 16 * 1024
MAX_TAGS = 32
MAX_TAG_LENGTH = 128
MAX_RECALL_LIMIT = 100
DEFAULT_IMPORTANCE = 0.5


@dataclass(frozen=True)
class ScoreParts(KeyedResult):
    """The score is `relevance * recency * importance`."""

    similarity: float | None
    """The cosine between query and memory. None if no model compared them."""
    keyword: float
    """How much of the query's wording the memory has, from 0 to 1. Rare words count most."""
    relevance: float
    """The blend of `similarity` and `keyword`."""
    recency: float
    importance: float


@dataclass(frozen=True)
class MemorySource(KeyedResult):
    """A part of a piece that the collection indexes. Chunks count from 0."""

    piece: str
    file: str
    chunk: int


@dataclass(frozen=True)
class RecalledMemory(KeyedResult):
    id: str
    text: str
    agent: str | None
    run: str | None
    time: str | None
    tags: list[str]
    importance: float
    source: MemorySource | None
    score: float
    parts: ScoreParts
    tokens: int


class Recall(list[RecalledMemory]):
    """The memories, best first."""

    mode: Literal["semantic", "keywords"]
    """`keywords` if no model was at hand."""
    notice: str | None
    """Why it was not, and anything else that the results lack."""

    @property
    def results(self) -> list[RecalledMemory]:
        """The same as a plain list."""
        return list(self)

    def __repr__(self) -> str:
        return f"Recall({self.results!r}, mode={self.mode!r}, notice={self.notice!r})"


def recall_of(answer: Mapping[str, Any]) -> Recall:
    recall = Recall(map(_memory_of, answer["results"]))
    recall.mode, recall.notice = answer["mode"], answer.get("notice")
    return recall


def _memory_of(result: Mapping[str, Any]) -> RecalledMemory:
    def fields(kind: Any, given: Mapping[str, Any]) -> dict[str, Any]:
        """A later release of the command may send more than this code knows."""
        return {name: given.get(name) for name in kind.__dataclass_fields__}

    parts = ScoreParts(**fields(ScoreParts, result["parts"]))
    source = MemorySource(**fields(MemorySource, result["source"])) if result.get("source") else None
    return RecalledMemory(**fields(RecalledMemory, {**result, "parts": parts, "source": source}))
