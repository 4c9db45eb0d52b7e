import re
from collections.abc import Sequence

from .handoffs_results import Plain
from .json_value import shown

_LINE_END = re.compile("\r\n|[\n\r\u2028\u2029]")
_NOUNS = {"blocker": "blocker", "state": "piece", "path": "path", "value": "value"}


def packet_text(contents: Plain, left_out: Sequence[Plain]) -> str:
    task, summary = contents["task"], contents["summary"]
    sections = [
        f"Handoff from {contents['from']} to {contents['to']}{'' if task is None else f', task {task}'}",
        f"Directive:\n{contents['directive']}",
        _listed("Blockers", contents["blockers"]),
        summary and f"Summary:\n{_indented(summary)}",
        _listed("State", [_state_line(reference) for reference in contents["state"]]),
        _listed("Paths", contents["paths"]),
        _listed("Memories", [memory["text"] for memory in contents["memories"]]),
        f"Left out: {_left_out_text(left_out)}." if left_out else "",
    ]
    return "\n\n".join(filter(None, sections))


def _listed(heading: str, items: Sequence[str]) -> str:
    return "\n".join([f"{heading}:", *(f"- {_indented(item)}" for item in items)]) if items else ""


def _indented(text: str) -> str:
    """Further lines are indented, so that text which the sender only passes on cannot pass for a heading."""
    return _LINE_END.sub(r"\g<0>  ", text)


def _state_line(reference: Plain) -> str:
    version = "" if reference["version"] is None else f"version {reference['version']}"
    facts = [reference["file"], version, "partial" if reference["status"] == "partial" else "", reference["note"]]
    value = f"\n{shown(reference['value'])}" if "value" in reference else ""
    return f"{reference['piece']}: {', '.join(filter(None, facts))}{value}"


def _left_out_text(left_out: Sequence[Plain]) -> str:
    kinds = [each["kind"] for each in left_out]
    counts = ((kinds.count(kind), noun) for kind, noun in _NOUNS.items())
    parts = [f"{count} {noun}{'' if count == 1 else 's'}" for count, noun in counts if count]
    hows = (each["how"] for each in left_out if each["kind"] == "summary")
    return ", ".join([*parts, *("the summary" if how == "dropped" else "part of the summary" for how in hows)])
