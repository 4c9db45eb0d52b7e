"""The keywords of JSON Schema that apply to strings and numbers."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from .json_value import shown
from .pattern import compile_pattern

# By exact class, which keeps `True` from passing for a number.
CLASSES_OF_TYPE: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "number": (int, float),
    "integer": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}

# Each comparison has the bound on its left.
_BOUNDS = [
    ("minimum", operator.le, "at least"),
    ("maximum", operator.ge, "at most"),
    ("exclusiveMinimum", operator.lt, "more than"),
    ("exclusiveMaximum", operator.gt, "less than"),
]


class Rule(NamedTuple):
    holds: Callable[[Any], object]
    message: str


def wrong_type(types: Sequence[str], value: object) -> str:
    """`must be a string or null, not a number`."""
    actual = next(name for name, classes in CLASSES_OF_TYPE.items() if type(value) in classes)
    return f"must be {' or '.join(map(_with_article, types))}, not {_with_article(actual)}"


def counted(count: int, noun: str) -> str:
    return f"{shown(count)} {noun}{'' if count == 1 else 's'}"


def string_rules(schema: dict[str, Any]) -> list[Rule]:
    rules = []
    if (least := schema.get("minLength")) is not None:
        rules.append(Rule(lambda text: len(text) >= least, f"must have at least {counted(least, 'character')}"))
    if (most := schema.get("maxLength")) is not None:
        rules.append(Rule(lambda text: len(text) <= most, f"must have at most {counted(most, 'character')}"))
    if (pattern := schema.get("pattern")) is not None:
        rules.append(Rule(compile_pattern(pattern).search, f"must match the pattern {pattern}"))
    return rules


def number_rules(schema: dict[str, Any]) -> list[Rule]:
    rules = [
        Rule(partial(compare, schema[keyword]), f"must be {words} {shown(schema[keyword])}")
        for keyword, compare, words in _BOUNDS
        if keyword in schema
    ]
    if (step := schema.get("multipleOf")) is not None:
        rules.append(Rule(partial(_divides, step), f"must be a multiple of {shown(step)}"))
    return rules


def _divides(step: float, value: float) -> bool:
    """Divides the decimals as they are written, since in binary 19.99 is no multiple of 0.01."""
    if type(value) is int and type(step) is int:
        return value % step == 0
    return Fraction(repr(value)) % Fraction(repr(step)) == 0


def _with_article(name: str) -> str:
    return name if name == "null" else f"an {name}" if name[0] in "aio" else f"a {name}"
