"""As claims.mjs."""

import json
import sys
import time

from fleet_py import open_fleet

times = []
began = time.perf_counter()
with open_fleet().agent("a").run() as me:
    while len(times) < int(sys.argv[1]):
        task = me.tasks.claim()
        times.append((time.perf_counter() - began) * 1000)
        me.tasks.complete(task.id)
        began = time.perf_counter()
print(json.dumps(times))
