"""Time read_corpus beside pandas.read_csv on CSV files of about 100 MB.

    TEXTFEAT_DATA=FOLDER python benchmarks/reading.py [MEGABYTES]

pandas may keep text in Arrow arrays, while a vectorizer takes Python strings, so it is timed both
as it is and with its columns turned into lists, which is what a Corpus holds.
"""

import gzip
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from harness import print_row, seconds

from textfeat.corpus import read_batches, read_corpus

CORPORA = {
    "English, long rows": "en_works",
    "English, short rows": "spooky.train",
    "Russian, long rows": "ru_works",
    "Russian, short rows": "ru_passages.train",
    "Chinese, long rows": "zh_works",
    "Chinese, short rows": "zh_news.train",
}
RUNS = 3


def pandas_lists(path: Path) -> list[list[str]]:
    return [column.tolist() for _, column in pd.read_csv(path).items()]


READERS: dict[str, Callable[[Path], object]] = {
    "read_corpus": read_corpus,
    "read_batches": lambda path: sum(map(len, read_batches(path))),
    "read_csv": pd.read_csv,
    "read_csv + tolist": pandas_lists,
}


def build(source: Path, target: Path, size: int) -> None:
    """Repeat the rows of a corpus until the file is as near to `size` as whole copies allow."""
    header, _, rows = gzip.decompress(source.read_bytes()).partition(b"\n")
    target.write_bytes(header + b"\n" + rows * max(1, round(size / len(rows))))


def main() -> None:
    if "TEXTFEAT_DATA" not in os.environ:
        sys.exit(f"Set TEXTFEAT_DATA to a folder with {', '.join(CORPORA.values())} as .csv.gz.")
    data = Path(os.environ["TEXTFEAT_DATA"])
    megabytes = int(sys.argv[1]) if sys.argv[1:] else 100
    print(f"Seconds, best of {RUNS}; pandas {pd.__version__}; {os.cpu_count()} cores\n")
    print(f"| File | MB | {' | '.join(READERS)} |\n|---|---{'|---' * len(READERS)}|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.csv")
        for title, corpus in CORPORA.items():
            build(data / f"{corpus}.csv.gz", path, megabytes * 10**6)
            best = (seconds(partial(reader, path), RUNS) for reader in READERS.values())
            print_row(
                title, f"{path.stat().st_size / 10**6:.0f}", *(f"{each:.2f}" for each in best)
            )


if __name__ == "__main__":
    main()
