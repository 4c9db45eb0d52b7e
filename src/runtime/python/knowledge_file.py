from collections.abc import Mapping

from .knowledge_graph import PARTS, KnowledgeGraph, Pattern
from .knowledge_search import operations_for
from .knowledge_slot import Rules
from .record_follower import RecordFollower
from .record_lines import RecordFile, as_utf8
from .store import Store

# Many processes ask one question and end. One that asks more than this is better served by indexes.
_SEARCHES_BEFORE_FOLDING = 16
# A file of up to this size is folded at the second question, since a search costs more as the file grows.
_QUICKLY_FOLDED_BYTES = 4 * 1024 * 1024


class KnowledgeFile:
    """The graph as the file now has it. One handle's invocations share this."""

    def __init__(self, store: Store, file: RecordFile, rules: Mapping[str, Rules]) -> None:
        # The bytes that the last answer rested on.
        self.size = 0
        self._store = store
        self._file = file
        self._rules = rules
        self._follower = RecordFollower(store, file)
        self._graph = KnowledgeGraph(rules)
        self._searches_left = _SEARCHES_BEFORE_FOLDING
        self._was_asked = False

    def whole(self) -> KnowledgeGraph:
        self._searches_left = 0
        reset, records = self._follower.next()
        if reset:
            self._graph = KnowledgeGraph(self._rules)
        for operation in records:
            self._graph.apply(operation)
        self.size = self._follower.offset
        return self._graph

    def asked(self, pattern: Pattern) -> KnowledgeGraph:
        """As `around`, for a question."""
        if self._was_asked and self.size <= _QUICKLY_FOLDED_BYTES:
            return self.whole()
        self._was_asked = True
        return self.around(pattern)

    def around(self, pattern: Pattern) -> KnowledgeGraph:
        """A graph that holds at least the slots in which a pattern can match."""
        part = next((each for each in PARTS if each in pattern), None)
        saved = self._store.read_from(self._file.path, 0) if part and self._searches_left else None
        if not part or not saved:
            return self.whole()
        self._searches_left -= 1
        self.size = saved.size
        graph = KnowledgeGraph(self._rules)
        for operation in operations_for(self._file, as_utf8(saved.content, self._file.path), part, pattern[part]):
            graph.apply(operation)
        return graph
