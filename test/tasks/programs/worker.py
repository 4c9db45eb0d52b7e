"""As worker.mjs, with blocking calls or, given `asyncio`, with awaited ones."""

import asyncio
import os
import signal
import sys
from contextlib import suppress

from fleet_py import NotAssigneeError, open_async_fleet, open_fleet


def say(line):
    sys.stdout.write(f"{line}\n")
    sys.stdout.flush()


def start(task):
    if task.description == "fatal" and task.attempts == 1:
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def work():
    with open_fleet().agent("a").run() as me:
        me.tasks.get("t0")
        say("ready")
        sys.stdin.read()
        while task := me.tasks.wait_to_claim(until_idle=True):
            start(task)
            with suppress(NotAssigneeError):
                me.tasks.complete(task.id, me.invocation_id)
                say(f"{task.id} {me.invocation_id}")


async def work_async():
    async with open_async_fleet().agent("a").run() as me:
        say("ready")
        sys.stdin.read()
        while task := await me.tasks.wait_to_claim(until_idle=True):
            start(task)
            with suppress(NotAssigneeError):
                await me.tasks.complete(task.id, me.invocation_id)
                say(f"{task.id} {me.invocation_id}")


asyncio.run(work_async()) if "asyncio" in sys.argv else work()
