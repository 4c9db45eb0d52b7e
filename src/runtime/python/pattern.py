"""Gives a schema's `pattern` the meaning that it has in JavaScript with the `u` flag."""

import re

_SPACE = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_NOT_SPACE = (
    r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e"
    r"\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff"
)
_OUTSIDE_CLASSES = {"$": r"\Z", ".": r"[^\n\r\u2028\u2029]", r"\s": f"[{_SPACE}]", r"\S": f"[^{_SPACE}]"}
_INSIDE_CLASSES = {r"\s": _SPACE, r"\S": _NOT_SPACE}

_TOKEN = re.compile(r"\[(\^?)((?:\\.|[^\]\\])*)\]|\\.|[$.]", re.DOTALL)
_ATOM = r"\\x..|\\u....|\\.|."
_CLASS_MEMBER = re.compile(f"({_ATOM})(?:-({_ATOM}))?", re.DOTALL)


def compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(_TOKEN.sub(_translated, pattern), re.ASCII)


def _translated(token: re.Match[str]) -> str:
    negation, members = token.groups()
    if members is None:
        return _OUTSIDE_CLASSES.get(token[0], token[0])
    ranges = ("-".join(_class_atom(atom) for atom in ends if atom) for ends in _CLASS_MEMBER.findall(members))
    return f"[{negation}{''.join(ranges)}]"


def _class_atom(atom: str) -> str:
    # Python reserves `[`, `--`, `&&`, `~~` and `||` inside a class.
    return _INSIDE_CLASSES.get(atom, atom) if atom.startswith("\\") else re.escape(atom)
