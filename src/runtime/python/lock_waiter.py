import os
import random
import shlex
import stat
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import TypeVar

from .errors import FleetError, LockTimeoutError
from .file_calls import GONE, NOT_EMPTY_CODES, NOT_PERMITTED_CODES, names_in, status_of, succeeds
from .foreign_lock import flock_if_free
from .held_lock import HeldLock, LockSite
from .lock_token import LockToken, is_dead_process, parse_token
from .steps import Steps

T = TypeVar("T")

# In seconds, like every time in this module.
_OWN_EMPTY_LOCK = 0.1
# proper-lockfile's holders touch their lock more often than this.
_FOREIGN_LOCK = 10
# How long even an old foreign lock is watched, in case it only looks old because the clock jumped.
_FOREIGN_GRACE = 1
# Most holders are done by this age, so asking the system about their process would be wasted.
_YOUNG_TOKEN = 0.01

# The shared generator may be seeded alike in every agent, and drawing from it would change their results.
_jitter = random.SystemRandom()


class LockWaiter:
    """One writer's wait for one lock, across all its restarts, up to the deadline."""

    def __init__(self, site: LockSite, agent: str, began: float) -> None:
        self._site = site
        self._agent = agent
        self._deadline = began + site.settings["deadlineMs"] / 1000
        self._delay = site.settings["backoffMs"]["initial"] / 1000
        # When each token or empty lock was first seen, on a clock that never jumps.
        self._first_seen: dict[object, float] = {}

    def when_held(self, use: Callable[[HeldLock], T]) -> Steps[T]:
        """Calls `use`, which must release the lock, in the same step as it gets it."""
        site = self._site
        uses_flock = site.settings.get("foreign") == "flock"
        while True:
            obstacle: str | None
            with flock_if_free(f"{site.file}.lock") if uses_flock else nullcontext(True) as is_free:
                if is_free:
                    lock = HeldLock(site, self._agent)
                    try:
                        if lock.try_acquire():
                            return use(lock)
                    except BaseException:
                        # Settling is right whatever the token holds. If it fails, a successor will do it.
                        with suppress(OSError, FleetError):
                            lock.settle()
                        raise
                    obstacle = self._clear_or_describe()
                else:
                    obstacle = self._describe_flock()
            if obstacle is not None:
                yield self.back_off(obstacle)

    def back_off(self, obstacle: str) -> float:
        """How long to wait before the next try. Fails with `obstacle` if there is no time left for one."""
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise LockTimeoutError(f"{self._site.shown} {obstacle}")
        pause = min(left, _jitter.uniform(self._delay / 2, self._delay))
        self._delay = min(self._delay * 2, self._site.settings["backoffMs"]["max"] / 1000)
        return pause

    def apart(self, work: Callable[[], None]) -> None:
        """Runs work that is not waiting for the lock, and so does not count towards the deadline."""
        began = time.monotonic()
        work()
        self._deadline += time.monotonic() - began

    def _tokens(self) -> dict[str, LockToken]:
        try:
            return {name: token for name in names_in(self._site.lock) if (token := parse_token(name))}
        except PermissionError:
            return {}

    def _describe_flock(self) -> str:
        holder = next(map(_holder, self._tokens().values()), "is locked by a process that does not use the accessors.")
        return f"{holder} It holds flock on {self._site.shown}.lock, which ends only when it lets go or exits."

    def _clear_or_describe(self) -> str | None:
        """Removes what is stale in the lock. If something is still in the way, says what."""
        obstacles = [self._clear_token(name, token) for name, token in self._tokens().items()]
        return next(filter(None, obstacles), None) if obstacles else self._clear_tokenless()

    def _clear_token(self, name: str, token: LockToken) -> str | None:
        # A lease that begins far in the future is from before a clock jump.
        age = abs(time.time() - token.since / 1000)
        is_expired = max(age, self._watched(name)) > self._site.settings["leaseMs"] / 1000
        if not is_expired and not (age > _YOUNG_TOKEN and token.is_local and is_dead_process(token.pid)):
            return f"{_holder(token)} If that process is stuck, {self._break_advice()}"
        try:
            HeldLock(self._site, self._agent).take_over(name)
        except OSError:
            lock = status_of(self._site.lock, follow_symlinks=False)
            if lock and (advice := _another_user(lock)):
                return f"{_holder(token)} {advice}"
            raise
        return None

    def _clear_tokenless(self) -> str | None:
        path = self._site.lock
        lock = status_of(path, follow_symlinks=False)
        if lock is None:
            return None
        age = _seconds(time.time() - lock.st_mtime)
        if not stat.S_ISDIR(lock.st_mode):
            return (
                f"is locked by the plain file {path} for {age}. If its writer is gone, {self._break_advice()}\n"
                "If it is Python's filelock, which leaves its file behind, "
                'set locks.foreign to "flock" in the spec.'
            )
        try:
            if self._is_abandoned(lock) and succeeds(NOT_EMPTY_CODES + NOT_PERMITTED_CODES, os.rmdir, path):
                return None
        except GONE:
            return None
        advice = _another_user(lock) or f"If it is stuck, {self._break_advice()}"
        return f"is locked for {age} by a writer that left no name in {path}. {advice}"

    def _is_abandoned(self, lock: os.stat_result) -> bool:
        unchanged = self._watched((lock.st_ino, lock.st_mtime_ns))
        if lock.st_mode & stat.S_ISVTX:
            return unchanged >= _OWN_EMPTY_LOCK
        return unchanged >= (_FOREIGN_GRACE if time.time() - lock.st_mtime >= _FOREIGN_LOCK else _FOREIGN_LOCK)

    def _watched(self, what: object) -> float:
        now = time.monotonic()
        return now - self._first_seen.setdefault(what, now)

    def _break_advice(self) -> str:
        return f"run: fleetstate locks --break {shlex.quote(self._site.shown)}"


def _holder(token: LockToken) -> str:
    host = "" if token.is_local else f" on {token.host}"
    return f"is locked by {token.agent} (pid {token.pid}{host}) for {_seconds(time.time() - token.since / 1000)}."


def _another_user(lock: os.stat_result) -> str | None:
    if sys.platform == "win32" or lock.st_uid == os.geteuid():
        return None
    return (
        f"The lock belongs to another user (uid {lock.st_uid}), so it cannot be taken over. "
        "Run all writers as one user."
    )


def _seconds(duration: float) -> str:
    return f"{max(0, duration):.1f}".removesuffix(".0") + " s"
