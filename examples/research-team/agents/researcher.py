"""The same agent as researcher.ts. Run it from the example's folder: python -m agents.researcher"""

import json
import os
import time
from pathlib import Path

from generated.fleet_py import open_fleet


def look_up(source: str) -> dict[str, str | int]:
    """Stands in for a model and its tools."""
    time.sleep(float(os.environ.get("BEAT_MS", "1500")) / 1000)
    sources: dict[str, dict[str, str | int]] = json.loads(Path("sources.json").read_bytes())
    return sources[source]


with open_fleet().agent("researcher").run() as me:
    me.phase.wait_for(lambda phase: phase != "planning")
    while task := me.tasks.wait_to_claim(until_idle=True):
        for predicate, value in look_up(task.input.source).items():
            me.knowledge.assert_fact(task.input.company, predicate, value, source=task.input.source)
        me.tasks.complete(task.id)
