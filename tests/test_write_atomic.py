"""A write that fails leaves the earlier file whole."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from textfeat.corpora import sample_path

from textfeat import read_corpus, save, vectorize
from textfeat.errors import InputError, UsageError
from textfeat.store.atomic import check_output, replacing
from textfeat.store.tables import write_table

resource = pytest.importorskip("resource", reason="links, pipes and size limits need POSIX")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    return tmp_path / "out.csv"


def test_replacing_keeps_links_and_permissions(old, tmp_path):
    usual = old.stat().st_mode
    old.chmod(0o600)
    (tmp_path / "link").symlink_to(old)
    for name in ("link", "fresh"):
        with replacing(tmp_path / name) as file:
            file.write(b"new")
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o600)
    assert (tmp_path / "fresh").stat().st_mode == usual


def test_ctrl_c(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_a_killed_process(old):
    code = (
        "import os; from textfeat.store.atomic import replacing\n"
        "with replacing('out.csv') as f: f.write(b'half'); f.flush(); os.kill(os.getpid(), 9)"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=old.parent).returncode == -signal.SIGKILL
    )
    assert old.read_text() == "old"


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl", "parquet", "mtx", "svm"])
def test_a_full_disk(old, ending):
    path = old.rename(old.with_suffix(f".{ending}"))
    values = np.random.default_rng(0).random((100, 100))
    features = vectorize(read_corpus(sample_path("en")), max_features=300)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, usual[1]))
    try:
        with pytest.raises(InputError, match=f"Cannot write .*out.{ending}:"):
            if ending in ("mtx", "svm"):
                save(features, path)
            else:
                write_table({"p": values.ravel()}, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    check_output(tmp_path / "pipe", [])
    write_table({"id": ["a"]}, tmp_path / "pipe")
    assert (os.read(reader, 99), (tmp_path / "pipe").is_fifo()) == (b"id\na\n", True)
    os.close(reader)


def test_standard_output_by_its_name(capfd):
    os.write(1, b"first\n")
    write_table({"id": ["a"]}, Path("/dev/stdout"))
    os.write(1, b"last\n")
    assert capfd.readouterr().out == "first\nid\na\nlast\n"


def test_paths_are_checked_up_front(old, tmp_path):
    check_output(old, [])
    check_output(tmp_path / "new.csv", [old, tmp_path])
    assert list(tmp_path.iterdir()) == [old]
    (tmp_path / "soft").symlink_to(old)
    (tmp_path / "hard").hardlink_to(old)
    for source in (old, tmp_path / "soft", tmp_path / "hard", tmp_path):
        with pytest.raises(UsageError, match="part of the input"):
            check_output(old, [source])
    with pytest.raises(UsageError, match="is a folder"):
        check_output(tmp_path, [])
    for path in (tmp_path / "gone" / "a.csv", old / "a.csv", tmp_path / ("a" * 300)):
        with pytest.raises(InputError, match="Cannot write"):
            check_output(path, [])
