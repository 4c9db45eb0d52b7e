"""Where the `fleetstate` command is, and how to run it."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .errors import MemoryUnavailableError

_SCRIPT = (".js", ".mjs", ".cjs")
_BATCH_FILE = (".cmd", ".bat")


class CliCommand(NamedTuple):
    # The file that was found.
    file: str
    line: str | list[str]
    env: dict[str, str]


def cli_command(args: Sequence[str]) -> CliCommand:
    """The one at FLEETSTATE_BIN, else the one on PATH."""
    file = _find_cli()
    if file.lower().endswith(_SCRIPT):
        node = next(_runnable(_on_path("node")), None) or shutil.which("nodejs")
        if node is None:
            raise MemoryUnavailableError(f"Recall needs Node.js to run {file}, but there is no node on PATH.")
        return CliCommand(file, [node, file, *args], {})
    if sys.platform == "win32" and file.lower().endswith(_BATCH_FILE):
        # No quoting is safe through cmd.exe and a batch file's `%*`, so the path goes in a variable, and odd
        # characters go.
        words = " ".join(re.sub(r"[^\w.-]", "_", word, flags=re.ASCII) for word in args)
        shell = os.environ.get("COMSPEC", "cmd.exe")
        return CliCommand(file, f'"{shell}" /d /s /c ""%FLEETSTATE_BIN%" {words}"', {"FLEETSTATE_BIN": file})
    return CliCommand(file, [file, *args], {})


def _find_cli() -> str:
    named = os.environ.get("FLEETSTATE_BIN")
    places = [
        *([os.path.abspath(named)] if named else []),
        *(_on_path(named) if named and os.path.basename(named) == named else []),
        *_on_path("fleetstate"),
    ]
    for file in _runnable(places):
        return file
    variable = f"FLEETSTATE_BIN names {named}, which cannot be run" if named else "FLEETSTATE_BIN is not set"
    raise MemoryUnavailableError(
        f"Recall needs the fleetstate command, but {variable}, and there is none on PATH. "
        "Install the fleetstate package, or set FLEETSTATE_BIN to its dist/cli.js."
    )


def _on_path(name: str) -> list[str]:
    folders = os.environ.get("PATH", "").split(os.pathsep)
    return [os.path.abspath(os.path.join(folder.strip('"'), name)) for folder in folders if folder]


def _runnable(places: Sequence[str]) -> Iterator[str]:
    for place in places:
        # On Windows, the file with no ending that npm also installs is a shell script.
        bare = sys.platform == "win32" and not place.lower().endswith((".exe", *_BATCH_FILE, *_SCRIPT))
        for file in [place + ending for ending in (".exe", *_BATCH_FILE)] if bare else [place]:
            if os.path.isfile(file) and (file.lower().endswith(_SCRIPT) or os.access(file, os.X_OK)):
                yield file
