"""`--scheduler`, with a real scheduler and two worker processes on loopback."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from distributed import Client
from test_sharded import assert_same
from textfeat.corpora import sample_path

from textfeat import load, read_corpus, vectorize

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its processes run in a folder of their own, so no relative path reaches them."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def dask(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOCAL]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = dask("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        notice = folder / "scheduler.json"
        address = json.loads(wait_for(lambda: notice.exists() and notice.read_text()))["address"]
        alone = "--nthreads", "1", "--no-nanny", "--local-directory", "."
        workers = {name: dask("worker", address, "--name", name, *alone) for name in ("a", "b")}
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=90)
        yield SimpleNamespace(address=address, workers=workers, scheduler=scheduler, client=client)


@pytest.fixture
def corpus(tmp_path):
    """All three samples, several times over."""
    files = [sample_path(name).read_text().partition("\n") for name in ("en", "zh", "ru")]
    (tmp_path / "c.csv").write_text(files[0][0] + "\n" + "".join(rows for *_, rows in files) * 3)
    return "c.csv"


def test_workers_give_the_local_result_and_read_the_input_themselves(
    cli, cluster, corpus, monkeypatch
):
    options = {"ngram": (1, 2), "char_ngram": (2, 3), "min_df": 4, "style": "basic"}
    expected = vectorize(read_corpus(corpus), **options)
    monkeypatch.delattr("textfeat.corpus.parts.Part.read")
    flags = "--ngram", "1-2", "--char-ngram", "2-3", "--min-df", 4, "--style", "basic"
    cli("vectorize", corpus, *flags, "--scheduler", cluster.address, "-o", "shards/")
    cli("vectorize", corpus, "--like", "shards", "--scheduler", cluster.address)
    assert_same(load("shards"), expected)
    assert_same(load("features.npz"), expected)
    done = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(done) == 2 and min(done.values()) > 0


def test_a_user_dictionary_reaches_the_workers(cli, cluster, corpus, tmp_path):
    text = read_corpus(sample_path("zh")).texts[0]
    word = next(text[at : at + 5] for at in range(len(text)) if text[at : at + 5].isalpha())
    (tmp_path / "words.txt").write_text(f"{word} 99999\n")
    cli("vectorize", corpus, "--user-dict", "words.txt", "--scheduler", cluster.address)
    assert_same(load("features.npz"), vectorize(read_corpus(corpus), user_dict="words.txt"))
    assert word in set(load("features.npz").names) - set(vectorize(read_corpus(corpus)).names)


def test_a_workers_error_reads_as_a_local_one(cli, cluster, corpus, tmp_path):
    with (tmp_path / corpus).open("a") as file:
        file.write("a,b,c,d,e,f,g\n")
    local = cli("vectorize", corpus, status=1).err
    assert cli("vectorize", corpus, "--scheduler", cluster.address, status=1).err == local
    assert [file.name for file in tmp_path.iterdir()] == [corpus]


def test_an_unreachable_scheduler_is_named(cli, corpus):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        error = cli("vectorize", corpus, "--scheduler", address, status=1).err
    assert error.startswith(f"Error: No Dask scheduler answers at {address}.")
    assert error.count("\n") == 1


def kill_while_merging(process, folder):
    def kill():
        wait_for(lambda: any(folder.glob(".*/word-lexicon-*")))
        process.kill()

    threading.Thread(target=kill, daemon=True).start()


# The last two cost the cluster a worker, and then its scheduler.
def test_a_worker_may_be_killed_in_the_middle(cli, cluster, corpus, tmp_path):
    kill_while_merging(cluster.workers["a"], tmp_path)
    assert not cli("vectorize", corpus, "--ngram", "1-3", "--scheduler", cluster.address, "-q").err
    assert cluster.workers["a"].poll() is not None
    assert_same(load("features.npz"), vectorize(read_corpus(corpus), ngram=(1, 3)))
    assert sorted(file.name for file in tmp_path.iterdir()) == [corpus, "features.npz"]


def test_a_lost_scheduler_ends_the_run(cli, cluster, corpus, tmp_path):
    cluster.client.close()
    kill_while_merging(cluster.scheduler, tmp_path)
    ran = cli("vectorize", corpus, "--ngram", "1-3", "--scheduler", cluster.address, "-q", status=1)
    assert ran.err == f"Error: Lost the connection to the Dask scheduler at {cluster.address}.\n"
    assert [file.name for file in tmp_path.iterdir()] == [corpus]
