import asyncio
import functools
import os
import sys
import threading

import pytest
from fleet_py import open_async_fleet


def in_a_loop(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(asyncio.wait_for(test(**fixtures), 120))

    return run


@pytest.fixture
def agent(tmp_path):
    return open_async_fleet(tmp_path).agent("a")


class Gate:
    """Holds up the thread that comes to it, until it is opened."""

    def __init__(self):
        self._reached, self._opened = threading.Event(), threading.Event()

    def hold(self):
        self._reached.set()
        assert self._opened.wait(60)

    async def reached(self):
        assert await asyncio.to_thread(self._reached.wait, 60)

    async def open(self):
        # A cancellation takes a turn of the loop to arrive.
        await asyncio.sleep(0)
        self._opened.set()


@pytest.fixture
def gate_at_commit(monkeypatch):
    gate, rename = Gate(), os.rename

    def held_up(old, new):
        if new.endswith("state.json"):
            gate.hold()
        rename(old, new)

    monkeypatch.setattr(os, "rename", held_up)
    return gate


def add_one(count):
    return count + 1


@in_a_loop
async def test_no_file_is_touched_from_the_loops_thread(tmp_path):
    fleet = open_async_fleet(tmp_path)
    threads = set()
    with pytest.MonkeyPatch.context() as patch:
        for name in ("open", "stat", "lstat", "mkdir", "listdir", "rename", "unlink", "utime"):
            call = getattr(os, name)
            patch.setattr(os, name, lambda *a, call=call, **k: threads.add(threading.current_thread()) or call(*a, **k))
        await fleet.start_run()
        async with fleet.agent("a").run() as me:
            changes = me.state.count.watch()
            await me.state.count.update(add_one)
            assert await anext(changes) == await me.state.count.wait_for() == await me.state.count.read() == 1
            await me.state.count.rollback(0)
            await me.state.lines.append(await me.state.lines.exists())
            await me.events.emit("note", attach={"body": "text"})
    assert threads
    assert threading.current_thread() not in threads


@in_a_loop
async def test_tasks_write_in_the_order_in_which_they_asked(agent):
    async with agent.run() as me:
        await asyncio.gather(*(me.state.seen.update(lambda seen, n=n: [*seen, n]) for n in range(100)))
        assert await me.state.seen.read() == list(range(100))


@in_a_loop
async def test_waiting_tasks_hold_no_thread(agent):
    async def is_set(count):
        return count > 0

    async with agent.run() as me:
        waiting = asyncio.gather(*(me.state.count.wait_for(is_set) for _ in range(50)))
        await me.state.count.update(add_one)
        assert await waiting == [1] * 50


@in_a_loop
async def test_a_producer_may_be_asynchronous(agent):
    async def produce(feedback, attempt):
        return {"n": attempt} if feedback else {}

    async with agent.run() as me:
        assert (await me.state.class_.write_with_retry(produce)).value.n == 2


async def cancelled(task):
    with pytest.raises(asyncio.CancelledError):
        await task


@in_a_loop
async def test_cancelling_a_wait_for_the_lock_logs_failed(agent, events, tmp_path, monkeypatch):
    (tmp_path / "state.json.lock").touch()
    gate, listdir = Gate(), os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: gate.hold() or listdir(path))

    async def work():
        async with agent.run() as me:
            await me.state.count.update(add_one)

    task = asyncio.create_task(work())
    await gate.reached()
    task.cancel()
    await gate.open()
    await cancelled(task)
    _started, failed = events()
    assert (failed["event_type"], failed["payload"]["cancelled"]) == ("failed", True)


@in_a_loop
async def test_a_write_that_is_cancelled_inside_the_lock_writes_nothing(agent, events, tmp_path):
    gate = Gate()
    async with agent.run() as me:
        task = asyncio.create_task(me.state.count.update(lambda count: gate.hold() or count + 1))
        await gate.reached()
        task.cancel()
        await gate.open()
        await cancelled(task)
        assert sorted(os.listdir(tmp_path)) == [".fleet", "events.jsonl"]
        assert events("state_written") == []


@in_a_loop
async def test_a_write_that_is_cancelled_too_late_returns_and_the_next_is_cancelled(agent, events, gate_at_commit):
    acknowledged = []

    async def work():
        async with agent.run() as me:
            while True:
                acknowledged.append((await me.state.count.update(add_one)).value)

    task = asyncio.create_task(work())
    await gate_at_commit.reached()
    task.cancel("enough")
    await gate_at_commit.open()
    await cancelled(task)
    assert acknowledged == [1]
    assert [event["event_type"] for event in events()] == ["started", "state_written", "failed"]
    assert events("failed")[0]["payload"]["error"] == "enough"


@pytest.mark.skipif(sys.version_info < (3, 11), reason="asyncio.timeout is new in 3.11")
@in_a_loop
async def test_a_timeout_that_comes_too_late_cancels_nothing_else(agent, gate_at_commit):
    async def expire(timeout):
        await gate_at_commit.reached()
        timeout.reschedule(0)
        while not timeout.expired():
            await asyncio.sleep(0)
        await gate_at_commit.open()

    async with agent.run() as me:
        async with asyncio.timeout(None) as timeout:
            expiring = asyncio.create_task(expire(timeout))
            await me.state.count.update(add_one)
        await expiring
        assert await me.state.count.read() == 1


@in_a_loop
async def test_a_watch_can_be_asked_again_after_a_timeout(agent):
    async with agent.run() as me:
        changes = me.state.count.watch()
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(anext(changes), 0.02)
        await me.state.count.update(add_one)
        assert await anext(changes) == 1
    assert [count async for count in changes] == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork.")
def test_a_forked_child_runs_a_loop_of_its_own(agent):
    async def work():
        async with agent.run() as me:
            return (await me.state.count.update(add_one)).value

    asyncio.run(work())
    if (pid := os.fork()) == 0:
        try:
            asyncio.run(asyncio.wait_for(work(), 60))
        finally:
            os._exit(0)
    os.waitpid(pid, 0)
    assert asyncio.run(work()) == 3
