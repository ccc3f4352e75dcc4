"""A corpus larger than memory, on threads and on Dask: large.py FOLDER [memory] [dask] [predict]

FOLDER needs 25 GB free, and keeps the made-up corpora for the next run.
"""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from harness import corpus_frame, print_row, run_textfeat

MB = 10**6
WORDS_A_ROW = 150
NEW_WORDS = 0.1  # the share of words that are drawn from an endless lexicon


def corpus(folder, megabytes):
    """Real English over and over, with Zipf-distributed made-up words in it.

    So words and word pairs keep growing, as by Heaps's law. A small corpus is a large one's start.
    """
    path = folder / f"{megabytes}.csv"
    if path.exists():
        return path
    texts = [text for name in ("en_works", "newsgroups.train") for text in corpus_frame(name).text]
    real = np.array(" ".join(texts).replace('"', "").replace("\0", "").split(), object)
    generator, letters = np.random.default_rng(0), str.maketrans("0123456789", "ghilmnorst")
    with path.open("w", encoding="utf-8") as file:
        file.write("author,text\n")
        while file.tell() < megabytes * MB:
            start = generator.integers(len(real) - 10**5)
            words = real[start : start + 10**5].copy()
            new = generator.random(len(words)) < NEW_WORDS
            ranks = generator.zipf(1.2, new.sum()).tolist()
            words[new] = [f"w{rank % 16**8:x}".translate(letters) for rank in ranks]
            for at in range(0, len(words), WORDS_A_ROW):
                author = (start + at) * 8 // len(real)
                file.write(f'{author},"{" ".join(words[at : at + WORDS_A_ROW])}"\n')
    return path


def vectorized(source, output, *options):
    """The seconds, the peak megabytes and the size of the faster of two runs."""
    runs = []
    for _ in range(2):
        arguments = source, "--ngram", "1-2", "-o", output, "--json", *options
        runs.append(run_textfeat("vectorize", *arguments))
        shutil.rmtree(output) if output.is_dir() else output.unlink()
    took, peak, printed = min(runs)
    return took, peak, json.loads(printed)


def memory(folder):
    print_row("Text", "--memory", "Output", "Features", "Values", "Time", "Peak", "MB/s")
    for megabytes, limit, output in [
        (200, "100G", "features.npz"),
        (200, "2G", "features.npz"),
        (2000, "2G", "features.npz"),
        (200, "2G", "features.shards"),
        (2000, "2G", "features.shards"),
        (1000, "100G", "features.npz"),
    ]:
        took, peak, size = vectorized(corpus(folder, megabytes), folder / output, "--memory", limit)
        sizes = f"{size['columns']:,}", f"{size['values']:,}"
        costs = f"{took:.1f} s", f"{peak:,} MB", f"{megabytes / took:.1f}"
        print_row(f"{megabytes:,} MB", limit, output, *sizes, *costs)


@contextmanager
def cluster(folder, workers):
    from distributed import Client

    notice = folder / "scheduler.json"
    notice.unlink(missing_ok=True)
    shared = ["--scheduler-file", notice, "--host", "127.0.0.1", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    roles = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * workers]
    with ExitStack() as stack:
        for role in roles:
            command = [sys.executable, "-m", "dask", *role, *shared]
            stack.callback(subprocess.Popen(command, stderr=subprocess.DEVNULL).kill)
        with Client(scheduler_file=str(notice)) as client:
            client.wait_for_workers(workers)
            address = client.scheduler.address
        yield address


def dask(folder):
    print_row("Text", "Output", "One worker", "Two workers", "Ratio", "Client's peak")
    source, runs = corpus(folder, 1000), {"features.shards": [], "features.npz": []}
    for workers in 1, 2:
        with cluster(folder, workers) as address:
            vectorized(corpus(folder, 20), folder / "warm.npz", "--scheduler", address)
            for output, own in runs.items():
                own.append(vectorized(source, folder / output, "--scheduler", address))
    for output, ((one, _, _), (two, peak, _)) in runs.items():
        times = f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}x"
        print_row("1,000 MB", output, *times, f"{peak:,} MB")


def predict(folder):
    small, model, like = corpus(folder, 20), folder / "nb.model", folder / "like.npz"
    run_textfeat(
        "classify", small, "--model", "nb", "--param", "alpha=0.1", "--no-evaluate", "--save", model
    )
    run_textfeat("vectorize", small, "--ngram", "1-2", "-o", like)
    jobs = {
        "`predict`": lambda source: ["predict", model, source, "-o", folder / "who.csv"],
        "`vectorize --like`": lambda source: [
            *("vectorize", source, "--like", like, "--memory", "1G", "-o", folder / "like.shards")
        ],
    }
    print_row("Command", "200 MB", "1,000 MB")
    for name, job in jobs.items():
        runs = [run_textfeat(*job(corpus(folder, megabytes))) for megabytes in (200, 1000)]
        print_row(name, *(f"{took:.1f} s, {peak:,} MB" for took, peak, _ in runs))


if __name__ == "__main__":
    place = Path(sys.argv[1]).resolve()
    place.mkdir(exist_ok=True)
    for part in memory, dask, predict:
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(place)
