"""Validates plain JSON against the spec's subset of JSON Schema, with the same messages as the TypeScript runtime."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias
from urllib.parse import unquote

from .errors import StateValidationError
from .json_value import canonical, shown
from .limits import MAX_PROBLEMS
from .manifest import Schema
from .plain_json import plain_copy
from .problem import Problem
from .scalar_rules import CLASSES_OF_TYPE, Rule, counted, number_rules, string_rules, wrong_type

Problems: TypeAlias = Sequence[Problem]
# Gives what is wrong with a plain value: nothing if it fits.
Validator: TypeAlias = Callable[[object], Problems]
# By definition and `id` of the value. Without them, a recursive union would visit a value once for each path to it.
Verdicts: TypeAlias = dict[tuple[str, int], Problems]
Check: TypeAlias = Callable[[Any, Verdicts], Problems]

_LONGEST_ALTERNATIVE = 300
_DEEP_RECURSION_LIMIT = 5000
_FOR_ANY_TYPE = frozenset(["enum", "const", "$ref", "allOf", "anyOf", "oneOf", "not"])
_WHOLE = Rule(float.is_integer, "must be an integer, not a fraction")


def valid_copy(subject: str, value: object, validate: Validator, max_bytes: int) -> Any:
    """The value as plain JSON. Raises `StateValidationError` unless it is within the limit, and fits."""
    plain = plain_copy(subject, value, max_bytes)
    if problems := validate(plain):
        raise StateValidationError(subject, problems)
    return plain


class SchemaCompiler:
    """Compiles the schemas of one spec, and each of its `$defs` only once."""

    def __init__(self, definitions: Mapping[str, Schema]) -> None:
        self._definitions = definitions
        self._compiled: dict[str, Check] = {}

    def validator(self, schema: Schema) -> Validator:
        check = self.compile(schema)

        def validate(value: object) -> Problems:
            try:
                return check(value, {})[:MAX_PROBLEMS]
            except RecursionError:
                # A recursive union takes several frames a level, so a value within the limit can pass Python's own.
                sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEP_RECURSION_LIMIT))
                return check(value, {})[:MAX_PROBLEMS]

        return validate

    def compile(self, schema: Schema) -> Check:
        if isinstance(schema, bool):
            return _fits if schema else _refusal("is not allowed")
        parts = [self._by_type(schema)]
        if "enum" in schema:
            parts.append(_one_of_values(schema["enum"]))
        if "const" in schema:
            parts.append(_one_of_values([schema["const"]]))
        if "$ref" in schema:
            parts.append(self._reference(schema["$ref"]))
        parts.extend(map(self.compile, schema.get("allOf", ())))
        if "anyOf" in schema:
            parts.append(_any_of([self.compile(branch) for branch in schema["anyOf"]]))
        if "oneOf" in schema:
            parts.append(_one_of([self.compile(branch) for branch in schema["oneOf"]]))
        if "not" in schema:
            parts.append(_none_of(self.compile(schema["not"]), f"must not fit {shown(schema['not'])}"))
        return _all_of([part for part in parts if part is not _fits])

    def _by_type(self, schema: dict[str, Any]) -> Check:
        """A keyword constrains only values of its own type, whether or not `type` is given."""
        types = _types_in(schema)
        checks = {**_scalar_checks(schema), list: self._array(schema), dict: self._object(schema)}
        if "type" not in schema and all(check is _fits for check in checks.values()):
            return _fits
        allowed = {kind: checks[kind] for name in types for kind in CLASSES_OF_TYPE[name]}

        def check(value: object, verdicts: Verdicts) -> Problems:
            own = allowed.get(type(value))
            return own(value, verdicts) if own else [Problem((), wrong_type(types, value))]

        return check

    def _array(self, schema: dict[str, Any]) -> Check:
        if schema.keys().isdisjoint(["items", "prefixItems", "minItems", "maxItems", "uniqueItems"]):
            return _fits
        prefix = [self.compile(each) for each in schema.get("prefixItems", ())]
        rest = self.compile(schema.get("items", True))

        def check(items: list[Any], verdicts: Verdicts) -> Problems:
            problems = _size_problems(len(items), schema.get("minItems"), schema.get("maxItems"), "item")
            for index, item in enumerate(items):
                if found := (prefix[index] if prefix and index < len(prefix) else rest)(item, verdicts):
                    problems.extend(problem.inside(index) for problem in found)
                    if len(problems) >= MAX_PROBLEMS:
                        break
            return problems + _first_repeat(items) if schema.get("uniqueItems") else problems

        return check

    def _object(self, schema: dict[str, Any]) -> Check:
        least, most = schema.get("minProperties"), schema.get("maxProperties")
        is_sized = least is not None or most is not None
        if not is_sized and schema.keys().isdisjoint(
            ["properties", "required", "additionalProperties", "propertyNames"]
        ):
            return _fits
        required = schema.get("required", ())
        declared = {key: self._member(each) for key, each in schema.get("properties", {}).items()}
        others = self._member(schema.get("additionalProperties", True))
        if schema.get("additionalProperties") is False:
            others = (
                frozenset(),
                _refusal(f"is not allowed (the allowed keys are: {_listed(list(declared)) or 'none'})"),
            )
        names = self.compile(schema["propertyNames"]) if "propertyNames" in schema else None

        def check(members: dict[str, Any], verdicts: Verdicts) -> Problems:
            problems = _size_problems(len(members), least, most, "key") if is_sized else []
            for key in required:
                if key not in members:
                    problems.append(Problem((key,), "is required"))
            for key, item in members.items():
                if problems and len(problems) >= MAX_PROBLEMS:
                    break
                if names and (found := names(key, verdicts)):
                    problems.append(Problem((key,), f"has a name that {found[0].message}"))
                fitting_classes, check_member = declared.get(key, others)
                if type(item) not in fitting_classes and (found := check_member(item, verdicts)):
                    problems.extend(problem.inside(key) for problem in found)
            return problems

        return check

    def _member(self, schema: Schema) -> tuple[frozenset[type], Check]:
        """A member's check, with the classes whose every value passes it. Those, the usual case, need no call."""
        if isinstance(schema, bool) or not _FOR_ANY_TYPE.isdisjoint(schema):
            return frozenset(), self.compile(schema)
        checks = _scalar_checks(schema)
        allowed = (kind for name in _types_in(schema) for kind in CLASSES_OF_TYPE[name])
        return frozenset(kind for kind in allowed if checks.get(kind) is _fits), self.compile(schema)

    def _reference(self, reference: str) -> Check:
        name = unquote(reference).removeprefix("#/$defs/").replace("~1", "/").replace("~0", "~")

        def check(value: object, verdicts: Verdicts) -> Problems:
            if name not in self._compiled:
                self._compiled[name] = self.compile(self._definitions[name])
            key = (name, id(value))
            if key in verdicts:
                return verdicts[key]
            problems = self._compiled[name](value, verdicts)
            if isinstance(value, list | dict):
                verdicts[key] = problems
            return problems

        return check


