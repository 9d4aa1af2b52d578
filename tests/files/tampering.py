"""Taking a project file apart, and putting it together again with sound checksums."""

import io
import json
import zipfile

import numpy as np

from archclust.io.project_file import JSON_MEMBER


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return json.loads(members.pop(JSON_MEMBER)), members


def pack(path, document, members):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(JSON_MEMBER, json.dumps(document))
        for name, content in members.items():
            archive.writestr(name, content)


def rewritten(path, change):
    document, members = unpacked(path)
    change(document, members)
    pack(path, document, members)
    return path


def decoded(name, content):
    if name.endswith(".json"):
        return np.array(json.loads(content), object)
    return np.load(io.BytesIO(content))


def encoded(array):
    if array.dtype == object:
        return json.dumps(array.tolist()).encode()
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def outcome_of(document, stage, k=None):
    """Of the first analysis."""
    (outcome,) = [each["outcome"] for each in document["results"][0] if (each["stage"], each["k"]) == (stage, k)]
    return outcome


def places(value, place=(), shape=""):
    """Yields each value in the JSON with its place, and a shape that is the same for all the items of a list."""
    yield place, shape, value
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from places(inner, (*place, name), f"{shape}{value.get('stage', '')}.{name}")
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from places(inner, (*place, index), f"{shape}[]")


def at(document, place):
    for step in place:
        document = document[step]
    return document
