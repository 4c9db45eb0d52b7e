import re
from typing import NamedTuple, TypeAlias

from .json_value import shown

Path: TypeAlias = tuple[str | int, ...]

_BARE_KEY = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)


class Problem(NamedTuple):
    """One thing wrong with a value. The message never quotes the value, which may be a secret."""

    path: Path
    message: str

    def __str__(self) -> str:
        """`findings[0].source is required`."""
        steps = (
            f".{step}" if isinstance(step, str) and _BARE_KEY.fullmatch(step) else f"[{shown(step)}]"
            for step in self.path
        )
        return f"{''.join(steps).removeprefix('.') or 'the value'} {self.message}"

    def inside(self, step: str | int) -> "Problem":
        return Problem((step, *self.path), self.message)
