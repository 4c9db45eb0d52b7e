"""Carries out the driver's commands through generated Python accessors. messages.ts describes them."""

import errno
import hashlib
import json
import os
import sys
from contextlib import suppress

import injector
from fleet_py import FleetError, open_fleet
from fleet_py.blueprint import BLUEPRINT
from injector import say

BULK_LINES = 70_000
RECORD_PADDING = 10_000


def serve():
    locks = dict(BLUEPRINT.manifest["locks"])
    say(ready=os.getpid())
    for line in sys.stdin:
        command = json.loads(line)
        BLUEPRINT.manifest["locks"] = {**locks, **command.get("locks", {})}
        if "uid" in command:
            become(command["uid"])
        carry_out(command)


def carry_out(command):
    me = None
    for operation in command["operations"]:
        try:
            if me is None:
                me = open_fleet(root=command["root"]).agent("worker").start()
                injector.arm(command)
            say(answer=perform(operation, me.state[operation["piece"]]))
        except (FleetError, OSError) as error:
            say(answer={"error": describe(error)})
    steps = injector.disarm()
    # On a full disk the end cannot be logged either.
    with suppress(OSError):
        if me is not None:
            me.complete()
    say(steps=steps)


def perform(operation, piece):
    id, status = operation["id"], operation["status"]
    match operation["call"]:
        case "update":
            written = piece.update(lambda ids: [*ids, id], status=status, note=id, allow_partial=True)
            return {"version": written.version, "digest": digest_of(written.value)}
        case "read":
            read = piece.read_versioned(allow_partial=True)
            return {"version": read.version, "digest": digest_of(read.value), "status": read.status, "note": read.note}
        case "write":
            return {"version": piece.write(f"{id}\n" * BULK_LINES, status=status, note=id).version}
        case "mark":
            return {"version": piece.mark(status, id).version}
        case "delete":
            return {"version": piece.delete().version}
        case "append":
            piece.append({"id": id, "padding": "x" * RECORD_PADDING})
            return {}
    raise ValueError(f"Python workers have no {operation['call']}.")


def digest_of(value):
    return hashlib.sha1((value if isinstance(value, str) else ",".join(value)).encode()).hexdigest()


def describe(error):
    code = errno.errorcode.get(getattr(error, "errno", None))
    committed = getattr(error, "committed", False)
    return {"name": type(error).__name__, "message": str(error), "code": code, "committed": committed}


def become(uid):
    if os.getuid() == 0:
        os.setuid(uid)
    else:
        os.geteuid = lambda: uid


def live_until_input_ends():
    """Each life is a fork, which spares importing pydantic again after every kill."""
    while (pid := os.fork()) != 0:
        _, status = os.waitpid(pid, 0)
        if not os.WIFSIGNALED(status):
            return
        say(died=True)
    serve()


injector.install()
live_until_input_ends()
