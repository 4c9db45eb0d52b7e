"""Calls the Python runtime's parsers: a line of `[name, *arguments]` in, and a line of JSON out."""

import json
import sys

from python.json_patch import apply_patch, make_patch
from python.lock_token import new_token_name, parse_token


def patched(document, patch):
    try:
        return {"result": apply_patch(document, patch)}
    except (LookupError, TypeError):
        return "refused"


CALLS = {"patched": patched, "make_patch": make_patch, "parse_token": parse_token, "new_token_name": new_token_name}

for line in sys.stdin:
    name, *arguments = json.loads(line)
    try:
        answer = json.dumps({"value": CALLS[name](*arguments)})
    except Exception as error:  # noqa: BLE001
        answer = json.dumps({"crash": repr(error)})
    print(answer, flush=True)
