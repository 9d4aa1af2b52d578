"""The arrays of a project file, each of which is a member of its zip archive."""

import json
import zipfile
from typing import Any, get_args

import msgspec
import numpy as np


class ArrayWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names: dict[int, str] = {}

    def encode(self, value: np.ndarray | np.generic) -> Any:
        """Returns what stands for a NumPy value in the JSON: a plain number, or the name of the array's member."""
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in self._names:  # most arrays of the table are also those of the table as imported
            self._names[id(value)] = self._write(value)
        return self._names[id(value)]

    def _write(self, array: np.ndarray) -> str:
        holds_texts = array.dtype == object
        suffix = ".json" if holds_texts else ".npy"
        name = f"arrays/{len(self._names)}{suffix}"
        with self._archive.open(name, "w", force_zip64=True) as member:
            if holds_texts:
                member.write(json.dumps(array.tolist()).encode())
            else:
                np.lib.format.write_array(member, array, allow_pickle=False)
        return name


class ArrayReader:
    """Reads each member once, so that tables which shared an array share it again."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._arrays: dict[str, np.ndarray] = {}

    def member(self, name: str) -> np.ndarray:
        """Returns the array that a member holds."""
        if name not in self._arrays:
            self._arrays[name] = self._read(name)
        return self._arrays[name]

    def decode(self, array_type: Any, name: str) -> np.ndarray:
        """Returns a member's array as one of the types of model/arrays.py, such as Floats."""
        scalar = scalar_of(array_type)
        array = self.member(name)
        if (scalar is np.object_) != (array.dtype == object):
            raise TypeError("Texts and numbers are mixed up")
        return array.astype(scalar, casting="same_kind", copy=False)

    def _read(self, name: str) -> np.ndarray:
        if name.endswith(".json"):
            texts = msgspec.convert(json.loads(self._archive.read(name)), list[str])
            return np.array(texts, object)
        with self._archive.open(name) as member:
            array = np.lib.format.read_array(member, allow_pickle=False)
            member.read()  # to the end, where the checksum is tested
        return array


def scalar_of(array_type: Any) -> type:
    """Returns the type of the elements of an `NDArray[...]`."""
    _shape, dtype = get_args(array_type)
    (scalar,) = get_args(dtype)
    return scalar
