"""The zip of JSON and arrays that feature and model files are. Loading runs no code."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.errors import InputError
from textfeat.store.atomic import replacing
from textfeat.store.chunks import Chunks

FORMAT_VERSION = 2
COLUMNS = "columns.npz"  # the main file in a folder of shards
# We write entries unpacked. Repacking gains 20-fold at best, so more than this is a zip bomb.
_MOST_PACKING = 100
_MANIFEST = "textfeat"


def write_archive(path: Path, kind: str, tree: Mapping[str, Any], **entries: Any) -> None:
    """`tree` is JSON with arrays as further leaves. `entries` are stored under their own names."""

    def set_aside(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray | Chunks):
            raise TypeError(f"A {type(value).__name__} cannot be saved.")
        name = f"array{len(entries)}"
        entries[name] = value
        return {"$array": name}

    manifest = {"kind": kind, "format_version": FORMAT_VERSION, **tree}
    text = json.dumps(manifest, default=set_aside).encode()
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        if kind != "model":
            entries[_MANIFEST] = np.array(text)  # an .npz holds nothing but arrays
        else:
            archive.writestr(zipfile.ZipInfo(f"{_MANIFEST}.json"), text)
        for name, array in entries.items():
            # A bare ZipInfo has a fixed date, so the same content gives the same bytes.
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as entry:
                _write(array if isinstance(array, Chunks) else Chunks.of(np.asarray(array)), entry)


def _write(chunks: Chunks, entry: IO[bytes]) -> None:
    header = {"descr": chunks.dtype.str, "fortran_order": False, "shape": chunks.shape}
    np.lib.format.write_array_header_1_0(entry, header)
    for content in chunks.contents:
        entry.write(content.ravel().view(np.uint8).data)


class Archive:
    def __init__(self, path: Path, file: zipfile.ZipFile) -> None:
        self.path, self._file = path, file
        unpacked = sum(entry.file_size for entry in file.infolist())
        if unpacked > 2**26 + _MOST_PACKING * path.stat().st_size:
            raise InputError(
                f"{path} unpacks to {unpacked / 2**30:.1f} GB. "
                f"The limit is {_MOST_PACKING} times the file's size."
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

    def length(self, name: str) -> int:
        with self._file.open(f"{name}.npy") as entry:
            np.lib.format.read_magic(entry)
            return int(np.lib.format.read_array_header_1_0(entry)[0][0])

    def checksum(self) -> int:
        return zlib.crc32(repr([entry.CRC for entry in self._file.infolist()]).encode())

    def json(self, name: str) -> Any:
        return json.loads(self.array(name).tobytes())


def is_saved(path: Path) -> bool:
    """Whether the file or folder is one of ours, or by its name means to be."""
    if path.suffix.lower() in (".npz", ".model") or (path / COLUMNS).is_file():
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
        if not file.seekable():
            file.close()
            raise InputError(f"{path} is a pipe, and a zip is read from its end. Name the file.")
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
