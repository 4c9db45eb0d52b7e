"""This process's running invocations: one thread keeps all their heartbeats, and one hook sees them out at exit."""

import atexit
import os
import sys
import threading
from contextlib import suppress
from typing import Protocol

from .errors import FleetError


class OpenInvocation(Protocol):
    beat_seconds: float

    def beat(self) -> None: ...
    def end_at_exit(self) -> None: ...


class _OpenInvocations:
    def __init__(self) -> None:
        self.forget_all()

    def forget_all(self) -> None:
        """A forked child has no heartbeat thread, and must not end its parent's invocations."""
        self._invocations: set[OpenInvocation] = set()
        self._changed = threading.Condition()
        self._is_beating = False

    def add(self, invocation: OpenInvocation) -> None:
        with self._changed:
            self._invocations.add(invocation)
            self._changed.notify()
            if not self._is_beating:
                threading.Thread(target=self._keep_beating, name="fleetstate-heartbeat", daemon=True).start()
                self._is_beating = True

    def remove(self, invocation: OpenInvocation) -> bool:
        """True for the one caller that is to log the invocation's end."""
        with self._changed:
            was_open = invocation in self._invocations
            self._invocations.discard(invocation)
            if not self._invocations:
                self._changed.notify()
            return was_open

    def end_all(self) -> None:
        for invocation in self._invocations.copy():
            # The exit code and the other invocations matter more than one event that could not be logged.
            with suppress(OSError, FleetError):
                invocation.end_at_exit()

    def _keep_beating(self) -> None:
        while True:
            with self._changed:
                if not self._invocations:
                    self._is_beating = False
                    return
                self._changed.wait(min(invocation.beat_seconds for invocation in self._invocations) / 2)
                invocations = self._invocations.copy()
            for invocation in invocations:
                invocation.beat()


open_invocations = _OpenInvocations()
atexit.register(open_invocations.end_all)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=open_invocations.forget_all)
