"""Time and peak memory of whole commands, on awkward inputs at one size and ten times it.

TEXTFEAT_DATA=FOLDER python benchmarks/scaling.py
"""

import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import corpus_frame, print_row, run_textfeat


def measure(folder, *arguments):
    took, peak, _ = run_textfeat(*arguments, folder=folder)
    return f"{took:.1f} s, {peak:,} MB"


def filling(text, megabytes):
    data = text.encode()
    return (data * (megabytes * 10**6 // len(data) + 1))[: megabytes * 10**6].decode(
        errors="ignore"
    )


def write_inputs(folder):
    english = " ".join(" ".join(corpus_frame("en_works").text).split())
    han = re.sub("[^\u4e00-\u9fff]", "", "".join(corpus_frame("red_chamber").text))
    sentences = corpus_frame("spooky.train").text.to_numpy(object)
    for size in 10, 100:
        (folder / f"line{size}.txt").write_text(filling(english, size), encoding="utf-8")
        (folder / f"han{size}.txt").write_text(filling(han, size), encoding="utf-8")
        (folder / f"word{size}.txt").write_text(filling("не", size), encoding="utf-8")
        rows = pd.DataFrame({"text": np.resize(sentences, size * 6600)})
        rows.to_csv(folder / f"rows{size}.csv", index=False)
    # Each class is a stretch of one novel, cut into ten texts.
    for classes in 100, 1000:
        starts = [len(english) // 1000 * c + 500 * t for c in range(classes) for t in range(10)]
        texts = [english[start : start + 500] for start in starts]
        labels = np.repeat(range(classes), 10)
        pd.DataFrame({"label": labels, "text": texts}).to_csv(folder / f"classes{classes}.csv")


def main():
    print_row("Input", "1x", "10x")
    print_row(*["---"] * 3)
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for name, file in [
            ("short rows", "rows{}.csv"),
            ("one line of English", "line{}.txt"),
            ("one unbroken Han run", "han{}.txt"),
            ("one word", "word{}.txt"),
        ]:
            runs = (
                measure(folder, "vectorize", file.format(size), "--ngram", "1-2")
                for size in (10, 100)
            )
            print_row(f"`vectorize --ngram 1-2`, {name}, 10 and 100 MB", *runs)
        train = "--no-evaluate", "--save", "model"
        runs = (measure(folder, "classify", f"classes{count}.csv", *train) for count in (100, 1000))
        print_row("`classify --no-evaluate --save`, 100 and 1,000 classes of ten texts", *runs)


if __name__ == "__main__":
    main()
