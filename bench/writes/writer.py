"""One writer process of the benchmark, in Python. `job.ts` describes its argument and its answer."""

import json
import os
import random
import sys
import time

job = json.loads(sys.argv[1])
FILE = os.path.join(job["root"], "board.json")
RETRY_FOR_S = 120


def advance(board):
    board["tasks"][board["count"] % len(board["tasks"])]["attempts"] += 1
    board["count"] += 1
    return board


def advance_model(board):
    board.tasks[board.count % len(board.tasks)].attempts += 1
    board.count += 1
    return board


def hold_forever(board):
    say("holding")
    sys.stdin.readline()
    return board


def save(text):
    temporary = f"{FILE}.{os.getpid()}"
    with open(temporary, "w", encoding="utf-8") as file:
        file.write(text)
        if job["sync"]:
            file.flush()
            os.fsync(file.fileno())
    os.replace(temporary, FILE)


def with_accessors():
    from fleet_py import open_fleet

    with open_fleet(root=job["root"]).agent("writer").run() as me:
        measure(me.state.board.update, advance_model)


def with_filelock():
    from filelock import FileLock

    lock = FileLock(f"{FILE}.lock")

    def update(change):
        with lock.acquire(poll_interval=job["backoffMs"]["initial"] / 1000):
            with open(FILE, encoding="utf-8") as file:
                board = json.load(file)
            save(json.dumps(change(board), indent=2) + "\n")

    measure(update, advance)


def with_sqlite():
    import sqlite3

    from filelock import FileLock

    # Changing the journal mode does not wait for other connections, so they take turns at it.
    with FileLock(f"{FILE}.lock"), open(FILE, encoding="utf-8") as file:
        database = sqlite3.connect(f"{FILE}.db", timeout=RETRY_FOR_S, isolation_level=None)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute(f"PRAGMA synchronous = {'FULL' if job['sync'] else 'OFF'}")
        database.execute("CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, board TEXT)")
        database.execute("INSERT OR IGNORE INTO state VALUES (1, ?)", [file.read()])

    def stored():
        return database.execute("SELECT board FROM state").fetchone()[0]

    def update(change):
        database.execute("BEGIN IMMEDIATE")
        database.execute("UPDATE state SET board = ?", [json.dumps(change(json.loads(stored())))])
        database.execute("COMMIT")

    measure(update, advance)
    # The driver counts the updates in the file.
    with FileLock(f"{FILE}.lock"):
        save(stored())


def measure(update, change):
    for _ in range(job["warmUps"]):
        update(change)
    say("ready")
    sys.stdin.readline()
    if job["holds"]:
        update(hold_forever)

    waits_ms = []
    end = time.perf_counter() + job["durationMs"] / 1000
    while not waits_ms or time.perf_counter() < end:
        if job["pauseMs"] > 0:
            time.sleep(2 * job["pauseMs"] * random.random() / 1000)
        start = time.perf_counter()
        update(change)
        waits_ms.append((time.perf_counter() - start) * 1000)
    say({"waitsMs": waits_ms})


def say(message):
    print(json.dumps(message), flush=True)


{"accessors": with_accessors, "filelock": with_filelock, "sqlite": with_sqlite}[job["method"]]()
