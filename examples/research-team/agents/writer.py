"""Run it from the example's folder: python -m agents.writer"""

import math
import os
import time

from generated.fleet_py import open_fleet

# Ending the invocation completes the handoff. If this process dies first, the next writer is given it.
with open_fleet().agent("writer").run() as me:
    if packet := me.receive_handoff(timeout_ms=math.inf):
        facts = me.knowledge.query(subject=packet.task)
        # Give packet.text and the facts to your model here.
        time.sleep(float(os.environ.get("BEAT_MS", "1500")) / 1000)
        lines = sorted(f"- {fact.predicate}: {fact.object} ({fact.source})" for fact in facts)
        me.state.report.write("\n".join([f"# {packet.task}", "", *lines, ""]))
