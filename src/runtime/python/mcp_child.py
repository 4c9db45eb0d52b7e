"""One fleet handle's `fleetstate mcp` processes: one for each agent, started at its first call."""

import os
import sys
import threading
import time
import weakref
from collections.abc import Callable, Mapping
from typing import Any

from .errors import FleetError, MemoryUnavailableError, OwnershipError, UsageError
from .find_cli import cli_command
from .manifest import Manifest
from .rpc_process import RpcProcess, pauses
from .steps import Steps

_GREETING_FORMAT = 1
_PROTOCOL_VERSION = "2025-06-18"
_START_SECONDS = 60
_ERRORS: dict[object, type[FleetError]] = {"OwnershipError": OwnershipError, "UsageError": UsageError}


class _Child:
    def __init__(self, server: RpcProcess, greeting: Mapping[str, object]) -> None:
        self.server = server
        self._deadline = time.monotonic() + _START_SECONDS
        self._confirming = threading.Lock()
        self._is_confirmed = False
        self._greeting = server.begin(
            "initialize",
            {
                "protocolVersion": _PROTOCOL_VERSION,
                "clientInfo": {"name": "fleetstate-accessors", "version": str(_GREETING_FORMAT)},
                "capabilities": {"experimental": {"fleetstate": greeting}},
            },
        )

    def ready(self) -> Steps[None]:
        waits = pauses()
        while self.server.result_of(self._greeting) is None:
            if time.monotonic() > self._deadline:
                self.server.end(f"did not answer in {_START_SECONDS} s")
            yield next(waits)
        with self._confirming:
            if not self._is_confirmed:
                self.server.notify("notifications/initialized")
                self._is_confirmed = True


class McpChildren:
    def __init__(self, manifest: Manifest, root: str, spec_folder: Callable[[], str | None] | None = None) -> None:
        self._manifest = manifest
        self._root = root
        self._spec_folder = spec_folder
        self._starting = threading.Lock()
        self._children: dict[str, _Child] = {}
        # A program that opens a fleet for each request would otherwise gather children, each with a model in memory.
        weakref.finalize(self, _end_all, self._children)
        _in_this_process.add(self)

    def call(self, agent: str, tool: str, args: Mapping[str, object], run: str) -> Steps[dict[str, Any]]:
        """Gives the tool's structured result. The call is repeated if the child dies, so it must change nothing."""
        params = {"name": tool, "arguments": args, "_meta": {"fleetstate/run": run}}
        is_repeated = False
        while True:
            child = self._child_of(agent, run)
            yield from child.ready()
            try:
                result = yield from child.server.request("tools/call", params)
            except MemoryUnavailableError:
                if is_repeated or not child.server.has_ended:
                    raise
                is_repeated = True
            else:
                return _structured_part(result)

    def disown(self) -> None:
        self._starting = threading.Lock()
        while self._children:
            self._children.popitem()[1].server.disown()

    def _child_of(self, agent: str, run: str) -> _Child:
        with self._starting:
            child = self._children.get(agent)
            if child is None or child.server.has_ended:
                # With this the child needs no spec, and agrees with this code.
                greeting = {"format": _GREETING_FORMAT, "agent": agent, "manifest": self._manifest, "root": self._root}
                if self._spec_folder and (folder := self._spec_folder()):
                    greeting["specFolder"] = folder
                command = cli_command(["mcp", "--agent", agent, "--accessors"])
                server = RpcProcess(command, {"FLEET_ROOT": self._root, "FLEET_RUN_ID": run})
                child = self._children[agent] = _Child(server, greeting)
            return child


def _structured_part(result: Mapping[str, Any]) -> dict[str, Any]:
    if result.get("isError"):
        kind = _ERRORS.get(result.get("_meta", {}).get("fleetstate/error"), MemoryUnavailableError)
        raise kind("\n".join(part.get("text", "") for part in result.get("content", [])))
    structured: dict[str, Any] = result["structuredContent"]
    return structured


def _end_all(children: Mapping[str, _Child]) -> None:
    for child in list(children.values()):
        child.server.end("is no longer needed")


def _disown_all() -> None:
    for children in _in_this_process:
        children.disown()


_in_this_process: weakref.WeakSet[McpChildren] = weakref.WeakSet()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
