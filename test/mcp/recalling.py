"""An agent that recalls in every way that Python has. It waits for a line on its input wherever it prints one."""

import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor

from fleet_py import open_async_fleet, open_fleet


def say(recalls):
    print(*{recall[0].text for recall in recalls}, flush=True)
    return input()


async def awaited():
    async with open_async_fleet().agent("writer").run() as me:
        return await asyncio.gather(*(me.memory.lessons.recall("quota") for _ in range(3)))


fleet = open_fleet()
with fleet.agent("writer").run() as me:
    me.memory.lessons.remember("The quota resets at noon.")
    with ThreadPoolExecutor() as threads:
        say(threads.map(me.memory.lessons.recall, ["quota"] * 3))
with fleet.agent("writer").run() as me:
    recall = me.memory.lessons.recall("quota")
if say([recall]) == "await":
    if hasattr(os, "fork") and os.fork() == 0:
        # It outlives its parent, whose child must end all the same.
        while os.path.exists(fleet.root):
            time.sleep(0.05)
        os._exit(0)
    say(asyncio.run(awaited()))
