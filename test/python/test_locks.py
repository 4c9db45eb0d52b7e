import itertools
import json
import os
import signal
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import filelock
import pytest
from careful import fleet_py as careful
from fleet_py import open_fleet

FILE_CALLS = ["mkdir", "listdir", "open", "write", "rename", "unlink", "rmdir"]


def add_one(count):
    return count + 1


def revisions(events):
    return [event["payload"]["rev"] for event in events("state_written")]


def fork(work):
    if not hasattr(os, "fork"):
        pytest.skip("Windows has no fork.")
    pid = os.fork()
    if pid == 0:
        code = 1
        try:
            work()
            code = 0
        finally:
            os._exit(code)
    return pid


def test_threads_that_share_an_invocation_lose_nothing(me, events):
    def work(number):
        me.state.count.update(add_one)
        me.state.lines.append(number)
        me.state.seen.read()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(200)))
    assert len(events("state_read")) == 1
    assert me.state.count.read() == 200
    assert sorted(me.state.lines.read()) == list(range(200))
    assert revisions(events) == list(range(1, 201))


def test_children_forked_while_a_thread_writes_lose_nothing_and_do_not_end_their_parent(fleet, events):
    me = fleet.agent("a").start()

    def work():
        for _ in range(25):
            me.state.count.update(add_one)

    def child():
        work()
        me.complete()
        with fleet.agent("b").run() as own:
            own.state.count.update(add_one)

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(work)
        children = [fork(child) for _ in range(3)]
        assert [os.waitpid(pid, 0)[1] for pid in children] == [0, 0, 0]
        writing.result()
    assert me.state.count.read() == 103
    assert [event["agent_id"] for event in events("completed")] == ["b", "b", "b"]
    assert len({event["event_id"] for event in events()}) == len(events())
    me.complete()


def before_call(patch, number, interruption):
    """Runs `interruption` before this thread's system call of that number. The list tells whether it came to that."""
    count, thread, happened = itertools.count(), threading.current_thread(), []

    def wrap(call):
        def wrapped(*args, **options):
            if threading.current_thread() is thread and next(count) == number:
                happened.append(True)
                interruption()
            return call(*args, **options)

        return wrapped

    for name in FILE_CALLS:
        patch.setattr(os, name, wrap(getattr(os, name)))
    return happened


def interrupt():
    raise KeyboardInterrupt


def test_an_interrupt_at_any_step_leaves_no_token_and_a_log_that_agrees(me, events, tmp_path):
    me.state.count.update(add_one)
    outcomes = set()
    for number in itertools.count():
        before = me.state.count.read()
        with pytest.MonkeyPatch.context() as patch:
            happened = before_call(patch, number, interrupt)
            try:
                me.state.count.update(add_one)
            except KeyboardInterrupt:
                assert happened
        count = json.loads((tmp_path / "state.json").read_text())["count"]
        assert revisions(events) == list(range(1, count + 1)), number
        assert list(tmp_path.glob("state.json.lock/*")) == [], number
        if not happened:
            break
        outcomes.add(count - before)
    assert outcomes == {0, 1}


def test_a_writer_killed_at_any_step_is_settled_by_the_next(me, events):
    me.state.count.update(add_one)
    for number in itertools.count():

        def die_on_the_way(number=number):
            before_call(pytest.MonkeyPatch(), number, lambda: os.kill(os.getpid(), signal.SIGKILL))
            me.state.count.update(add_one)

        _, status = os.waitpid(fork(die_on_the_way), 0)
        count = me.state.count.update(add_one).value
        assert revisions(events) == list(range(1, count + 1)), number
        if status == 0:
            break
    assert number > 10


def test_a_holder_past_its_lease_is_fenced_and_runs_again(me):
    seen = []

    def slow(count):
        seen.append(count)
        if len(seen) == 1:
            with ThreadPoolExecutor() as pool:
                pool.submit(me.state.count.update, lambda count: count + 10).result()
        return count + 1

    assert me.state.count.update(slow).value == 11
    assert seen == [0, 10]


def test_a_commit_keeps_the_files_mode(me, tmp_path):
    me.state.any.write(1)
    (tmp_path / "any.json").chmod(0o660)
    me.state.any.write(2)
    assert stat.S_IMODE((tmp_path / "any.json").stat().st_mode) == 0o660


def test_flock_excludes_filelock_both_ways(tmp_path):
    theirs = filelock.FileLock(tmp_path / "state.json.lock", timeout=0)

    def while_ours_is_held(count):
        with pytest.raises(filelock.Timeout):
            theirs.acquire()
        return count + 1

    with careful.open_fleet(tmp_path).agent("a").run() as me:
        with theirs, pytest.raises(careful.LockTimeoutError, match="holds flock on state.json.lock"):
            me.state.count.update(add_one)
        assert me.state.count.update(while_ours_is_held).value == 1
        with theirs:
            assert me.state.count.read() == 1


@pytest.mark.parametrize(("opener", "syncs"), [(open_fleet, False), (careful.open_fleet, True)])
def test_sync_flushes_the_content_before_the_commit_and_the_log_after(tmp_path, monkeypatch, opener, syncs):
    with opener(tmp_path).agent("a").run() as me:
        me.state.any.write(1)
        calls = []
        fsync, rename = os.fsync, os.rename
        monkeypatch.setattr(os, "fsync", lambda fd: calls.append(os.fstat(fd).st_ino) or fsync(fd))
        monkeypatch.setattr(os, "rename", lambda old, new: calls.append(os.path.basename(new)) or rename(old, new))
        me.state.any.write(2)
    commit = calls.index("any.json")
    assert ((tmp_path / "any.json").stat().st_ino in calls[:commit]) is syncs
    assert ({tmp_path.stat().st_ino, (tmp_path / "events.jsonl").stat().st_ino} <= set(calls[commit:])) is syncs


@pytest.mark.parametrize(
    ("name", "agent"),
    [("1~2~h~%C3%A9~n", "é"), ("1~2~h~a~n~\n", "a"), ("1~2~h~%FF~n", None), ("1~2~h~%~n", None)],
)
def test_a_token_is_what_typescript_takes_for_one(name, agent):
    from fleet_py.runtime.lock_token import parse_token

    assert getattr(parse_token(name), "agent", None) == agent
