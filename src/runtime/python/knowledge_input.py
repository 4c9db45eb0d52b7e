from collections.abc import Mapping
from typing import Any, get_args

from .errors import StateValidationError
from .json_value import ABSENT
from .knowledge_results import FactStatus
from .knowledge_slot import Rules
from .limits import MAX_NOTE_LENGTH
from .problem import Problem
from .schema_validator import SchemaCompiler, Validator, valid_copy

# A fact is a statement, not a document.
_MAX_FACT_BYTES = 64 * 1024
_NAME = {"type": "string", "minLength": 1, "maxLength": 1024}
_TEXT = {"type": "string"}
_FRACTION = {"type": "number", "minimum": 0, "maximum": 1}


class KnowledgeInput:
    """Checks what agents pass in, and gives plain copies. A misspelt part would otherwise match every fact."""

    def __init__(self, rules: Mapping[str, Rules], definitions: Mapping[str, Any], *, only_declared: bool) -> None:
        self._rules = rules
        self._declared = {"enum": list(rules)} if only_declared else None
        self._schemas = SchemaCompiler(definitions)
        self._validators: dict[str, Validator] = {}

    def assertion(self, given: Mapping[str, object]) -> dict[str, Any]:
        source = {"type": ["string", "null"], "maxLength": MAX_NOTE_LENGTH}
        triple = {"subject": _NAME, "predicate": self._declared or _NAME, "object": True}
        fact = self._checked("a fact", given, _closed({**triple, "source": source, "confidence": _FRACTION}, *triple))
        if (schema := self._rules.get(fact["predicate"], {}).get("schema")) is not None:
            self._checked(f"a fact of {fact['predicate']}", fact, {"properties": {"object": schema}})
        return fact

    def pattern(self, given: Mapping[str, object]) -> dict[str, Any]:
        parts = {"subject": _TEXT, "predicate": self._declared or _TEXT, "object": True, "agent": _TEXT}
        others = {"source": _TEXT, "run": _TEXT, "id": _TEXT, "status": {"enum": list(get_args(FactStatus))}}
        return self._checked("a pattern of facts", given, _closed({**parts, **others, "min_confidence": _FRACTION}))

    def scope(self, subject: str | None, predicate: str | None) -> dict[str, Any]:
        schema = _closed({"subject": _TEXT, "predicate": self._declared or _TEXT})
        return self._checked("a scope of facts", {"subject": subject, "predicate": predicate}, schema)

    def reason(self, reason: str | None) -> dict[str, Any]:
        schema = _closed({"reason": {"type": "string", "maxLength": MAX_NOTE_LENGTH}})
        return self._checked("a reason", {"reason": reason}, schema)

    def _checked(self, subject: str, given: Mapping[str, object], schema: dict[str, Any]) -> dict[str, Any]:
        """None stands for a part that is not given, but for an object, which can be null."""
        validate = self._validators.get(subject) or self._validators.setdefault(
            subject, self._schemas.validator(schema)
        )
        parts = {key: part for key, part in given.items() if part is not (ABSENT if key == "object" else None)}
        checked: dict[str, Any] = valid_copy(subject, parts, validate, _MAX_FACT_BYTES)
        return checked


def joined(whole: object, parts: Mapping[str, object]) -> dict[str, object]:
    """The parts that were given as a mapping, and those that were given as keywords."""
    if whole is not None and not isinstance(whole, Mapping):
        raise StateValidationError("a pattern of facts", [Problem((), "must be a dict, or be given as keywords")])
    given = {key: part for key, part in parts.items() if part is not (ABSENT if key == "object" else None)}
    return {**(whole or {}), **given}


def _closed(properties: Mapping[str, object], *required: str) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}
