import time

from .errors import OwnershipError, UsageError
from .handoffs_errors import HandoffLostError
from .handoffs_inbox import Inbox
from .handoffs_post import Post, id_of
from .handoffs_results import Plain, ReceivedPacket, fields_of
from .note import kept_note
from .steps import Steps, stop_if_cancelled

_EVENTS = {"complete": "handoff_completed", "release": "handoff_released", "abandon": "handoff_abandoned"}
# In seconds. The pause grows while nothing comes.
_SHORTEST_POLL = 0.005
_LONGEST_POLL = 0.05


class Receiver:
    """One invocation's side of its agent's inbox. It takes no lock: it appends, and reads whose line came first."""

    def __init__(self, post: Post) -> None:
        # The last packet that it received for each task, in the order in which they came.
        self.received: dict[str | None, Plain] = {}
        self._post = post
        self._invocation = post.context.invocation
        self._deliveries: dict[str, int] = {}

    def receive(self, timeout_ms: float) -> Steps[ReceivedPacket | None]:
        agent = self._post.agent
        self._invocation.require_open()
        if not any(agent in route["to"] for route in self._post.settings["routes"]):
            raise OwnershipError(f"{agent} may not receive a handoff: none of the spec's handoffs.routes leads to it.")
        if not isinstance(timeout_ms, int | float) or not timeout_ms >= 0:
            raise UsageError(f"timeout_ms must be 0 or more, but is {timeout_ms}.")
        deadline, pause = time.monotonic() + timeout_ms / 1000, _SHORTEST_POLL
        while True:
            with self._post.inbox_of(agent, is_whole=False) as inbox:
                packet = self._take(inbox)
            if packet or (left := deadline - time.monotonic()) <= 0:
                return packet
            yield min(pause, left)
            pause = min(pause * 1.5, _LONGEST_POLL)
            self._invocation.require_open()

    def end(self, op: str, handoff: object, reason: str | None = None) -> None:
        self._invocation.require_open()
        key = id_of(handoff)
        if not self._end_own(op, key, kept_note(reason)):
            raise HandoffLostError(
                f"This invocation of {self._post.agent} does not hold handoff {key}. "
                "It never took it, has ended it, or was taken for dead, so another may have it."
            )

    def _take(self, inbox: Inbox) -> ReceivedPacket | None:
        post, me = self._post, self._invocation.author.invocation
        for holder, held in list(inbox.held.items()):
            if holder != me and not post.fleet.store.is_alive(holder):
                for key, delivery in [(posted.id, posted.deliveries) for posted in held.values()]:
                    self._end_delivery("release", key, delivery, "Its receiver stopped.")
        while (posted := inbox.first_waiting()) and (packet := posted.packet):
            stop_if_cancelled()
            delivery = posted.deliveries + 1
            post.append(post.agent, "take", posted.id, delivery=delivery, resume=inbox.resume)
            inbox.catch_up()
            if posted.id in inbox.all and inbox.all[posted.id].holder == me:
                post.log("handoff_received", packet, attach=True, delivery=delivery)
                self._hold(packet, delivery)
                return ReceivedPacket(**fields_of(packet), delivery=delivery)
        return None

    def _hold(self, packet: Plain, delivery: int) -> None:
        if not self.received:
            self._post.context.before_end(self._end_all)
        self._deliveries[packet["id"]] = delivery
        self.received.pop(packet["task"], None)
        self.received[packet["task"]] = packet

    def _end_all(self, ending: str) -> Steps[None]:
        yield from ()
        op, reason = ("complete", None) if ending == "completed" else ("release", "Its receiver failed.")
        for key in list(self._deliveries):
            self._end_own(op, key, reason)

    def _end_own(self, op: str, key: str, reason: str | None) -> bool:
        delivery = self._deliveries.get(key)
        has_ended = delivery is not None and self._end_delivery(op, key, delivery, reason)
        self._deliveries.pop(key, None)
        return has_ended

    def _end_delivery(self, wanted: str, key: str, delivery: int, reason: str | None) -> bool:
        """False if somebody else ended that delivery first."""
        post = self._post
        with post.inbox_of(post.agent, is_whole=False) as inbox:
            posted = inbox.all.get(key)
            if not posted or (posted.status, posted.deliveries) != ("taken", delivery) or not (packet := posted.packet):
                return False
            op = "abandon" if wanted == "release" and delivery >= post.settings["maxDeliveries"] else wanted
            post.append(post.agent, op, key, delivery=delivery, reason=reason, resume=inbox.resume)
            inbox.catch_up()
            enders = inbox.all[key].ended_by if key in inbox.all else []
            if enders[delivery - 1 : delivery] != [self._invocation.author.invocation]:
                return False
        post.log(_EVENTS[op], packet, delivery=delivery)
        return True
