import errno
import os
import shutil
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from .file_calls import (
    GONE,
    GONE_CODES,
    NOT_EMPTY_CODES,
    names_in,
    read_whole,
    remove_if_there,
    rename,
    status_of,
    succeeds,
    sync_folders,
    with_parent,
    write_new,
)
from .head import event_line_of, parse_head
from .limits import MAX_FILE_BYTES
from .lock_token import new_token_name, parse_token
from .manifest import LockSettings

# The name of a staged head.
Transaction: TypeAlias = Literal["tx", "tx-delete"]
Effect: TypeAlias = Literal["replace", "keep", "delete"]


class LockSite(NamedTuple):
    """One state file's real paths, and what publishing a commit to it needs."""

    # The file's path as messages show it.
    shown: str
    file: str
    head: str
    lock: str
    settings: LockSettings
    log: Callable[[bytes], None]


class HeldLock:
    """A token of this process inside a lock.

    Whatever can change the file or its head goes through the token's path, so once a successor has renamed the token,
    each of these steps fails with ENOENT. The token is named before it is placed, so that it can be released wherever
    a KeyboardInterrupt strikes.
    """

    def __init__(self, site: LockSite, agent: str) -> None:
        self._site = site
        self._agent = agent
        self._name_token()

    def try_acquire(self) -> bool:
        """False if somebody else has the lock."""
        lock = self._site.lock
        try:
            # The sticky bit tells an empty lock of ours from a foreign writer's.
            with_parent(lock, lambda: os.mkdir(lock, stat.S_ISVTX | 0o777))
        except FileExistsError:
            return False
        try:
            os.mkdir(self._token)
        except GONE:
            return False
        except BaseException:
            self._remove_lock()
            raise
        names = names_in(lock)
        if names == [self._name] or list(filter(parse_token, names)) == [self._name]:
            return True
        self.release()
        return False

    def take_over(self, token: str) -> None:
        """Fences a token's holder, and finishes or voids its commit, unless the token is no longer there."""
        if succeeds(GONE_CODES, rename, self._site.lock + os.sep + token, self._token):
            self.settle()

    def renew_if_due(self) -> None:
        """Starts a new lease if half of this one is used, so that a large commit is not taken for a stuck one."""
        if (time.monotonic() - self._since) * 1000 >= self._site.settings["leaseMs"] / 2:
            old = self._token
            self._name_token()
            succeeds(GONE_CODES, rename, old, self._token)

    def stage_content(self, content: bytes, mode: int | None, prepared: str | None = None) -> None:
        staged = self._inside("state")
        if prepared is None or not succeeds((errno.EXDEV, *GONE_CODES), rename, prepared, staged):
            write_new(staged, content, sync=self._site.settings["sync"], mode=mode)
        elif mode is not None:
            os.chmod(staged, mode)

    def stage_deletion(self) -> None:
        os.mkdir(self._inside("trash"))

    def stage_head(self, transaction: Transaction, saved_head: bytes) -> None:
        sync = self._site.settings["sync"]
        write_new(self._inside(transaction), saved_head, sync=sync)
        if sync:
            sync_folders(self._token, self._site.lock, os.path.dirname(self._site.lock))

    def commit(self, effect: Effect) -> None:
        """The one system call at which the change happens."""
        if effect == "replace":
            rename(self._inside("state"), self._site.file)
        elif effect == "keep":
            os.unlink(self._inside("state"))
        else:
            rename(self._site.file, self._inside(f"trash{os.sep}state"))

    def publish(self, transaction: Transaction, event_line: bytes) -> bool:
        """False if the token was taken away, in which case the successor publishes."""
        if self._site.settings["sync"]:
            succeeds(GONE_CODES, sync_folders, os.path.dirname(self._site.file), self._token)
        self._site.log(event_line)
        return succeeds(GONE_CODES, rename, self._inside(transaction), self._site.head)

    def settle(self) -> None:
        """Decides for good whether what is staged in the token was committed, publishes it if so, and releases."""
        # These are the fences: until now, a rename that had already resolved its paths could still succeed.
        succeeds(GONE_CODES, rename, self._inside("state"), self._inside("void"))
        succeeds(GONE_CODES + NOT_EMPTY_CODES, os.rmdir, self._inside("trash"))

        if not self._has("void"):
            self._publish_staged("tx")
        if self._has("trash"):
            self._publish_staged("tx-delete")
        self.release()

    def release(self) -> None:
        try:
            while not succeeds(NOT_EMPTY_CODES, os.rmdir, self._token):
                self._empty_token()
        except GONE:
            # The lock is somebody else's by now.
            return
        self._remove_lock()

    def _empty_token(self) -> None:
        """A staged head goes first: without the rest beside it, it would pass for a committed one."""
        for name in sorted(names_in(self._token), key=lambda name: not name.startswith("tx")):
            path = self._inside(name)
            if os.path.isdir(path) and not os.path.islink(path):
                with suppress(*GONE):
                    shutil.rmtree(path)
            else:
                remove_if_there(path)

    def _remove_lock(self) -> None:
        succeeds((*GONE_CODES, *NOT_EMPTY_CODES, errno.EPERM), os.rmdir, self._site.lock)

    def _publish_staged(self, transaction: Transaction) -> None:
        path = self._inside(transaction)
        staged = read_whole(path, path, MAX_FILE_BYTES)
        if staged and parse_head(staged.content, path):
            self.publish(transaction, event_line_of(staged.content))

    def _has(self, name: str) -> bool:
        return status_of(self._inside(name), follow_symlinks=False) is not None

    def _name_token(self) -> None:
        self._name = new_token_name(self._agent)
        self._token = self._site.lock + os.sep + self._name
        self._since = time.monotonic()

    def _inside(self, name: str) -> str:
        return self._token + os.sep + name
