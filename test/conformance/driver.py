"""Makes the calls that it is sent through generated accessors, one JSON line each, and answers with their outcomes.

Run it in the folder that holds the generated package `fleet_py`.
"""

import asyncio
import dataclasses
import functools
import inspect
import json
import os
import re
import sys
from typing import Any

from pydantic import TypeAdapter

sys.path.insert(0, os.getcwd())
import fleet_py

ANY = TypeAdapter(Any)
invocations = {}


def snake_case(name):
    return re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name)


def expand(value):
    """The values that a case spells with a tag, since JSON cannot hold them or they are too large."""
    match value:
        case {"$json": text}:
            return json.loads(text)
        case {"$number": text}:
            return float(text)
        case {"$bytes": digits}:
            return bytes.fromhex(digits)
        case {"$repeat": [text, count]}:
            return text * count
        case {"$nested": depth}:
            return json.loads("[" * depth + "]" * depth)
        case dict():
            return {key: expand(item) for key, item in value.items()}
        case list():
            return [expand(item) for item in value]
    return value


def camel_case(name):
    return re.sub("_(.)", lambda letter: letter[1].upper(), name.rstrip("_"))


def without_ids(fields):
    return {camel_case(name): value for name, value in fields if name != "invocation_id"}


def section_data(result):
    """A layer's result, with the attributes of its classes named as in TypeScript."""
    if dataclasses.is_dataclass(result):
        names = [field.name for field in dataclasses.fields(result) if not field.name.startswith("_")]
        return {camel_case(name): section_data(getattr(result, name)) for name in names}
    if hasattr(result, "_asdict"):
        return {camel_case(name): section_data(value) for name, value in result._asdict().items()}
    if isinstance(result, list | tuple):
        return [section_data(item) for item in result]
    if isinstance(result, dict):
        return {key: section_data(value) for key, value in result.items()}
    return ANY.dump_python(result, mode="json", by_alias=True, warnings=False)


def as_data(result):
    match result:
        case bytes():
            return {"$bytes": result.hex()}
        case fleet_py.Written():
            return {"version": result.version}
        case fleet_py.Versioned():
            return {"value": as_data(result.value), "version": result.version}
        case fleet_py.Reading(value, version, status, note):
            return {"value": as_data(value), "version": version, "status": status, **({"note": note} if note else {})}
        case fleet_py.RunSummary() | fleet_py.RolledBack():
            return dataclasses.asdict(result, dict_factory=without_ids)
    return ANY.dump_python(result, by_alias=True, warnings=False)


@functools.cache
def kept_handle(opener, root, run):
    return opener(root, run)


async def settled(result):
    return await result if inspect.isawaitable(result) else result


async def perform(root, flavour, step):
    opener = fleet_py.open_async_fleet if flavour == "asyncio" else fleet_py.open_fleet
    # Which run is current has to be looked up again, and starting one changes the handle.
    is_reusable = "run" in step and step["call"] != "startRun"
    fleet = kept_handle(opener, root, step["run"]) if is_reusable else opener(root, step.get("run"))
    call, args = step["call"], expand(step.get("args", []))
    options = {snake_case(name): value for name, value in expand(step.get("options", {})).items()}
    if call == "startRun":
        return await settled(fleet.start_run(**options))
    if call == "summary":
        return await settled(fleet.summary())

    key = (root, flavour, step.get("agent", "a"), step.get("instance"), fleet.run_id)
    if call == "start" or key not in invocations:
        invocations[key] = await settled(fleet.agent(key[2], fields=step.get("fields")).start())
    me = invocations[key]
    if call == "start":
        return None
    if "on" in step:
        target = me
        for name in step["on"].split(".")[1:]:
            target = getattr(target, name)
        method = getattr(target, "assert_fact" if call == "assert" else snake_case(call))
        return section_data(await settled(method(*args, **options)))
    if call == "rollbackBefore":
        if "invocationOf" in step:
            options = {
                "invocation_id": invocations[root, flavour, step["invocationOf"], None, fleet.run_id].invocation_id
            }
        return await settled(me.rollback_before(**options))
    if call == "complete":
        return await settled(me.complete())
    if call == "fail":
        return await settled(me.fail(Exception(*args)))
    if call == "emit":
        return await settled(me.events.emit(*args, **options))

    piece = me.state[step["piece"]]
    piece = piece.in_run(step["inRun"]) if "inRun" in step else piece
    piece = piece.at(step["at"]) if "at" in step else piece
    if call == "update":
        return await settled(piece.update(lambda current: args[0] if args else current, **options))
    if call == "writeWithRetry":
        feedback = []

        def produce(text, attempt):
            feedback.append(text)
            return args[attempt - 1]

        return {**as_data(await settled(piece.write_with_retry(produce, **options))), "feedback": feedback}
    return await settled(getattr(piece, snake_case(call))(*args, **options))


async def serve():
    for line in sys.stdin.buffer:
        try:
            outcome = {"gives": as_data(await perform(**json.loads(line)))}
        except fleet_py.FleetError as error:
            outcome = {"error": type(error).__name__, "message": str(error)}
        print(json.dumps(outcome), flush=True)


asyncio.run(serve())
