"""As ask.ts.txt."""

import json
import os
import sys
from time import perf_counter

from fleet_py import open_fleet

verb, patterns, count = json.loads(sys.argv[1])
began = perf_counter()
with open_fleet().agent("reader").run() as me:

    def is_right(pattern: dict[str, object] | None) -> bool:
        if not pattern:
            return me.receive_handoff() is None
        if verb == "query":
            return len(me.knowledge.query(pattern)) == 5
        return bool(me.knowledge.assert_fact(**pattern, predicate="seen", object=os.getpid()).status == "accepted")

    times = []
    for n in range(count):
        if not is_right(patterns[n % len(patterns)] if patterns else None):
            sys.exit("Wrong answer.")
        times.append((perf_counter() - began) * 1000)
    print(json.dumps(times))
