import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event, current_thread, main_thread

import fleet_py
import pytest
from careful.fleet_py import open_fleet as open_careful_fleet
from fleet_py import CorruptStateError, StateValidationError, UsageError, WaitTimeoutError, open_fleet


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False, **options)


@pytest.mark.parametrize(
    ("error", "payload"),
    [
        (ValueError("no luck \ud800"), {"error": "no luck \ud800", "error_type": "ValueError"}),
        (KeyboardInterrupt(), {"error": "KeyboardInterrupt", "error_type": "KeyboardInterrupt", "cancelled": True}),
        (SystemExit(3), {"error": "The process exited with code 3 before a had finished.", "error_type": "SystemExit"}),
    ],
)
def test_whatever_ends_an_agent_is_logged(fleet, events, tmp_path, error, payload):
    with pytest.raises(type(error)), fleet.agent("a").run():
        raise error
    _started, failed = events()
    assert "raise error" in failed["payload"].pop("stack")
    assert failed["payload"].pop("duration_ms") >= 0
    assert (failed["event_type"], failed["payload"]) == ("failed", payload)
    assert os.listdir(tmp_path / ".fleet" / "live") == []


@pytest.mark.parametrize(("last_line", "errors"), [("1 / 0", ["ZeroDivisionError"]), ("pass", [])])
def test_an_invocation_that_is_left_open_ends_with_its_process(fleet, events, tmp_path, last_line, errors):
    python(f"import fleet_py; fleet_py.open_fleet().agent('a').start(); {last_line}", env=os.environ | fleet.env)
    assert [event["payload"]["error_type"] for event in events("failed", "completed")] == errors
    assert os.listdir(tmp_path / ".fleet" / "live") == []


def test_the_heartbeat_goes_on_while_the_agent_blocks(tmp_path, until):
    with open_careful_fleet(tmp_path).agent("a").run() as me:
        live = tmp_path / ".fleet" / "live" / me.invocation_id
        os.utime(live, (0, 0))
        until(lambda: live.stat().st_mtime > 0)


def test_a_heartbeat_that_races_the_end_does_not_bring_the_file_back(tmp_path, monkeypatch):
    beating, ended, written = Event(), Event(), []
    touch, rename = os.utime, os.rename

    def late_touch(*args, **options):
        if current_thread() is not main_thread() and not beating.is_set():
            beating.set()
            ended.wait()
        touch(*args, **options)

    monkeypatch.setattr(os, "utime", late_touch)
    fleet = open_careful_fleet(tmp_path)
    with fleet.agent("a").run() as me:
        beating.wait()
    monkeypatch.setattr(os, "rename", lambda source, path: written.append(path) or rename(source, path))
    monkeypatch.setattr(os, "utime", lambda *args: beating.set() or touch(*args))
    beating.clear()
    ended.set()
    # One thread beats for all, so once it beats for a second invocation it has finished with the first.
    with fleet.agent("a").run():
        beating.wait()
    assert written
    assert not [path for path in written if me.invocation_id in str(path)]


def test_the_root_is_the_specs_unless_one_is_named(tmp_path, monkeypatch):
    package = Path(fleet_py.__file__).parent
    monkeypatch.chdir(tmp_path)
    assert open_fleet().root == str(package.parent)
    shutil.copytree(package, tmp_path / "fleet_py")
    assert "Set FLEET_ROOT" in python("import fleet_py; fleet_py.open_fleet()").stderr
    monkeypatch.setenv("FLEET_ROOT", "state")
    monkeypatch.setenv("FLEET_RUN_ID", "r1")
    assert open_fleet().env == {"FLEET_ROOT": str(tmp_path / "state"), "FLEET_RUN_ID": "r1"}


def test_a_link_cannot_lead_out_of_the_root(tmp_path):
    (tmp_path / "root").mkdir()
    (tmp_path / "root" / "any.json").symlink_to(tmp_path / "outside.json")
    with open_fleet(tmp_path / "root").agent("a").run() as me, pytest.raises(UsageError, match="outside the root"):
        me.state.any.write(1)
    assert not (tmp_path / "outside.json").exists()


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_an_append_does_not_spoil_a_utf16_file(me, tmp_path, encoding):
    (tmp_path / "lines.jsonl").write_bytes("\ufeff1\n".encode(encoding))
    with pytest.raises(CorruptStateError, match="It is UTF-16"):
        me.state.lines.append(2)
    assert me.state.lines.read() == [1]


def test_errors_and_results_cross_a_process_pool(me):
    with pytest.raises(StateValidationError) as caught:
        me.state.class_.write({})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), str(error), error.feedback) == (StateValidationError, str(caught.value), caught.value.feedback)
    assert tuple(pickle.loads(pickle.dumps(me.state.count.update(lambda count: count + 1)))) == (1, 1)


def test_a_watch_gives_each_new_value_until_its_invocation_ends(fleet, me):
    me.state.count.update(lambda _count: 1)
    watcher = fleet.agent("b").start()
    changes = watcher.state.count.watch()
    me.state.count.update(lambda _count: 2)
    assert next(changes) == 2
    me.state.seen.update(lambda seen: seen)
    me.state.count.update(lambda _count: 3, status="partial")
    with ThreadPoolExecutor() as pool:
        coming = pool.submit(next, changes)
        me.state.count.update(lambda _count: 4, allow_partial=True)
        assert coming.result() == 4
        rest = pool.submit(list, changes)
        watcher.complete()
        assert rest.result() == []


def test_wait_for_sees_a_later_value_or_says_what_it_saw(me, events, until):
    with pytest.raises(WaitTimeoutError, match="Version 0 does not fit"):
        me.state.lines.wait_for(len, timeout_ms=20)
    offered = []
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(me.state.lines.wait_for, lambda lines: offered.append(lines) or lines)
        until(lambda: offered)
        me.state.lines.append("x")
        assert waiting.result() == ["x"]
    assert [event["payload"]["rev"] for event in events("state_read")] == [1]
