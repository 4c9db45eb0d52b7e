import os
import sys
import time
import traceback
import uuid
from asyncio import CancelledError
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal, TypeAlias

from .errors import FleetError, StateValidationError, UsageError, unrecorded
from .event import Author, event_line, timestamp
from .limits import MAX_LINE_BYTES
from .lock_token import HOST
from .open_invocations import open_invocations
from .plain_json import too_large
from .steps import Steps, finish_regardless, stop_if_cancelled
from .store import Store

_MAX_ERROR_LENGTH = 8192

# Runs while the invocation can still make calls. One that is cancelled, or whose process ends, runs none.
BeforeEnd: TypeAlias = Callable[[Literal["completed", "failed"]], Steps[None]]


class LiveInvocation:
    """The life of one invocation in the log: its start, its heartbeat, its events, and one end."""

    def __init__(self, store: Store, author: Author, lease_ms: float, *, must_end: bool) -> None:
        """With `must_end`, even a clean exit of the process cuts the work short."""
        self.store = store
        self.id = str(uuid.uuid4())
        self.author = author._replace(invocation=self.id)
        self.beat_seconds = lease_ms / 2000
        # How it ended, once it has.
        self.ending: str | None = None
        self._must_end = must_end
        self._is_cancelled = False
        self._began = self._last_beat = time.monotonic()
        self._uncaught_before = _last_uncaught()
        self._hooks: list[BeforeEnd] = []
        self._pid = os.getpid()
        self._logged_reads: dict[object, object] = {}

        process = {"pid": self._pid, "host": HOST}
        record = {"agent": author.agent, "run": author.run, **process, "started": timestamp(), "leaseMs": lease_ms}
        self._presence = store.announce(self.id, record)
        try:
            self.log("started", process)
        except BaseException:
            self._presence.withdraw()
            raise
        open_invocations.add(self)

    def require_open(self) -> None:
        if self.ending:
            raise UsageError(f"This invocation of {self.author.agent} has {self.ending}. Start another.")

    def require_not_cancelled(self) -> None:
        """Comes last before a commit, so that a write that was waiting for its lock is cancelled too."""
        stop_if_cancelled()
        if self._is_cancelled:
            self.require_open()

    def log(self, event_type: str, payload: object, extras: Mapping[str, Any] | None = None) -> None:
        line = event_line(self.author, event_type, payload, extras)
        if len(line) > MAX_LINE_BYTES:
            raise StateValidationError(f"event {event_type}", [too_large(MAX_LINE_BYTES)])
        self.store.log(line)

    def log_change(self, file: str, event_type: str, payload: object) -> None:
        """Logs a change that is in `file` already, so that a failure says not to repeat it."""
        try:
            self.log(event_type, payload)
        except (OSError, FleetError) as cause:
            raise unrecorded(file, cause) from cause

    def log_read(self, read: dict[str, Any]) -> None:
        """Logs each revision once. `setdefault` picks one of several threads, with no lock that a fork could strand."""
        key = (read["piece"], read["file"], read["rev"], read.get("in_run"))
        claim = object()
        if self._logged_reads.setdefault(key, claim) is claim:
            try:
                self.log("state_read", read)
            except BaseException:
                del self._logged_reads[key]
                raise

    def before_end(self, hook: BeforeEnd) -> None:
        self._hooks.append(hook)

    def complete(self) -> None:
        """If a hook raises, the invocation fails with that error."""
        try:
            for hook in self._due_hooks():
                finish_regardless(hook("completed"))
        except BaseException as error:
            self.leave(error)
            raise
        self._end("completed", {})

    def fail(self, error: object) -> None:
        payload = self._describe(error)
        if isinstance(error, KeyboardInterrupt | CancelledError):
            self._is_cancelled = payload["cancelled"] = True
        try:
            for hook in self._due_hooks():
                # The agent's own error says more.
                with suppress(Exception):
                    finish_regardless(hook("failed"))
        finally:
            self._end("failed", payload)

    def leave(self, error: BaseException | None) -> None:
        """Ends the invocation as a `with` block does."""
        if error is None:
            self.complete()
            return
        # If the log cannot be written, the agent's own error still says more.
        with suppress(OSError, FleetError):
            self.fail(error)

    def beat(self) -> None:
        if time.monotonic() - self._last_beat >= self.beat_seconds / 2:
            self._last_beat = time.monotonic()
            # A missed heartbeat only misleads whoever is watching, which is no reason to stop the agent.
            with suppress(OSError):
                self._presence.beat()

    def end_at_exit(self) -> None:
        self._hooks.clear()
        if (uncaught := _last_uncaught()) is not self._uncaught_before:
            self.fail(uncaught)
        elif self._must_end:
            self.fail(FleetError(f"The process exited before {self.author.agent} had finished."))
        elif open_invocations.remove(self):
            self._presence.withdraw()

    def _due_hooks(self) -> Iterator[BeforeEnd]:
        """A forked child's copy of the invocation holds nothing that is the child's to give back."""
        while self._hooks and not (self.ending or self._is_cancelled) and os.getpid() == self._pid:
            yield self._hooks.pop()

    def _end(self, event_type: str, payload: dict[str, Any]) -> None:
        self.ending = self.ending or event_type
        if open_invocations.remove(self):
            try:
                self.log(event_type, {**payload, "duration_ms": round((time.monotonic() - self._began) * 1000)})
            finally:
                self._presence.withdraw()

    def _describe(self, error: object) -> dict[str, Any]:
        kind = type(error).__name__
        if isinstance(error, SystemExit) and isinstance(error.code, int | None):
            message = f"The process exited with code {error.code or 0} before {self.author.agent} had finished."
        else:
            message = _text_of(error) or kind
        payload = {"error": message[:_MAX_ERROR_LENGTH], "error_type": kind}
        if isinstance(error, BaseException) and error.__traceback__:
            # A traceback ends with what matters most.
            payload["stack"] = "".join(traceback.format_exception(error))[-_MAX_ERROR_LENGTH:]
        return payload


def _text_of(error: object) -> str:
    try:
        return str(error)
    except Exception:  # noqa: BLE001 - an error's `__str__` may raise anything
        return ""


def _last_uncaught() -> object:
    return getattr(sys, "last_value", None)
