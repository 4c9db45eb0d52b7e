"""Where the runtime keeps its own files, and which paths it accepts."""

import os
import re
import sys

from .errors import UsageError

RUN_FILE = ".fleet/run"
LIVE_FOLDER = ".fleet/live"
BLOB_FOLDER = ".fleet/blobs"
ARCHIVE_FOLDER = ".fleet/archive"
WRITTEN_FOLDER = ".fleet/written"
TEMPORARY_FOLDER = ".fleet/tmp"
SPARE_TOKEN = ".fleet/spare"

# An invocation is taken for dead once it has missed this many touches of its file.
MISSED_LEASES = 3
# An id that was read from a file is checked before it becomes part of a path.
INVOCATION_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


def hidden_beside(file: str, ending: str) -> str:
    """`/root/a.json` and `head` give `/root/.a.json.head`."""
    folder, _, name = file.rpartition(os.sep)
    return f"{folder}{os.sep}.{name}.{ending}"


def is_log_segment(name: str) -> bool:
    return not name.startswith(".") and name.endswith((".jsonl", ".jsonl.gz"))


class Root:
    """Turns paths relative to a root into real ones, and refuses any that leave it."""

    def __init__(self, folder: str) -> None:
        self.folder = os.path.realpath(folder)
        self._prefix = os.path.join(self.folder, "")

    def locate(self, path: str) -> str:
        """Links are followed on every call, since one may be made at any time."""
        if self._is_direct(path):
            return self._prefix + path
        real = os.path.realpath(os.path.join(self.folder, path))
        if real.startswith(self._prefix) or real == self.folder:
            return real
        raise UsageError(f"{path} leads to {real}, outside the root {self.folder}. State must stay inside the root.")

    def _is_direct(self, path: str) -> bool:
        """Spares the usual path `realpath`, which would also look at every folder above the root."""
        reached = self._prefix
        for segment in path.split("/"):
            if segment in ("", ".", "..") or os.path.islink(reached + segment):
                return False
            reached += f"{segment}/"
        return sys.platform != "win32"
