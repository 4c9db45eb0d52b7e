"""As ask.ts.txt."""

import json
import sys
from time import perf_counter

from fleet_py import open_fleet

pattern, repeats = json.loads(sys.argv[1])
began = perf_counter()
with open_fleet().agent("reader").run() as me:

    def ask() -> float:
        start = perf_counter()
        if not (len(me.knowledge.query(pattern)) == 5 if pattern else me.receive_handoff() is None):
            sys.exit("Wrong answer.")
        return (perf_counter() - start) * 1000

    ask()
    first = (perf_counter() - began) * 1000
    print(json.dumps({"first": first, "times": [ask() for _ in range(repeats)]}))
