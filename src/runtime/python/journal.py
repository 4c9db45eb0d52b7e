"""What has happened lately, and who is at work. It only reads."""

import gzip
import json
import os
import re
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from . import layout
from .file_calls import GONE, names_in, status_of
from .json_value import json_bytes
from .limits import MAX_LINE_BYTES
from .steps import stop_if_cancelled
from .store import Event

_CHUNK_BYTES = 256 * 1024
_TIMESTAMP = re.compile(rb'"timestamp": ?"([^"]*)"')


class LogChunk(NamedTuple):
    """Some consecutive lines of the log."""

    # Those of the types that were asked for, newest first.
    events: list[Event]
    size: int
    # Its first timestamp.
    began: str | None
    mentions_run: bool


class Journal:
    def __init__(self, root: str, log_file: str) -> None:
        self._root = layout.Root(root)
        self._log_file = log_file

    def backwards(self, types: Sequence[str], run: str) -> Iterator[LogChunk]:
        """The log and then its segments, from the end, so that the caller can stop early. An event may come twice."""
        sift = partial(_chunk_of, types, run)
        # The live log is opened first: if it is rotated meanwhile, it is met again among the segments.
        with suppress(*GONE), open(self._root.locate(self._log_file), "rb") as log:
            yield from _plain_backwards(log, sift)

        archive = self._root.locate(layout.ARCHIVE_FOLDER)
        names = {name.removesuffix(".gz") for name in names_in(archive) if layout.is_log_segment(name)}
        for name in sorted(names, reverse=True):
            path = os.path.join(archive, name)
            # A segment gets its compressed form before it loses the plain one.
            try:
                with open(path, "rb") as segment:
                    yield from _plain_backwards(segment, sift)
            except GONE:
                yield from reversed(_compressed_forwards(f"{path}.gz", sift))

    def knows_run(self, run: str) -> bool:
        """Whether the log still has the start of some invocation of a run."""
        return any(event["run_id"] == run for chunk in self.backwards(("started",), run) for event in chunk.events)

    def living(self, run: str) -> dict[str, str]:
        """The agent of each invocation of a run whose heartbeat goes on, by its id."""
        folder = self._root.locate(layout.LIVE_FOLDER)
        living = {}
        for name in sorted(names_in(folder)):
            with suppress(OSError, ValueError, LookupError, TypeError), open(os.path.join(folder, name), "rb") as file:
                record = json.load(file)
                silence_ms = (time.time() - os.fstat(file.fileno()).st_mtime) * 1000
                if record["run"] == run and silence_ms <= layout.MISSED_LEASES * record["leaseMs"]:
                    living[name] = record["agent"]
        return living

    def current_run_began(self) -> str | None:
        """When the current run was started, as a timestamp."""
        status = status_of(self._root.locate(layout.RUN_FILE))
        if status is None:
            return None
        began = datetime.fromtimestamp(status.st_mtime, timezone.utc)
        return began.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _plain_backwards(file: BinaryIO, sift: Callable[[bytes], LogChunk]) -> Iterator[LogChunk]:
    rest = b""
    for end in range(os.fstat(file.fileno()).st_size, 0, -_CHUNK_BYTES):
        stop_if_cancelled()
        start = file.seek(max(0, end - _CHUNK_BYTES))
        chunk = file.read(end - start)
        lines = chunk + rest if len(rest) <= 2 * MAX_LINE_BYTES else chunk
        if start > 0:
            rest, _, lines = lines.partition(b"\n")
        yield sift(lines)._replace(size=len(chunk))


def _compressed_forwards(path: str, sift: Callable[[bytes], LogChunk]) -> list[LogChunk]:
    sifted = []
    rest = b""
    # A damaged segment gives what it has.
    with suppress(*GONE, gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as segment:
        while chunk := segment.read1(_CHUNK_BYTES):
            stop_if_cancelled()
            lines, _, rest = (rest + chunk if len(rest) <= 2 * MAX_LINE_BYTES else chunk).rpartition(b"\n")
            sifted.append(sift(lines))
    return [*sifted, sift(rest)]


def _chunk_of(types: Sequence[str], run: str, lines: bytes) -> LogChunk:
    wanted = re.compile(f'"event_type": ?"(?:{"|".join(types)})"'.encode())
    events = []
    end = 0
    while match := wanted.search(lines, end):
        newline = lines.find(b"\n", match.start())
        end = len(lines) if newline < 0 else newline
        event = _parse_event(lines[lines.rfind(b"\n", 0, match.start()) + 1 : end])
        if event and event.get("event_type") in types:
            events.append(event)
    began = _TIMESTAMP.search(lines)
    return LogChunk(events[::-1], len(lines), began[1].decode("latin1") if began else None, json_bytes(run) in lines)


def _parse_event(line: bytes) -> Event | None:
    try:
        event: Any = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    if not isinstance(event, dict) or not isinstance(event.get("payload"), dict):
        return None
    return event if all(isinstance(event.get(key), str) for key in ("timestamp", "agent_id", "run_id")) else None
