"""Watches and waits, with both faces, while another invocation acts."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from fleet_py import open_async_fleet, open_fleet

with open_fleet().agent("a").run() as me, open_fleet().agent("b").run() as other, ThreadPoolExecutor() as pool:
    done, phases = me.tasks.watch(status="completed"), me.phase.watch()
    waiting = pool.submit(me.tasks.wait_to_claim)
    other.tasks.add({"id": "first", "description": "d"})
    other.tasks.add("second", "d", ["first"])
    me.tasks.complete(waiting.result().id, 1)
    assert [task.result for task in next(done)] == [1]
    second = me.tasks.get("second")
    assert (second["dependsOn"], second["depends_on"], second.get("absent")) == (["first"], ["first"], None)
    assert dict(second) == asdict(second)
    other.tasks.add("copy", "d", ["never"], input=second)
    assert me.tasks.get("copy").input == asdict(second)
    other.phase.to("executing")
    assert next(phases) == "executing"


async def main():
    async with open_async_fleet().agent("a").run() as me:
        changes = me.tasks.watch(ids=["second"])
        finished = asyncio.gather(me.tasks.wait_for(status="failed"), me.phase.wait_for("failed"))
        await me.tasks.claim("second")
        assert [task.status for task in await anext(changes)] == ["in_progress"]
        await me.tasks.fail("second", ValueError("no"))
        await me.phase.to("failed")
        [task], phase = await finished
        assert (task.error, phase) == ("no", "failed")

        await asyncio.gather(*(me.tasks.add(id=f"t{number}", description="d") for number in range(40)))
        claimed = await asyncio.gather(*(me.tasks.claim() for _ in range(41)))
        assert sorted(task.id for task in claimed if task) == sorted(f"t{number}" for number in range(40))


asyncio.run(main())
print("done")
