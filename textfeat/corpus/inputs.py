"""From what the caller named to its inputs, opened one by one."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from textfeat.corpus import limits
from textfeat.corpus.documents import DOCUMENT_ENDINGS, find_documents, open_documents
from textfeat.corpus.files import STDIN, ending, name_of, reading
from textfeat.corpus.formats import check_options_apply, open_file
from textfeat.corpus.frames import is_frame, read_frame
from textfeat.corpus.listing import and_more
from textfeat.corpus.options import Options
from textfeat.corpus.pieces import Source, held
from textfeat.errors import UsageError


def open_sources(source: Any, options: Options, size: int) -> tuple[str, Iterator[Source]]:
    """A name for messages, and the inputs in the order given, with pieces of about `size` bytes."""
    if is_frame(source):
        table = read_frame(source)
        check_options_apply(options, set(), table.name)
        return table.name, iter([held(table, size)])
    paths = _paths(source)
    name = name_of(paths[0]) + and_more(len(paths) - 1)
    return name, _opened(paths, name, options, size)


def _opened(paths: list[Path], name: str, options: Options, size: int) -> Iterator[Source]:
    found = {path: _documents_in(path, options) for path in paths}

    # Poe/*.txt Shelley/*.txt, and Poe/ Shelley/, mean the same as the folder above them.
    flat = all(found.values()) and all(path in (f, f.parent) for path in paths for f in found[path])
    if len(paths) > 1 and flat:
        files = [file for path in paths for file in found[path]]
        root = os.path.commonpath([os.path.normpath(file.absolute().parent) for file in files])
        check_options_apply(options, {"txt"}, name)
        yield open_documents(files, Path(root), name, options, size)
        return
    kinds = set()
    for path in paths:
        if found[path] not in ([], [path]):
            source, kind = open_documents(found[path], path, str(path), options, size), "txt"
        else:
            source, kind = open_file(path, options, size)
            source = replace(source, files=() if path == STDIN else (path,))
        kinds.add(kind)
        if path == paths[-1]:
            check_options_apply(options, kinds, name)
        yield source


def _paths(source: Any) -> list[Path]:
    several = isinstance(source, Iterable) and not isinstance(source, str)
    items = list(source) if several else [source]
    if not items or not all(isinstance(item, str | os.PathLike) and item != "" for item in items):
        raise UsageError("A corpus is a path, a list of paths, or a pandas or Polars frame.")
    paths = [Path(item) for item in items]
    if len(set(paths)) < len(paths):
        twice = next(path for path in paths if paths.count(path) > 1)
        raise UsageError(f"{name_of(twice)} is named twice.")
    return paths


def _documents_in(path: Path, options: Options) -> list[Path]:
    """A folder's documents, the path itself if it is one, and nothing for a table."""
    if path == STDIN:
        return []
    with reading(str(path), "a path"):
        size = path.stat().st_size
    if path.is_dir():
        if options.format not in (None, "txt", "docx"):
            raise UsageError(f"{path} is a folder, which is read as txt or docx. Name its files.")
        return find_documents(path, options)
    if options.separator or f".{options.format or ending(path)[1:]}" not in DOCUMENT_ENDINGS:
        return []
    limits.check_document(size, str(path))
    return [path]
