"""Wraps `os`, so that the accessors run unchanged. injector.ts does the same to node:fs."""

import errno
import json
import os
import re
import signal
import sys
import threading
import time
import types
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

CALLS = "open close read pread write lseek fstat stat lstat access listdir readlink fsync fchmod chmod utime"
CHANGES = "mkdir rmdir rename unlink"
RESUME_FD = 3

real = types.SimpleNamespace(**vars(os))
real_time, real_time_ns = time.time, time.time_ns
paths = {}
armed = None


def say(**message):
    real.write(1, f"{json.dumps(message)}\n".encode())


def arm(command):
    global armed
    armed = types.SimpleNamespace(command=command, steps=[], seen=Counter(), is_full=False)


def disarm():
    """Gives the steps that were taken."""
    global armed
    steps, armed = armed.steps if armed else [], None
    return steps


def install():
    for call in f"{CALLS} {CHANGES}".split():
        setattr(os, call, partial(wrapped, call))
    time.time = lambda: real_time() + clock_shift_ms() / 1000
    time.time_ns = lambda: real_time_ns() + clock_shift_ms() * 1_000_000


def clock_shift_ms():
    current = armed
    return current.command.get("clockShiftMs", 0) if current else 0


def wrapped(call, *args, **options):
    original = partial(getattr(real, call), **options)
    # Other threads only keep the heartbeat and close descriptors.
    if threading.current_thread() is not threading.main_thread():
        return original(*args)
    result = intercept(call, original, args)
    if call == "open":
        paths[result] = str(args[0])
    if call == "close":
        paths.pop(args[0], None)
    return result


def intercept(call, original, args):
    path = paths.get(args[0], "") if isinstance(args[0], int) else str(args[0])
    if not armed or not path.startswith(armed.command["root"]) or "/.fleet/live" in path:
        return original(*args)

    step = name_step(call, path[len(armed.command["root"]) + 1 :])
    act = next(
        (fault["act"] for fault in armed.command.get("faults", []) if fault["at"] in (step, len(armed.steps))), None
    )
    armed.steps.append(step)
    if act:
        say(struck=act)
    armed.is_full |= act == "full"
    if (armed.is_full or act == "full once") and needs_space(call, args):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)
    run = partial(strike, act, call, original, args)
    is_commit = call == "rename" and path.endswith("/state") and not args[1].endswith("/void")
    return without_fence(path, args[1], run) if armed.command.get("unfenced") and is_commit else run()


def name_step(call, path):
    path = re.sub(r"[0-9a-f-]{32,}", "*", re.sub(r"\d+~[^/]+", "token", path))
    armed.seen[call, path] += 1
    return f"{call} {path} #{armed.seen[call, path]}"


def needs_space(call, args):
    return args[1] & os.O_CREAT if call == "open" else call in ("write", "mkdir", "rename", "fsync")


def strike(act, call, original, args):
    if call == "write" and act in ("tear", "short"):
        fd, content = args
        written = original(fd, content[: len(content) // 2 if act == "tear" else -1])
        if act == "short":
            return written
    if act in ("kill", "tear"):
        os.kill(os.getpid(), signal.SIGKILL)
    if act == "stall":
        return stall(2 if call == "rename" else 1, original, args)
    if act == "pause":
        pause()
    return original(*args)


def pause():
    say(paused=True)
    real.read(RESUME_FD, 1)


def stall(path_count, original, args):
    """Without /proc, this is a plain pause."""
    folders, resolved = [], list(args)
    for index, path in enumerate(args[:path_count]):
        if isinstance(path, str) and sys.platform == "linux":
            with suppress(OSError):
                folders.append(real.open(os.path.dirname(path), os.O_RDONLY))
                resolved[index] = f"/proc/self/fd/{folders[-1]}/{os.path.basename(path)}"
    try:
        pause()
        return original(*resolved)
    finally:
        for folder in folders:
            real.close(folder)


def without_fence(staged, file, rename):
    copy = f"{file}.unfenced-{os.getpid()}"
    Path(copy).write_bytes(Path(staged).read_bytes())
    try:
        rename()
        real.unlink(copy)
    except FileNotFoundError:
        real.rename(copy, file)
