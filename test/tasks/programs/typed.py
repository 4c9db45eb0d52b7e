"""mypy --strict reports an `ignore` that is not needed, so each stands for an error."""

from fleet_py import Task, TaskResult, open_async_fleet, open_fleet


def worker() -> Task | None:
    with open_fleet().agent("a").run() as me:
        me.tasks.add(id="t", description="d", input={"url": "u"})
        me.tasks.add("u", "d", ["t"], input={"url": "u"})
        task = me.tasks.wait_to_claim()
        print(task["id"], dict(task))
        me.tasks.complete(task.id, TaskResult(words=len(task.input.url)))
        me.phase.to("review")
        me.tasks.complete("t", "many")  # type: ignore[arg-type]
        me.tasks.set_status("t", "done")  # type: ignore[arg-type]
        me.tasks.wait_to_claim(until_idle=True, id="t").id.strip()  # type: ignore[union-attr]
        me.phase.to("done")  # type: ignore[arg-type]
        return me.tasks.claim(status="in_review")


async def viewer() -> None:
    async with open_async_fleet().agent("b").run() as me, open_async_fleet().agent("c").run() as outsider:
        async for tasks in me.tasks.watch(status="completed"):
            print([task.result.words + 1 for task in tasks if task.result])
        await me.phase.to("done")
        await me.tasks.claim()  # type: ignore[attr-defined]
        await outsider.phase.wait_for(["finished"])  # type: ignore[list-item]
        await outsider.phase.to("review")  # type: ignore[attr-defined]
        await outsider.tasks.list()  # type: ignore[attr-defined]
