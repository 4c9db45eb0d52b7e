import copy
import datetime
import enum
import json
import pickle
import re

import pydantic
import pytest
from fleet_py import Class, Odd, ShapesItemCircle, ShapesItemDot, StateValidationError, UsageError

ODD = {
    "json": None,
    "unknown": [1.0, {"a": True}],
    "my-piece": 3.0,
    "class_": "an unknown key with a field's name",
    "2fast": 1,
    "children": [{"children": [], "copy": "inner"}, {}],
    "class": "c",
    "résumé": "r",
    "_private": False,
    "model_config": "m",
}


def saved(value):
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


@pytest.fixture
def odd(me):
    me.state.my_piece.write(ODD)
    return me.state.my_piece.read()


def test_awkward_keys_become_attributes(odd):
    assert (odd.class_, odd.my_piece, odd.field_2fast, odd.résumé) == ("c", 3, 1, "r")
    assert (odd.private_, odd.model_config_, odd.json_, odd.copy_) == (False, "m", None, None)
    assert isinstance(odd.children[0], Odd)
    assert list(range(odd.my_piece)) == [0, 1, 2]
    assert list(odd.model_extra) == ["unknown", "class_"]


def test_a_description_is_a_docstring():
    assert Odd.__doc__ == 'Ends with """ and \\N, \u202e then a quote"'


@pytest.mark.parametrize(
    "remake",
    [lambda odd: odd, Odd.model_copy, copy.copy, copy.deepcopy, lambda odd: pickle.loads(pickle.dumps(odd))],
)
def test_a_model_is_written_back_byte_for_byte(me, odd, tmp_path, remake):
    me.state["my-piece"].write(remake(odd))
    assert (tmp_path / "odd.json").read_text("utf-8") == saved(ODD)


def test_a_dump_has_the_keys_of_the_json(odd):
    assert odd.model_dump() == json.loads(odd.model_dump_json()) == ODD


def test_a_change_touches_only_its_key(me, odd, tmp_path):
    odd.children[1].json_ = None
    odd.résumé = None
    del odd.json_
    me.state.my_piece.write(odd.model_copy(update={"class": "by key", "private_": True}))
    expected = {key: value for key, value in ODD.items() if key not in ("résumé", "json")}
    expected |= {"class": "by key", "_private": True, "children": [ODD["children"][0], {"json": None}]}
    assert (tmp_path / "odd.json").read_text("utf-8") == saved(expected)


def test_a_new_model_has_only_the_keys_that_it_was_given(me, tmp_path):
    me.state.my_piece.write(Odd(class_="c", json_=None, copy_=None, children=[Odd.model_validate({"2fast": 0.5})]))
    assert json.loads((tmp_path / "odd.json").read_text()) == {"class": "c", "json": None, "children": [{"2fast": 0.5}]}


def test_a_key_that_is_set_twice_is_refused(me, odd):
    setattr(odd, "my-piece", 4)
    with pytest.raises(StateValidationError, match="is set twice"):
        me.state.my_piece.write(odd)


def assigned(**values):
    model = Class(n=1)
    for name, value in values.items():
        setattr(model, name, value)
    return model


@pytest.mark.parametrize(
    "make",
    [
        assigned,
        lambda **values: Class(n=1).model_copy(update=values),
        lambda **values: Class.model_construct(**{"n": 1, **values}),
    ],
)
@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"n": "1"}, "n must be an integer, not a string"),
        ({"n": True}, "n must be an integer, not a boolean"),
        ({"n": None}, "n must be an integer, not null"),
        ({"n": 2**53}, "n is an integer beyond"),
        ({"x": float("nan")}, "x is NaN"),
        ({"typo": 1}, "typo is not allowed"),
    ],
)
def test_a_model_is_validated_however_it_was_made(me, make, values, reason):
    with pytest.raises(StateValidationError, match=reason):
        me.state.class_.write(make(**values))
    assert not me.state.class_.exists()


def test_a_constructor_does_not_coerce():
    with pytest.raises(pydantic.ValidationError):
        Class(n="1")


def test_a_union_gives_the_model_of_the_branch_that_fits(me):
    me.state.shapes.write([{"id": 1, "kind": "dot", "r": 5}, ShapesItemCircle(id=2, kind="circle", r=0.5)])
    dot, circle = me.state.shapes.read()
    assert (type(dot), type(circle)) == (ShapesItemDot, ShapesItemCircle)
    assert (dot.id, dot.model_extra, circle.r) == (1, {"r": 5}, 0.5)


class Colour(str, enum.Enum):
    RED = "red"


class Level(enum.IntEnum):
    HIGH = 2


class Own(pydantic.BaseModel):
    level: Level


def test_values_that_json_can_hold_are_converted(me):
    me.state.any.write({Colour.RED: (Colour.RED, Own(level=Level.HIGH))})
    assert repr(me.state.any.read()) == "{'red': ['red', {'level': 2}]}"


def cycle():
    items = []
    items.extend([items, items])
    return items


def doubled(times):
    value = ["x" * 1000]
    for _ in range(times):
        value = [value, value]
    return value


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ({"a": {1: "x"}}, "a has a key of type int"),
        ([{1}], "[0] is an instance of set"),
        ({"at": datetime.date.min}, "at is an instance of date"),
        ([b"x"], "[0] is an instance of bytes"),
        (["\ud83d\ude00"], "[0] holds a surrogate pair as two characters"),
        (cycle(), "the value is nested more than 128 levels deep, or contains itself"),
        (doubled(100), "the value is larger than the limit of 16 MiB"),
    ],
)
def test_other_values_are_refused_with_their_place(me, value, reason):
    with pytest.raises(StateValidationError, match=re.escape(reason)):
        me.state.any.write(value)


def test_a_read_is_the_readers_own_copy(me):
    me.state.seen.read().append(1)
    assert me.state.seen.read() == []


def test_update_refuses_a_function_that_would_lose_the_value(me):
    async def later(seen):
        return seen

    with pytest.raises(UsageError, match="returned None"):
        me.state.seen.update(lambda seen: seen.append(1))
    with pytest.raises(UsageError, match="must be synchronous"):
        me.state.seen.update(later)
    with pytest.raises(UsageError, match="inside the function given to update"):
        me.state.seen.update(lambda _seen: me.state.count.update(lambda count: count + 1))
    assert not me.state.seen.exists()
    assert tuple(me.state.seen.update(lambda _seen: None)) == (None, 1)
    assert me.state.first.update(lambda nothing: [nothing]).value == [None]
