"""As holder.mjs."""

import sys

from fleet_py import FleetError, open_fleet

with open_fleet().agent("a").run() as me:
    task = me.tasks.claim()
    print("claimed", flush=True)
    sys.stdin.read()
    try:
        print(me.tasks.complete(task.id, "late").status)
    except FleetError as error:
        print(type(error).__name__)
