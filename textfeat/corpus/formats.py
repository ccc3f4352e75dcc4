"""Which reader takes a file."""

import re
from pathlib import Path, PurePath

from textfeat.corpus.decoding import to_utf8
from textfeat.corpus.delimited import read_delimited, starts_with_header
from textfeat.corpus.documents import document_table, document_text
from textfeat.corpus.files import ending, name_of, read_bytes, reading
from textfeat.corpus.frames import read_parquet
from textfeat.corpus.options import Options
from textfeat.corpus.records import read_json
from textfeat.corpus.table import Table
from textfeat.corpus.word import read_word
from textfeat.corpus.workbook import read_workbook
from textfeat.errors import InputError, UsageError

_ENDINGS = {
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm", ".xls"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet", ".pq"),
    "txt": (".txt", ".md"),
    "docx": (".docx",),
}
FORMATS = tuple(_ENDINGS)
_UNREAD = (".pdf", ".doc", ".rtf", ".odt", ".ods", ".epub", ".fb2", ".html", ".htm", ".xml", ".tar")
# For pipes and other files whose name says nothing. CSV has no signature and takes the rest.
_SIGNATURES = {
    "xlsx": rb"PK\x03\x04",
    "parquet": rb"PAR1",
    "json": rb'(\xef\xbb\xbf)?\s*(\{|\[\s*[{"])',
}
_APPLIES_TO = {
    "separator": ("csv", "tsv"),
    "quoted": ("csv", "tsv"),
    "sheet": ("xlsx",),
    "encoding": ("csv", "tsv", "json", "jsonl", "txt"),
}


def read_file(path: Path, options: Options) -> tuple[Table, str]:
    """A file's table, and the format that it turned out to have."""
    name = name_of(path)
    if options.format is None and ending(path) in _UNREAD:
        raise InputError(
            f"{name}: {ending(path)} files are not read. Save it as one of {', '.join(FORMATS)}."
        )
    data = read_bytes(path)
    kind = options.format or _format(path, data)
    with reading(name, f"in {kind} format"):
        if kind in _APPLIES_TO["encoding"]:
            data = to_utf8(data, name, options.encoding)
        maybe_table = kind == "txt" and options.format is None
        if maybe_table and (options.separator or starts_with_header(data, options)):
            kind = "csv"
        return _read(kind, data, path, options), kind


def _format(path: Path, data: bytes) -> str:
    by_name = (kind for kind, endings in _ENDINGS.items() if ending(path) in endings)
    by_content = (kind for kind, signature in _SIGNATURES.items() if re.match(signature, data))
    return next(by_name, None) or next(by_content, "csv")


def _read(kind: str, data: bytes, path: Path, options: Options) -> Table:
    name = name_of(path)
    match kind:
        case "csv" | "tsv":
            return read_delimited(data, name, options, tabs=kind == "tsv")
        case "xlsx":
            return read_workbook(data, name, options)
        case "json" | "jsonl":
            return read_json(data.decode(), name, options, lines=kind == "jsonl")
        case "parquet":
            return read_parquet(data, name)
    text = read_word(data, name) if kind == "docx" else document_text(data, name)
    return document_table([text], [PurePath(path.name)], name)


def check_options_apply(options: Options, kinds: set[str], name: str) -> None:
    """An option that no input can use is a mistake, and is not passed over in silence."""
    for option, formats in _APPLIES_TO.items():
        value = getattr(options, option)
        if value is not None and kinds.isdisjoint(formats):
            flag = "unquoted" if value is False else option
            raise UsageError(f"--{flag} is for {', '.join(formats)} files, and {name} is not one.")
