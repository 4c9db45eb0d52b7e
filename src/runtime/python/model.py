"""The base of generated models, which go to JSON and back with nothing added, dropped or reordered."""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, SerializerFunctionWrapHandler, model_serializer

_Self = TypeVar("_Self", bound="Model")


class Model(BaseModel):
    """A JSON object with typed attributes. Its schema is checked when it is written, however it was made."""

    # Even where the schema forbids unknown keys they are kept, so that a write refuses them and none vanishes.
    model_config = ConfigDict(
        extra="allow",
        strict=True,
        populate_by_name=True,
        serialize_by_alias=True,
        protected_namespaces=(),
        defer_build=True,
    )

    # The optional attributes that may be null. In the other optional ones, None stands for absent.
    __nullable__: ClassVar[tuple[str, ...]] = ()

    # `typing.Self` needs Python 3.11.
    def model_copy(self: _Self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> _Self:  # noqa: PYI019
        """As pydantic's, but `update` may name a field by its JSON key too."""
        attributes = layout_of(type(self)).attributes
        renamed = {attributes.get(key, key): value for key, value in (update or {}).items()}
        return super().model_copy(update=renamed, deep=deep)

    @model_serializer(mode="wrap")
    def _without_absent_keys(self, serialize: SerializerFunctionWrapHandler) -> Any:
        dumped = serialize(self)
        # pydantic also comes here with whatever else it finds where a model is declared.
        if isinstance(self, Model):
            layout = layout_of(type(self))
            for attribute in layout.optional:
                key = layout.keys[attribute] if layout.keys[attribute] in dumped else attribute
                if dumped.get(key) is None and not _is_null(self, attribute):
                    dumped.pop(key, None)
        return dumped


class Layout(NamedTuple):
    """How a model's attributes stand to the keys of its JSON."""

    keys: dict[str, str]
    attributes: dict[str, str]
    optional: tuple[str, ...]
    # Whether any attribute differs from its key.
    renames: bool


@cache
def layout_of(model: type[Model]) -> Layout:
    fields = model.model_fields
    keys = {
        name: name if field.serialization_alias is None else field.serialization_alias for name, field in fields.items()
    }
    return Layout(
        keys=keys,
        attributes={key: name for name, key in keys.items()},
        optional=tuple(name for name, field in fields.items() if not field.is_required()),
        renames=any(name != key for name, key in keys.items()),
    )


class _SetInOrder(set[str]):
    """A `model_fields_set` that knows where unknown keys stood among the others. Copies and pickles keep it."""

    order: tuple[str, ...] = ()


class WholeFloat(int):
    """An integer that its file spells as a float, such as `1.0`, and that is written back so."""

    written: float


class KeyClashError(Exception):
    """A model holds two values for one key."""


def model_from(model: type[Model], layout: Layout, members: dict[str, Any]) -> Model:
    """Wraps members that have passed the schema, and keeps the dict. Validating by pydantic would coerce them."""
    values, unknown = members, {}
    if layout.renames or not members.keys() <= layout.attributes.keys():
        values = {layout.attributes[key]: item for key, item in members.items() if key in layout.attributes}
        unknown = {key: item for key, item in members.items() if key not in layout.attributes}
    given = set(values)
    if unknown:
        given = _SetInOrder(given | (unknown.keys() - layout.keys.keys()))
        given.order = tuple(members)
    for attribute in layout.optional:
        if attribute not in values:
            values[attribute] = None

    instance = object.__new__(model)
    assign = object.__setattr__
    assign(instance, "__dict__", values)
    assign(instance, "__pydantic_fields_set__", given)
    assign(instance, "__pydantic_extra__", unknown)
    assign(instance, "__pydantic_private__", None)
    return instance


def members_of(instance: Model) -> dict[str, Any]:
    """A model's JSON keys with their values, in a new dict, in the order in which they were read."""
    layout = layout_of(type(instance))
    members = instance.__dict__.copy()
    for attribute in layout.optional:
        if members.get(attribute) is None and not _is_null(instance, attribute):
            members.pop(attribute, None)
    unknown = instance.__pydantic_extra__
    if not unknown and not layout.renames:
        return members

    pairs = [*((layout.keys.get(name, name), item) for name, item in members.items()), *(unknown or {}).items()]
    members = {}
    for key, item in pairs:
        if key in members:
            raise KeyClashError(key)
        members[key] = item
    given = instance.__pydantic_fields_set__
    order = given.order if isinstance(given, _SetInOrder) else ()
    return {key: members[key] for key in order if key in members} | members


def _is_null(instance: Model, attribute: str) -> bool:
    """Whether an optional attribute that holds None stands for null, rather than for an absent key."""
    return attribute in instance.__nullable__ and attribute in instance.__pydantic_fields_set__
