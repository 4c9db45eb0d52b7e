from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from .errors import OwnershipError, UsageError
from .folded import Folded
from .handoffs_inbox import inbox_name
from .handoffs_post import Post, id_of
from .handoffs_receiver import Receiver
from .handoffs_results import HANDOFFS_PIECE, Handoff, HandoffStatus, Packet, envelope_of, fields_of
from .handoffs_sending import Sending
from .limits import MAX_LINE_BYTES
from .schema_validator import SchemaCompiler, Validator, valid_copy


@cache
def _filter_validator() -> Validator:
    properties = {"id": {"type": "string"}, "status": {"enum": list(get_args(HandoffStatus))}}
    return SchemaCompiler({}).validator({"type": "object", "properties": properties})


class HandoffsCore:
    """What the blocking and the asyncio calls on handoffs share."""

    def __init__(self, post: Post) -> None:
        self.receiver = Receiver(post)
        self._post = post
        self._receivers = list(dict.fromkeys([post.agent, *post.receivers]))

    def sending(self, request: object, parts: Mapping[str, Any]) -> Sending:
        if request is not None and not isinstance(request, Mapping):
            raise UsageError("A handoff takes keywords: handoff(to=..., directive=...).")
        return Sending(self._post, self.receiver.received, {**(request or {}), **parts})

    def listing(self, key: str | None, status: str | None) -> Folded:
        post = self._post
        post.context.invocation.require_open()
        given = {name: part for name, part in (("id", key), ("status", status)) if part is not None}
        valid_copy("a filter of handoffs", given, _filter_validator(), MAX_LINE_BYTES)

        def now() -> list[Handoff]:
            found = (each for receiver in self._receivers for each in self._own_in(receiver))
            wanted = (each for each in found if key in (None, each.id) and status in (None, each.status))
            return sorted(wanted, key=lambda handoff: handoff.time)

        address = post.context.address(HANDOFFS_PIECE, inbox_name(post.agent))
        return Folded(address, f"the handoffs of {post.agent}", list(map(post.path_of, self._receivers)), now)

    def read(self, handoff: object) -> Packet:
        post = self._post
        post.context.invocation.require_open()
        key = id_of(handoff)
        for receiver in self._receivers:
            packet = post.packet_in(receiver, key, is_whole=True)
            if packet and post.agent in (packet["from"], packet["to"]):
                return Packet(**fields_of(packet))
        raise OwnershipError(
            f"{post.agent} has neither sent nor been sent handoff {key}. Only its two ends may read it."
        )

    def _own_in(self, receiver: str) -> list[Handoff]:
        with self._post.inbox_of(receiver, is_whole=True) as inbox:
            return [
                Handoff(
                    **envelope_of(each.packet),
                    status=each.status,
                    deliveries=each.deliveries,
                    holder=each.holder,
                    reason=each.reason,
                )
                for each in inbox.all.values()
                if each.packet and self._post.agent in (each.packet["from"], each.packet["to"])
            ]
