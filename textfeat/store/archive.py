"""The zip of JSON and arrays that feature and model files are. Loading runs no code."""

import json
import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.errors import InputError
from textfeat.store.atomic import replacing

FORMAT_VERSION = 1
MOST_UNPACKED = 64 * 2**30
# We write entries unpacked. Repacking gains 20-fold at best, so more than this is a zip bomb.
_MOST_PACKING = 100
_MANIFEST = "textfeat"


def write_archive(path: Path, kind: str, tree: Mapping[str, Any], **entries: Any) -> None:
    """`tree` is JSON with arrays as further leaves. `entries` are stored under their own names."""

    def set_aside(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"A {type(value).__name__} cannot be saved.")
        name = f"array{len(entries)}"
        entries[name] = value
        return {"$array": name}

    manifest = {"kind": kind, "format_version": FORMAT_VERSION, **tree}
    text = json.dumps(manifest, default=set_aside).encode()
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        if kind == "features":
            entries[_MANIFEST] = np.array(text)  # an .npz holds nothing but arrays
        else:
            archive.writestr(zipfile.ZipInfo(f"{_MANIFEST}.json"), text)
        for name, array in entries.items():
            # A bare ZipInfo has a fixed date, so the same content gives the same bytes.
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, np.asarray(array), allow_pickle=False)


def json_array(value: object) -> Array:
    return np.array(json.dumps(value).encode())


class Archive:
    def __init__(self, path: Path, file: zipfile.ZipFile) -> None:
        self._file = file
        unpacked = sum(entry.file_size for entry in file.infolist())
        if unpacked > min(MOST_UNPACKED, 2**26 + _MOST_PACKING * path.stat().st_size):
            raise InputError(
                f"{path} unpacks to {unpacked / 2**30:.1f} GB. The limit is "
                f"{MOST_UNPACKED // 2**30} GB, and {_MOST_PACKING} times the file's size."
            )
        if f"{_MANIFEST}.json" in file.namelist():
            text = file.read(f"{_MANIFEST}.json")
        elif f"{_MANIFEST}.npy" in file.namelist():
            text = self.array(_MANIFEST).item()
        else:
            raise InputError(f"{path} is not a textfeat feature or model file.")
        if (version := json.loads(text)["format_version"]) > FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {version}, and this textfeat reads up to "
                f"{FORMAT_VERSION}. Upgrade textfeat to open the newer file."
            )
        self.tree = json.loads(text, object_hook=self._with_arrays)

    def _with_arrays(self, node: dict[str, Any]) -> object:
        return self.array(node["$array"]) if "$array" in node else node

    def array(self, name: str) -> Array:
        info = self._file.getinfo(f"{name}.npy")
        with self._file.open(info) as entry:
            np.lib.format.read_magic(entry)
            shape, _, dtype = np.lib.format.read_array_header_1_0(entry)
            # This also makes sure that the entry is read to its end, where its checksum is tested.
            require(entry.tell() + math.prod(shape) * dtype.itemsize == info.file_size)
            entry.seek(0)
            return np.lib.format.read_array(entry, allow_pickle=False)

    def json(self, name: str) -> Any:
        return json.loads(self.array(name).item())


def is_archive(path: Path) -> bool:
    """Whether the file is one of ours, or by its name means to be."""
    if path.suffix.lower() in (".npz", ".model"):
        return True
    try:
        if not path.is_file():
            return False
        with zipfile.ZipFile(path) as file:
            return bool({f"{_MANIFEST}.json", f"{_MANIFEST}.npy"} & set(file.namelist()))
    except (OSError, zipfile.BadZipFile):
        return False


@contextmanager
def read_archive(path: Path) -> Iterator[Archive]:
    """Whatever goes wrong while the block reads is reported as damage."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        with file, zipfile.ZipFile(file) as opened:
            yield Archive(path, opened)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{path} is truncated or damaged, or not a textfeat feature or model file. "
            "Make it again with `textfeat vectorize` or `textfeat classify --save`."
        ) from error


def require(condition: object) -> None:
    """Kernels check no bounds, so every index that comes from a file is checked on loading."""
    if not condition:
        raise ValueError("The file's parts do not fit together.")
