"""Who holds a lock: the name of the one folder inside it, `<since>~<pid>~<host>~<agent>~<nonce>`."""

import os
import re
import socket
import sys
import time
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote

HOST = socket.gethostname()

# Keeps the whole token within the 255 bytes of a file name.
_LONGEST_FIELD = 96
_FIELD = "((?:[^~%]|%[0-9A-Fa-f]{2})*)"
_TOKEN = re.compile(f"([0-9]{{1,16}})~([0-9]{{1,10}})~{_FIELD}~{_FIELD}~[^~]+(?:~.*)?", re.DOTALL)


class LockToken(NamedTuple):
    # Epoch milliseconds at which the lease began.
    since: int
    pid: int
    host: str
    agent: str

    @property
    def is_local(self) -> bool:
        return _encode_field(self.host) == _encode_field(HOST)


def new_token_name(agent: str) -> str:
    since = int(time.time() * 1000)
    return f"{since}~{os.getpid()}~{_encode_field(HOST)}~{_encode_field(agent)}~{os.urandom(6).hex()}"


def parse_token(name: str) -> LockToken | None:
    """None for a name that is not a token. Fields after the nonce are left to later formats."""
    if not (match := _TOKEN.fullmatch(name)):
        return None
    try:
        host, agent = (unquote(field, errors="strict") for field in match.group(3, 4))
    except UnicodeDecodeError:
        return None
    return LockToken(int(match[1]), int(match[2]), host, agent)


def is_dead_process(pid: int) -> bool:
    """Whether no process of this machine runs with that id. In doubt, one does."""
    # On Windows, signal 0 is Ctrl+C.
    if sys.platform == "win32" or pid <= 0:
        return False
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, ProcessLookupError)
    return sys.platform == "linux" and _is_zombie(pid)


def _is_zombie(pid: int) -> bool:
    """A killed process answers signals until its parent collects it."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as status:
            return status.read().rpartition(b")")[2].startswith(b" Z")
    except OSError:
        return False


@cache
def _encode_field(text: str) -> str:
    field = ""
    for character in text:
        encoded = "%7E" if character == "~" else quote(character, safe="", errors="replace")
        if len(field) + len(encoded) > _LONGEST_FIELD:
            break
        field += encoded
    return field