def _types_in(schema: dict[str, Any]) -> list[str]:
    types = schema.get("type", CLASSES_OF_TYPE)
    return [types] if isinstance(types, str) else list(types)


def _scalar_checks(schema: dict[str, Any]) -> dict[type, Check]:
    numbers = number_rules(schema)
    return {
        type(None): _fits,
        bool: _fits,
        str: _by_rules(string_rules(schema)),
        int: _by_rules(numbers),
        float: _by_rules(numbers if "number" in _types_in(schema) else [_WHOLE, *numbers]),
    }


def _fits(_value: object, _verdicts: Verdicts) -> Problems:
    return ()


def _refusal(message: str) -> Check:
    return lambda _value, _verdicts: [Problem((), message)]


def _by_rules(rules: list[Rule]) -> Check:
    if not rules:
        return _fits
    if len(rules) == 1:
        [(holds, message)] = rules
        return lambda value, _verdicts: () if holds(value) else [Problem((), message)]
    return lambda value, _verdicts: [Problem((), message) for holds, message in rules if not holds(value)]


def _one_of_values(allowed: list[Any]) -> Check:
    problems = [Problem((), f"must be {'' if len(allowed) == 1 else 'one of '}{_listed(allowed)}")]
    keys = set(map(canonical, allowed))
    classes = {type(each) for each in allowed} | {int, float}
    if all(type(each) is str for each in allowed):
        return lambda value, _verdicts: () if type(value) is str and value in keys else problems
    return lambda value, _verdicts: () if type(value) in classes and canonical(value) in keys else problems


def _none_of(excluded: Check, message: str) -> Check:
    return lambda value, verdicts: () if excluded(value, verdicts) else [Problem((), message)]


def _all_of(parts: list[Check]) -> Check:
    if len(parts) <= 1:
        return parts[0] if parts else _fits

    def check(value: object, verdicts: Verdicts) -> Problems:
        problems: list[Problem] = []
        for part in parts:
            problems += part(value, verdicts)
        return problems[:MAX_PROBLEMS]

    return check


def _any_of(branches: list[Check]) -> Check:
    def check(value: object, verdicts: Verdicts) -> Problems:
        failures = []
        for branch in branches:
            if not (problems := branch(value, verdicts)):
                return ()
            failures.append(problems)
        return _no_branch_fits(failures)

    return check


def _one_of(branches: list[Check]) -> Check:
    def check(value: object, verdicts: Verdicts) -> Problems:
        failures = [problems for branch in branches if (problems := branch(value, verdicts))]
        fitting = len(branches) - len(failures)
        if fitting == 0:
            return _no_branch_fits(failures)
        return () if fitting == 1 else [Problem((), f"must fit exactly one alternative, but fits {fitting}")]

    return check


def _no_branch_fits(failures: list[Problems]) -> Problems:
    """If one branch alone accepts the value's outline, its problems are the ones to mend. Otherwise all are named."""
    candidates = [problems for problems in failures if all(problem.path for problem in problems)] or failures
    if len(candidates) == 1:
        return candidates[0]
    alternatives = []
    for number, problems in enumerate(candidates, start=1):
        text = " and ".join(str(problem) if problem.path else problem.message for problem in problems)
        alternatives.append(f"({number}) {text[:_LONGEST_ALTERNATIVE]}")
    return [Problem((), f"must fit one of these alternatives: {'; '.join(alternatives)}")]


def _size_problems(size: int, least: int | None, most: int | None, noun: str) -> list[Problem]:
    if least is not None and size < least:
        return [Problem((), f"must have at least {counted(least, noun)}")]
    if most is not None and size > most:
        return [Problem((), f"must have at most {counted(most, noun)}")]
    return []


def _first_repeat(items: list[Any]) -> list[Problem]:
    seen: dict[object, int] = {}
    for index, item in enumerate(items):
        earlier = seen.setdefault(canonical(item), index)
        if earlier != index:
            return [Problem((index,), f"must not repeat item {earlier}")]
    return []


def _listed(values: list[Any]) -> str:
    return ", ".join(map(shown, values))
