"""A child that answers JSON-RPC on its standard streams.

It ends when its input does, which the system sees to even if this process is killed.
"""

import codecs
import itertools
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import IO, Any, cast

from .errors import MemoryUnavailableError
from .find_cli import CliCommand
from .steps import Steps, stop_if_cancelled

_LAST_WORDS_LENGTH = 2000
_EXIT_SECONDS = 2.0
_SHORTEST_PAUSE = 0.0005
_LONGEST_PAUSE = 0.05


def pauses() -> Iterator[float]:
    """Each is a tenth of the time waited so far, so looking for an answer adds little to it."""
    began = time.monotonic()
    while True:
        stop_if_cancelled()
        yield min(_LONGEST_PAUSE, max(_SHORTEST_PAUSE, (time.monotonic() - began) / 10))


class RpcProcess:
    def __init__(self, command: CliCommand, variables: Mapping[str, str]) -> None:
        self._file = command.file
        self._reason: str | None = None
        self._last_words = ""
        self._ids = itertools.count(1)
        self._replies: dict[int, dict[str, Any] | None] = {}
        self._sending = threading.Lock()
        pipe = subprocess.PIPE
        env = {**os.environ, **variables, **command.env}
        try:
            # A buffered pipe has a lock, which a fork could inherit taken.
            self._child = subprocess.Popen(command.line, stdin=pipe, stdout=pipe, stderr=pipe, env=env, bufsize=0)
        except OSError as error:
            self._reason = f"could not be started ({error})"
            raise self.failure() from error
        pipes = (self._child.stdin, self._child.stdout, self._child.stderr)
        self._input, self._output, self._errors = cast(tuple[IO[bytes], IO[bytes], IO[bytes]], pipes)
        self._relay = threading.Thread(target=self._relay_errors, name="fleetstate-mcp-errors", daemon=True)
        self._relay.start()
        threading.Thread(target=self._receive, name="fleetstate-mcp", daemon=True).start()

    @property
    def has_ended(self) -> bool:
        return self._reason is not None

    def failure(self) -> MemoryUnavailableError:
        said = self._last_words.strip()
        return MemoryUnavailableError(
            f'Recall needs "fleetstate mcp", but {self._file} {self._reason}. '
            "Check that it is a Fleet State as new as this generated code." + (f" It said:\n{said}" if said else "")
        )

    def begin(self, method: str, params: Mapping[str, object]) -> int:
        """Sends a request, and gives its id."""
        with self._sending:
            request = next(self._ids)
            self._replies[request] = None
        self._send({"id": request, "method": method, "params": params})
        return request

    def result_of(self, request: int) -> dict[str, Any] | None:
        """None until it has come."""
        reply = self._replies[request]
        if reply is None:
            if self.has_ended:
                raise self.failure()
            return None
        if "error" in reply:
            raise MemoryUnavailableError(f"{self._file} refused a request: {reply['error'].get('message')}")
        return cast(dict[str, Any], reply["result"])

    def request(self, method: str, params: Mapping[str, object]) -> Steps[dict[str, Any]]:
        request = self.begin(method, params)
        waits = pauses()
        try:
            while (result := self.result_of(request)) is None:
                yield next(waits)
            return result
        finally:
            self._replies.pop(request)

    def notify(self, method: str) -> None:
        self._send({"method": method})

    def end(self, reason: str) -> None:
        self._reason = self._reason or reason
        self._input.close()
        self._wait_for_exit()

    def disown(self) -> None:
        """For a forked process, whose copy of the input would keep the child alive after its real parent."""
        self._reason = "belongs to the process that this one was forked from"
        self._child.returncode = 0
        for pipe in (self._input, self._output, self._errors):
            pipe.close()

    def _send(self, message: Mapping[str, object]) -> None:
        rest = memoryview(json.dumps({"jsonrpc": "2.0", **message}, allow_nan=False).encode() + b"\n")
        # A write to a dead child fails, and its exit says why.
        with self._sending, suppress(OSError, ValueError):
            while rest:
                rest = rest[self._input.write(rest) :]

    def _receive(self) -> None:
        unfinished = bytearray()
        for chunk in _chunks(self._output):
            unfinished += chunk
            if b"\n" in chunk:
                *lines, unfinished = unfinished.split(b"\n")
                for line in lines:
                    self._deliver(line)
        code = self._wait_for_exit()
        self._reason = self._reason or f"ended with {f'code {code}' if code >= 0 else f'signal {-code}'}"
        self._input.close()

    def _deliver(self, line: bytearray) -> None:
        # A wrapper script may print lines of its own.
        with suppress(ValueError, TypeError, KeyError):
            reply = json.loads(line)
            if "method" not in reply and reply["id"] in self._replies:
                self._replies[reply["id"]] = reply

    def _relay_errors(self) -> None:
        for text in codecs.iterdecode(_chunks(self._errors), "utf-8", "replace"):
            self._last_words = (self._last_words + text)[-_LAST_WORDS_LENGTH:]
            with suppress(OSError, ValueError, AttributeError):
                sys.stderr.write(text)
                sys.stderr.flush()

    def _wait_for_exit(self) -> int:
        try:
            code = self._child.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._child.kill()
            code = self._child.wait()
        if threading.current_thread() is not self._relay:
            self._relay.join(_EXIT_SECONDS)
        return code


def _chunks(pipe: IO[bytes]) -> Iterator[bytes]:
    with pipe:
        while chunk := pipe.read(1 << 16):
            yield chunk
