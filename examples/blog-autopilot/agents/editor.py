"""The same agent as editor.ts. Run it from the example's folder: python -m agents.editor"""

import os
import time

from generated.fleet_py import Progress, open_fleet

BEAT_SECONDS = float(os.environ.get("BEAT_MS", "350")) / 1000


def finish_review(progress: Progress) -> Progress:
    progress.completed.append("review")
    progress.pending = [step for step in progress.pending if step != "review"]
    return progress


with open_fleet().agent("editor", fields={"model": "scripted-python"}).run() as me:
    article = me.state.article.read()
    time.sleep(2 * BEAT_SECONDS)
    if not article.strip():
        me.state.reviews.append({"verdict": "revise", "comment": "The article is blank."})
    else:
        outline = me.state.outline.read_versioned()
        me.state.outline.write([*outline.value, "Sources"], if_version=outline.version)
        me.state.reviews.append({"verdict": "approve"})
    me.state.progress.update(finish_review)
