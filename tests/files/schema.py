"""The schema of the project file, as text. Run as a module, it writes this version's snapshot and fixtures."""

from typing import get_args, get_origin, get_type_hints

import numpy as np
from msgspec import inspect

from archclust.analysis.saved import SAVED_STAGES
from archclust.engine.catalogue import DISTANCES, METHODS, SCHEMES, TRANSFORMS, parameters_of
from archclust.engine.parameters import ChoiceParameter
from archclust.io.project_arrays import scalar_of
from archclust.io.project_file import VERSION, FileContents, save_project
from archclust.model.cells import Status
from tests.files.full_project import FIXTURES, full_project
from tests.files.worked_projects import WORKED_PROJECTS

RECORDS = (inspect.DataclassType, inspect.StructType, inspect.NamedTupleType)


def snapshot_path(version):
    return FIXTURES / f"version-{version}.schema.txt"


def schema():
    """A line for each place in the JSON with its type, and for each name or code that may stand there."""
    lines = describe(inspect.type_info(FileContents), "file", {})
    for name, saved in SAVED_STAGES.items():
        lines += describe(inspect.type_info(saved.outcome_type), f"outcome<{name}>", {})
    lines += [f"status of a cell: {status.value}" for status in Status]
    for kind, names in {"transform": TRANSFORMS, "distance": DISTANCES, "method": METHODS, "scheme": SCHEMES}.items():
        lines += [f"{kind}: {name}" for name in names]
    for parameter in parameters_of([*TRANSFORMS.values(), *DISTANCES.values(), *METHODS.values()]):
        lines.append(f"parameter: {parameter.name}, which is {parameter.default!r} where a recipe does not set it")
        if isinstance(parameter, ChoiceParameter):
            lines += [f"{parameter.name}: {name}" for name in parameter.choices]
    return sorted(set(lines))


def describe(kind, path, enclosing):
    """The names of classes are no part of the format. `enclosing` has the path of each record that this lies in."""
    if isinstance(kind, inspect.Metadata):
        return describe(kind.type, path, enclosing)
    if isinstance(kind, RECORDS):
        return describe_record(kind, path, enclosing)
    if isinstance(kind, inspect.UnionType):
        return [line for member in kind.types for line in describe(member, path, enclosing)]
    if isinstance(kind, inspect.TupleType):
        return [line for i, item in enumerate(kind.item_types) for line in describe(item, f"{path}[{i}]", enclosing)]
    if isinstance(kind, inspect.CollectionType):
        return describe(kind.item_type, f"{path}[]", enclosing)
    if isinstance(kind, inspect.DictType):
        return describe(kind.value_type, f"{path}{{}}", enclosing)
    if isinstance(kind, inspect.EnumType):
        return [f"{path}: {member.value!r}" for member in kind.cls]
    if isinstance(kind, inspect.LiteralType):
        return [f"{path}: {value!r}" for value in kind.values]
    if isinstance(kind, inspect.CustomType):
        return [f"{path}: array"]
    return [f"{path}: {type(kind).__name__.removesuffix('Type').lower()}"]


def describe_record(kind, path, enclosing):
    if getattr(kind, "tag", None) is not None:
        path += f"<{kind.tag_field}={kind.tag}>"
    if kind.cls in enclosing:
        return [f"{path}: as {enclosing[kind.cls]}"]
    lines = [f"{path}: record"]
    hints = get_type_hints(kind.cls)
    for field in kind.fields:
        lines += [f"{path}.{field.encode_name}: of {name}" for name in array_scalars(hints[field.name])]
        lines += describe(field.type, f"{path}.{field.encode_name}", enclosing | {kind.cls: path})
    return lines


def array_scalars(hint):
    """msgspec's description leaves out the type of an array's elements."""
    if get_origin(hint) is np.ndarray:
        return [scalar_of(hint).__name__]
    return [name for argument in get_args(hint) for name in array_scalars(argument)]


if __name__ == "__main__":
    snapshot_path(VERSION).write_text("\n".join(schema()) + "\n", encoding="utf-8")
    save_project(*full_project(), FIXTURES / f"version-{VERSION}.archclust")
    for name, worked_project in WORKED_PROJECTS.items():
        save_project(*worked_project(), FIXTURES / f"version-{VERSION}-{name}.archclust")
