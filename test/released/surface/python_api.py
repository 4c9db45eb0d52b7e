"""Prints all that can be reached from the generated package's exports, as JSON rows of [verb, path, word]."""

import importlib
import inspect
import json
import sys
import typing

sys.path.insert(0, ".")
package = importlib.import_module("generated.fleet_py")
models = importlib.import_module("generated.fleet_py.models")
exports = {name: getattr(package, name) for name in package.__all__}
rows = []


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith(package.__name__)


def hints_of(thing):
    """A recursive alias is a string, whose names are those of the models."""
    return typing.get_type_hints(thing, localns=vars(models))


def visit_call(path, function, above):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    rows.append(["has", path, "(async)" if inspect.iscoroutinefunction(function) else "(call)"])
    for index, parameter in enumerate(parameters, 1):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.kind != parameter.KEYWORD_ONLY:
            rows.append(["has", path, f"${index}"])
        if parameter.kind != parameter.POSITIONAL_ONLY:
            rows.append(["has", path, parameter.name])
        if parameter.default is parameter.empty:
            rows.append(["needs", path, parameter.name if parameter.kind == parameter.KEYWORD_ONLY else f"${index}"])
    visit_type(f"{path}()", hints_of(function).get("return"), above)


def visit_type(path, hint, above):
    kind = typing.get_origin(hint) or hint
    if not (inspect.isclass(kind) and is_ours(kind)):
        for argument in typing.get_args(hint):
            visit_type(path, argument, above)
        return
    # An exported class is recorded once, under its own name.
    named = [name for name, each in exports.items() if (typing.get_origin(each) or each) is kind]
    if above and named:
        rows.append(["has", path, f"({named[0]})"])
    elif kind not in above:
        visit_members(path, kind, [*above, kind])
        for argument in typing.get_args(hint):
            visit_type(f"{path}[]", argument, [*above, kind])


def visit_members(path, kind, above):
    hints = hints_of(kind)
    for owner in filter(is_ours, kind.__mro__):
        for name in {*vars(owner), *inspect.get_annotations(owner)}:
            member = inspect.getattr_static(kind, name, None)
            if name == "__call__":
                visit_call(path, member, above)
            if name.startswith(("_", "model_")):
                continue
            rows.append(["has", path, name])
            if inspect.isfunction(member):
                visit_call(f"{path}.{name}", member, above)
            elif isinstance(member, property):
                visit_type(f"{path}.{name}", hints_of(member.fget).get("return"), above)
            else:
                visit_type(f"{path}.{name}", hints.get(name), above)


for name, each in exports.items():
    rows.append(["has", "python", name])
    if inspect.isfunction(each):
        visit_call(f"python {name}", each, [each])
    else:
        visit_type(f"python {name}", each, [])
print(json.dumps(rows))
