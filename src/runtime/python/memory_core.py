import threading
import uuid
from collections.abc import Mapping
from typing import Any, Literal

from .errors import StateValidationError
from .event import timestamp
from .mcp_child import McpChildren
from .memory_input import iso_time, require_input
from .memory_types import DEFAULT_IMPORTANCE, MEMORY_FORMAT, Recall, recall_of
from .piece_reader import Address
from .piece_type import PieceType
from .problem import Problem
from .record_follower import RecordFollower
from .record_lines import RecordFile
from .record_piece import RecordPiece
from .steps import Steps
from .store import Store


class MemoryIds:
    """Which memories a file has had. Only `forget` and `supersedes` ask, so a plain `remember` never reads the file."""

    def __init__(self, store: Store, piece: PieceType) -> None:
        file = RecordFile(piece.spec["file"], piece, format=MEMORY_FORMAT, on_corrupt=lambda _error: None)
        self._follower = RecordFollower(store, file)
        self._states: dict[str, Literal["live", "ended"]] = {}
        self._reading = threading.Lock()

    def state_of(self, memory_id: str) -> Literal["live", "ended"] | None:
        with self._reading:
            reset, records = self._follower.next()
            if reset:
                self._states.clear()
            for record in records:
                if "id" in record:
                    self._states.setdefault(record["id"], "live")
                if "forgets" in record:
                    self._states[record["forgets"]] = "ended"
                for ended in record.get("supersedes", ()):
                    self._states[ended] = "ended"
            return self._states.get(memory_id)


class MemoryCore:
    """One collection as one invocation sees it. An option that is None counts as left out."""

    def __init__(self, name: str, address: Address, ids: MemoryIds, children: McpChildren) -> None:
        self.name = name
        self.address = address
        self._ids = ids
        self._children = children

    def remember(self, text: str, **options: Any) -> str:
        self.address.require_right("write")
        subject, given = f"a memory of {self.name}", _given(options)
        require_input(subject, {"text": text, **given})
        supersedes = given.get("supersedes", ())
        replaced = [supersedes] if isinstance(supersedes, str) else list(dict.fromkeys(supersedes))
        if not all(map(self._ids.state_of, replaced)):
            problem = Problem(("supersedes",), "has an id that no memory of this collection has had")
            raise StateValidationError(subject, [problem])
        memory_id = str(uuid.uuid4())
        ending = {"supersedes": replaced} if replaced else {}
        record = {
            "id": memory_id,
            "text": text,
            **self._signature(),
            "tags": list(dict.fromkeys(given.get("tags", ()))),
            "importance": given.get("importance", DEFAULT_IMPORTANCE),
            **ending,
        }
        self._append(record, "memory_remembered", {"id": memory_id, **ending})
        return memory_id

    def forget(self, memory_id: str) -> bool:
        self.address.require_right("write")
        require_input(f"a memory of {self.name}", {"id": memory_id})
        if self._ids.state_of(memory_id) != "live":
            return False
        self._append({"forgets": memory_id, **self._signature()}, "memory_forgotten", {"id": memory_id})
        return True

    def recall(self, query: str, **options: Any) -> Steps[Recall]:
        self.address.require_right("read")
        given = _given(options)
        require_input(f"a recall from {self.name}", {"query": query, **given})
        given |= {key: iso_time(given[key]) for key in ("after", "before") if key in given}
        if "max_tokens" in given:
            given["maxTokens"] = given.pop("max_tokens")
        invocation = self.address.invocation
        args = {"collection": self.name, "query": query, **given}
        answer = yield from self._children.call(invocation.author.agent, "memory_recall", args, self.address.run)
        recall = recall_of(answer)
        invocation.require_open()
        # The log is open to agents that may not read the collection, so it gets ids, and neither texts nor the query.
        ids = [memory.id for memory in recall]
        invocation.log("memory_recalled", {"collection": self.name, "ids": ids, "mode": recall.mode})
        return recall

    def _signature(self) -> dict[str, str]:
        return {"agent": self.address.invocation.author.agent, "run": self.address.run, "time": timestamp()}

    def _append(self, record: Mapping[str, object], event: str, payload: Mapping[str, object]) -> None:
        RecordPiece(self.address).append({"format": MEMORY_FORMAT, **record})
        self.address.invocation.log_change(self.address.piece.spec["file"], event, {"collection": self.name, **payload})


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}
