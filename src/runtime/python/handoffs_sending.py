import uuid
from collections.abc import Mapping
from functools import cache
from typing import Any

from .errors import OwnershipError, UsageError
from .event import timestamp
from .handoffs_chain import chain_of
from .handoffs_errors import HandoffRefusedError
from .handoffs_fitting import Asks, Fitting
from .handoffs_memories import memories_for
from .handoffs_post import Post, id_of
from .handoffs_results import Packet, Plain, fields_of
from .handoffs_state import StateForReceiver
from .json_value import ABSENT, json_bytes, shown
from .knowledge_results import slot_text
from .limits import MAX_JSON_BYTES, MAX_LINE_BYTES
from .plain_json import plain_copy
from .schema_validator import SchemaCompiler, Validator, valid_copy
from .steps import Steps, stop_if_cancelled

_MAX_NAMED_CONFLICTS = 3


@cache
def _request_validator() -> Validator:
    texts = {"type": "array", "items": {"type": "string", "minLength": 1}, "maxItems": 1000}
    properties = {
        "to": {"type": "string"},
        "directive": {"type": "string", "minLength": 1},
        "summary": {"type": ["string", "object"], "properties": {"text": {"type": "string"}, "blockers": texts}},
        "blockers": texts,
        "paths": texts,
        "include": texts,
        "task": {"type": "string", "minLength": 1, "maxLength": 200},
        "token_budget": {"type": "integer", "minimum": 1},
        "recall": {"type": "boolean"},
    }
    closed = {"required": ["to", "directive"], "additionalProperties": False}
    return SchemaCompiler({}).validator({"type": "object", "properties": properties, **closed})


class Sending:
    """One handoff, in stages, because the caller's counter and summariser belong on its own thread or event loop."""

    def __init__(self, post: Post, received: Mapping[str | None, Plain], request: Mapping[str, Any]) -> None:
        post.context.invocation.require_open()
        given = dict(request)
        self._follows = given.pop("follows", ABSENT)
        self._functions = given.pop("count_tokens", None), given.pop("summarize", None)
        plain = {key: part for key, part in given.items() if part is not None}
        self._request = valid_copy("a handoff", plain, _request_validator(), MAX_JSON_BYTES)
        if any(each is not None and not callable(each) for each in self._functions):
            raise UsageError("count_tokens and summarize must be functions.")
        self._post = post
        self._received = dict(received)
        self._visible = StateForReceiver(post.context, self._request["to"], post.settings["private"])
        self._memories: list[Plain] = []
        self._notes: list[str] = []

    def gather(self) -> Steps[None]:
        post, request, to = self._post, self._request, self._request["to"]
        if to not in post.receivers:
            raise HandoffRefusedError(
                "route",
                f"{post.agent} may not hand off to {shown(to)}. "
                f"The spec's handoffs.routes allow: {', '.join(post.receivers) or 'nobody'}.",
            )
        followed = self._followed()
        self._chain = chain_of(post.agent, to, followed, post.settings["maxRounds"])
        self._require_no_conflict()
        self._visible.require_no_hidden_file(request.get("paths", []), post.fleet.root)
        self._whole = {
            "from": post.agent,
            "to": to,
            "task": request.get("task", followed and followed["task"]),
            "directive": request["directive"],
            **_summary_parts(request),
            "state": (yield from self._visible.references(request.get("include", []))),
            "paths": request.get("paths", []),
            "memories": [],
        }
        budget = request.get("token_budget", post.settings["tokenBudget"])
        self._fitting = Fitting(self._whole, budget, *self._functions)

    def fit(self) -> Asks[None]:
        return self._fitting.fit()

    def recall(self) -> Steps[None]:
        post, room = self._post, self._fitting.room
        if self._request.get("recall", True) and room > 0:
            recalling = memories_for(post.fleet, post.context, self._whole, room, self._visible.may_quote)
            self._memories, self._notes = yield from recalling

    def fill(self) -> Asks[None]:
        return self._fitting.fill(self._memories)

    def send(self) -> Packet:
        post, fitting = self._post, self._fitting
        # A summariser or a recall takes long enough for a conflict to open.
        if any(self._functions) or self._memories:
            self._require_no_conflict()
        contents, text = fitting.fitted()
        head = {"id": str(uuid.uuid4()), "run": post.context.run, "time": timestamp()}
        size = {"tokens": fitting.tokens, "tokenBudget": fitting.budget}
        whole = {**head, **contents, "notes": self._notes, "chain": self._chain, **size, "text": text}
        packet = plain_copy("a handoff", whole, MAX_LINE_BYTES)
        stop_if_cancelled()
        post.append(packet["to"], "send", packet["id"], packet=packet)
        post.log("handoff", packet, attach=True, follows=self._chain["follows"], tokens=packet["tokens"])
        return Packet(**fields_of(packet))

    def _followed(self) -> Plain | None:
        if self._follows is None:
            return None
        if self._follows is ABSENT:
            task = self._request.get("task")
            return next(reversed(self._received.values()), None) if task is None else self._received.get(task)
        post, key = self._post, id_of(self._follows)
        if packet := post.packet_in(post.agent, key, is_whole=False) or post.packet_in(post.agent, key, is_whole=True):
            return packet
        raise OwnershipError(f"{post.agent} cannot follow handoff {key}, which was not sent to it.")

    def _require_no_conflict(self) -> None:
        knowledge = self._post.context.peer("knowledge")
        own = knowledge.own_conflicts() if knowledge else []
        if not own:
            return
        named = [slot_text(each.subject, each.predicate) for each in own[:_MAX_NAMED_CONFLICTS]]
        more = f", and {len(own) - len(named)} more" if len(own) > len(named) else ""
        raise HandoffRefusedError(
            "conflict",
            f"{self._post.agent} cannot hand off while facts that it asserted are in open conflict: "
            f"{', '.join(named)}{more}. Retract them, or wait until they are settled.",
        )


def _summary_parts(request: Plain) -> Plain:
    """A summary as a packet holds it: one text, and its blockers apart, since the budget takes those first."""
    summary = request.get("summary", "")
    others = {"text": summary} if isinstance(summary, str) else dict(summary)
    text, own = others.pop("text", ""), others.pop("blockers", [])
    lines = [f"{name}: {part if isinstance(part, str) else json_bytes(part).decode()}" for name, part in others.items()]
    return {"summary": "\n".join([text, *lines] if text else lines), "blockers": [*own, *request.get("blockers", [])]}
