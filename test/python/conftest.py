"""Generates `fleet_py` from fixtures/state-spec.json with the built command line, so that tests can import it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PATIENCE_SECONDS = 60


def generate(folder, **changes):
    spec = json.loads((HERE / "fixtures" / "state-spec.json").read_text("utf-8"))
    (folder / "state-spec.json").write_text(json.dumps(spec | changes))
    subprocess.run(["node", HERE.parent.parent / "dist" / "cli.js", "generate"], cwd=folder, check=True)


def pytest_configure(config):
    project = Path(tempfile.mkdtemp(prefix="fleetstate-")).resolve()
    config.add_cleanup(lambda: shutil.rmtree(project))
    generate(project)
    # The same fleet with every other setting of `locks`.
    (project / "careful").mkdir()
    generate(project / "careful", locks={"sync": True, "foreign": "flock", "deadlineMs": 300, "leaseMs": 100})
    sys.path.insert(0, str(project))
    os.environ["PYTHONPATH"] = str(project)
    for name in ("FLEET_ROOT", "FLEET_RUN_ID"):
        os.environ.pop(name, None)


@pytest.fixture
def fleet(tmp_path):
    from fleet_py import open_fleet

    return open_fleet(tmp_path)


@pytest.fixture
def me(fleet):
    with fleet.agent("a").run() as invocation:
        yield invocation


@pytest.fixture
def events(tmp_path):
    """Gives the log's events of some types, or all, each once."""

    def read(*types):
        lines = dict.fromkeys((tmp_path / "events.jsonl").read_bytes().splitlines())
        return [event for event in map(json.loads, filter(None, lines)) if not types or event["event_type"] in types]

    return read


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "The condition never held."
            time.sleep(0.005)

    return wait
