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
    worked,
    write_new,
)
from .head import event_line_of, parse_head
from .limits import MAX_FILE_BYTES
from .lock_token import new_token_name, parse_token
from .manifest import LockSettings

# The name of a staged head.
Transaction: TypeAlias = Literal["tx", "tx-delete"]
Effect: TypeAlias = Literal["replace", "keep", "delete"]

# The sticky bit tells an empty lock of ours from a foreign writer's.
_OWN_FOLDER_MODE = stat.S_ISVTX | 0o777
# Ends the name of a token that is known to hold no commit.
_VOID_MARK = "~void"


class LockSite(NamedTuple):
    """One state file's real paths, and what publishing a commit to it needs."""

    # The file's path as messages show it.
    shown: str
    file: str
    head: str
    lock: str
    # Where an emptied token waits to be used again, since renaming a folder is far cheaper than removing one.
    spare: str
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
        self._is_void = False
        # Whether the token is empty, and no call of an earlier holder can still land in it.
        self._is_reusable = False
        # Only where the file system keeps the sticky bit does a lock without it show that it is foreign.
        self._keeps_sticky = False
        self._name_token()

    def try_acquire(self) -> bool:
        """False if somebody else has the lock."""
        lock = self._site.lock
        try:
            with_parent(lock, lambda: os.mkdir(lock, _OWN_FOLDER_MODE))
        except FileExistsError:
            return False
        try:
            self._make_token()
        except GONE:
            return False
        except BaseException:
            with suppress(OSError):
                self._remove_lock()
            raise
        if not self._is_in_foreign_lock() and self._is_alone():
            return True
        self.release()
        return False

    def take_over(self, token: str) -> None:
        """Fences a token's holder, and finishes or voids its commit, unless the token is no longer there."""
        self._token = self._site.lock + os.sep + token
        self._is_void = token.endswith(_VOID_MARK)
        if self._renew():
            self._keeps_sticky = _is_sticky(self._token) is True
            self.settle()

    def renew_if_due(self) -> None:
        """Starts a new lease if half of this one is used, so that a large commit is not taken for a stuck one."""
        if (time.monotonic() - self._since) * 1000 >= self._site.settings["leaseMs"] / 2:
            self._renew()

    def stage_content(self, content: bytes, mode: int | None, prepared: str | None = None) -> None:
        self._is_reusable = False
        staged = self._inside("state")
        if prepared is None or not succeeds((errno.EXDEV, *GONE_CODES), rename, prepared, staged):
            write_new(staged, content, sync=self._site.settings["sync"], mode=mode)
        elif mode is not None:
            os.chmod(staged, mode)

    def stage_deletion(self) -> None:
        self._is_reusable = False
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
        """Publishes this holder's own commit. False if the token was taken away: then the successor does it."""
        is_published = self._move_head(transaction, event_line)
        self._is_reusable = is_published and transaction == "tx"
        return is_published

    def settle(self) -> None:
        """Decides for good whether what is staged in the token was committed, publishes it if so, and releases."""
        if not self._is_void:
            # These are the fences: until now, a rename that had already resolved its paths could still succeed.
            succeeds(GONE_CODES, rename, self._inside("state"), self._inside("void"))
            succeeds(GONE_CODES + NOT_EMPTY_CODES, os.rmdir, self._inside("trash"))

            self._is_void = self._has("void")
            if self._is_void:
                # The verdict moves into the name: a stalled `open` may yet create `tx`, after `void` is cleared away.
                self._renew()
            else:
                self._publish_staged("tx")
            if self._has(f"trash{os.sep}state"):
                self._publish_staged("tx-delete")
        self.release()

    def release(self) -> None:
        """It cannot fail, since the outcome is decided by now. What it leaves behind, the next writer clears."""
        # If the token is gone, the lock is somebody else's by now.
        with suppress(OSError):
            if not (self._is_reusable and worked(os.rename, self._token, self._site.spare)):
                while not succeeds(NOT_EMPTY_CODES, os.rmdir, self._token):
                    self._empty_token()
            self._remove_lock()

    def _make_token(self) -> None:
        if not worked(os.rename, self._site.spare, self._token):
            os.mkdir(self._token, _OWN_FOLDER_MODE)
        self._is_reusable = True

    def _is_in_foreign_lock(self) -> bool:
        """While a lock of ours stands empty it can be swept, and a foreign writer can make its own in that place."""
        is_lock_sticky = _is_sticky(self._site.lock)
        self._keeps_sticky = bool(is_lock_sticky or _is_sticky(self._token))
        return self._keeps_sticky and is_lock_sticky is False

    def _is_alone(self) -> bool:
        names = names_in(self._site.lock)
        return names == [self._name] or list(filter(parse_token, names)) == [self._name]

    def _empty_token(self) -> None:
        for name in names_in(self._token):
            path = self._inside(name)
            if os.path.isdir(path) and not os.path.islink(path):
                with suppress(*GONE):
                    shutil.rmtree(path)
            else:
                remove_if_there(path)

    def _remove_lock(self) -> None:
        if not self._keeps_sticky or _is_sticky(self._site.lock):
            os.rmdir(self._site.lock)

    def _publish_staged(self, transaction: Transaction) -> None:
        path = self._inside(transaction)
        staged = read_whole(path, path, MAX_FILE_BYTES)
        if staged and parse_head(staged.content, path):
            self._move_head(transaction, event_line_of(staged.content))

    def _move_head(self, transaction: Transaction, event_line: bytes) -> bool:
        if self._site.settings["sync"]:
            succeeds(GONE_CODES, sync_folders, os.path.dirname(self._site.file), self._token)
        self._site.log(event_line)
        return succeeds(GONE_CODES, rename, self._inside(transaction), self._site.head)

    def _renew(self) -> bool:
        """False if the token is gone."""
        old = self._token
        self._name_token()
        return succeeds(GONE_CODES, rename, old, self._token)

    def _has(self, name: str) -> bool:
        return status_of(self._inside(name), follow_symlinks=False) is not None

    def _name_token(self) -> None:
        self._name = new_token_name(self._agent) + (_VOID_MARK if self._is_void else "")
        self._token = self._site.lock + os.sep + self._name
        self._since = time.monotonic()

    def _inside(self, name: str) -> str:
        return self._token + os.sep + name


def _is_sticky(path: str) -> bool | None:
    """None if there is no such path."""
    try:
        return bool(os.lstat(path).st_mode & stat.S_ISVTX)
    except GONE:
        return None
