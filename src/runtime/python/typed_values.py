"""Dresses plain JSON that has passed its schema in the generated models, by the generator's shapes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias, TypedDict

from .manifest import Schema
from .model import Model, WholeFloat, layout_of, model_from
from .schema_validator import SchemaCompiler, Verdicts


class Shape(TypedDict, total=False):
    """Where a value holds models and integers. The empty shape leaves the value as it is."""

    integer: bool
    # The name of another shape.
    ref: str
    # The first alternative whose schema fits is the one.
    union: "list[tuple[Schema, Shape]]"
    items: "Shape"
    # For an object: its model, if it is not a dict, and the shapes of its declared keys and of the others.
    model: type[Model]
    properties: "dict[str, Shape]"
    others: "Shape"


_Dresser: TypeAlias = Callable[[Any, Verdicts], Any]


class TypedValues:
    def __init__(self, shapes: Mapping[str, Shape], schemas: SchemaCompiler) -> None:
        self._shapes = shapes
        self._schemas = schemas
        self._dressers: dict[str, _Dresser] = {}
        # This runs on import, in one thread. Left to its first use, building a model could race with itself.
        # A chain of models can be too long for pydantic to build. Reading and writing them needs no build.
        with suppress(RecursionError):
            for shape in shapes.values():
                if "model" in shape:
                    shape["model"].model_rebuild()

    def dress(self, shape: str, value: object) -> Any:
        """Takes the value over: its containers become part of the result."""
        return self._named(shape)(value, {})

    def _named(self, name: str) -> _Dresser:
        if name not in self._dressers:
            self._dressers[name] = self._compile(self._shapes.get(name, {}))
        return self._dressers[name]

    def _compile(self, shape: Shape) -> _Dresser:
        if "integer" in shape:
            return _as_integer
        if "ref" in shape:
            return lambda value, verdicts: self._named(shape["ref"])(value, verdicts)
        if "union" in shape:
            return self._union(shape["union"])
        if "items" in shape:
            return self._array(shape["items"])
        return self._object(shape) if shape else _as_it_is

    def _array(self, shape: Shape) -> _Dresser:
        compiled = self._compile(shape)

        def dress(items: Any, verdicts: Verdicts) -> Any:
            # A name is looked up once for the list, and not for each item.
            dress_item = self._named(shape["ref"]) if "ref" in shape else compiled
            return [dress_item(item, verdicts) for item in items] if type(items) is list else items

        return dress

    def _union(self, alternatives: list[tuple[Schema, Shape]]) -> _Dresser:
        branches = [(self._schemas.compile(schema), self._compile(shape)) for schema, shape in alternatives]

        def dress(value: object, verdicts: Verdicts) -> Any:
            for check, dress_branch in branches:
                if not check(value, verdicts):
                    return dress_branch(value, verdicts)
            return value

        return dress

    def _object(self, shape: Shape) -> _Dresser:
        declared = [(key, self._compile(each)) for key, each in shape.get("properties", {}).items()]
        others = self._compile(shape["others"]) if "others" in shape else None
        model = shape.get("model")
        layout = layout_of(model or Model)

        def dress(members: Any, verdicts: Verdicts) -> Any:
            # A schema that has `properties` but no `type` lets any other kind of value pass.
            if type(members) is not dict:
                return members
            for key, dress_member in declared:
                if key in members:
                    members[key] = dress_member(members[key], verdicts)
            if others:
                for key in members.keys() - layout.attributes.keys():
                    members[key] = others(members[key], verdicts)
            return model_from(model, layout, members) if model else members

        return dress


def _as_it_is(value: object, _verdicts: Verdicts) -> object:
    return value


def _as_integer(value: object, _verdicts: Verdicts) -> object:
    if type(value) is not float:
        return value
    whole = WholeFloat(value)
    whole.written = value
    return whole
