from collections.abc import Mapping

from .knowledge_graph import PARTS, KnowledgeGraph, Pattern
from .knowledge_index import KnowledgeIndex
from .knowledge_slot import Rules
from .record_follower import RecordFollower
from .record_lines import RecordFile
from .store import Store

# A handle that has taken this many lines through the index is better served by the whole fold. The number is the same
# for every file, so that a small one and a large one are read alike.
_LINES_BEFORE_FOLDING = 16_384
_LEAST_LINES_PER_LOOKUP = 8
# A handle that has folded the file needs no index, but keeps it up for the processes that come after.
_WRITES_BETWEEN_REFRESHES = 256


class KnowledgeFile:
    """The graph as the file now has it. One handle's invocations share this."""

    def __init__(self, store: Store, file: RecordFile, rules: Mapping[str, Rules]) -> None:
        # The bytes that the last answer rested on.
        self.size = 0
        self._rules = rules
        self._follower = RecordFollower(store, file)
        self._graph = KnowledgeGraph(rules)
        self._index = KnowledgeIndex(store, file)
        self._lines_left = _LINES_BEFORE_FOLDING
        self._writes = 0

    def whole(self) -> KnowledgeGraph:
        self._lines_left = 0
        reset, records = self._follower.next()
        if reset:
            self._graph = KnowledgeGraph(self._rules)
        for operation in records:
            self._graph.apply(operation)
        self.size = self._follower.offset
        return self._graph

    def written(self, subject: str, predicate: str) -> KnowledgeGraph:
        """As `around`, for the slot that this handle has just appended to."""
        self._writes += 1
        if self._writes % _WRITES_BETWEEN_REFRESHES == 0:
            self._index.refresh()
        return self.around({"subject": subject, "predicate": predicate})

    def around(self, pattern: Pattern) -> KnowledgeGraph:
        """A graph that holds at least the slots in which a pattern can match."""
        is_narrow = self._lines_left > 0 and any(part in pattern for part in PARTS)
        is_indexed = is_narrow and self._index.refresh()
        operations = self._index.operations_for(pattern, self._lines_left) if is_indexed else None
        if operations is None:
            return self.whole()
        self._lines_left -= max(_LEAST_LINES_PER_LOOKUP, len(operations))
        self.size = self._index.size
        graph = KnowledgeGraph(self._rules)
        for operation in operations:
            graph.apply(operation)
        return graph
