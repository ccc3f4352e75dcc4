"""Which reader takes a file."""

import re
from pathlib import Path, PurePath

from textfeat.corpus.delimited import open_delimited, starts_with_header
from textfeat.corpus.documents import document_table, document_text
from textfeat.corpus.docx import read_word
from textfeat.corpus.files import File, ending, name_of, reading
from textfeat.corpus.json_files import open_json
from textfeat.corpus.limits import WHOLE
from textfeat.corpus.options import Options
from textfeat.corpus.parquet import open_parquet
from textfeat.corpus.pieces import Source, held
from textfeat.corpus.text_files import Text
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


def open_file(path: Path, options: Options, size: int) -> tuple[Source, str]:
    """A file's rows, and the format that it turned out to have."""
    name = name_of(path)
    if options.format is None and ending(path) in _UNREAD:
        raise InputError(
            f"{name}: {ending(path)} files are not read. Save it as one of {', '.join(FORMATS)}."
        )
    file = File(path, whole=size == WHOLE)
    kind = options.format or _format(path, next(file.blocks(), b""))
    with reading(name, f"in {kind} format"):
        if kind == "xlsx":
            return held(read_workbook(file.read(), name, options), size), kind
        if kind == "parquet":
            return open_parquet(file, size), kind
        if kind == "docx":
            document = read_word(file.read(), name)
        else:
            text = Text(file, options.encoding)
            maybe_table = kind == "txt" and options.format is None
            if maybe_table and (options.separator or starts_with_header(text.head, options)):
                kind = "csv"
            if kind in ("csv", "tsv"):
                return open_delimited(text, options, size, tabs=kind == "tsv"), kind
            if kind in ("json", "jsonl"):
                return open_json(text, options, size, lines=kind == "jsonl"), kind
            document = document_text(text.read(), name)
        return held(document_table([document], [PurePath(path.name)], name), size), kind


def _format(path: Path, data: bytes) -> str:
    by_name = (kind for kind, endings in _ENDINGS.items() if ending(path) in endings)
    by_content = (kind for kind, signature in _SIGNATURES.items() if re.match(signature, data))
    return next(by_name, None) or next(by_content, "csv")


def check_options_apply(options: Options, kinds: set[str], name: str) -> None:
    """An option that no input can use is a mistake, and is not passed over in silence."""
    for option, formats in _APPLIES_TO.items():
        value = getattr(options, option)
        if value is not None and kinds.isdisjoint(formats):
            flag = "unquoted" if value is False else option
            raise UsageError(f"--{flag} is for {', '.join(formats)} files, and {name} is not one.")
