"""Compiled kernels on disk: used when they are right, and never fatal when they are not."""

import os
import subprocess
import sys

import pytest

KERNELS = """
import numpy as np
from constants import STEP, TABLE, doubled
from textfeat.engine.compiled import kernel

@kernel
def moved(value):
    return _stepped(doubled(value)) + TABLE[0]

@kernel
def _stepped(value):
    return value + STEP
"""
CONSTANTS = """
import numpy as np
from textfeat.engine.compiled import kernel

STEP, TABLE = 1, np.array([10])

@kernel
def doubled(value):
    return 2 * value
"""
CALL = "from kernels import moved; print(moved(100), len(moved.stats.cache_hits))"


@pytest.fixture
def call(tmp_path):
    """Gives a kernel's result in a new process, and whether it came from the cache."""
    (tmp_path / "kernels.py").write_text(KERNELS)
    (tmp_path / "constants.py").write_text(CONSTANTS)

    def run(first="pass", **variables):
        environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
        command = [sys.executable, "-B", "-c", f"{first}; {CALL}"]
        out = subprocess.check_output(command, cwd=tmp_path, env=environment)
        return tuple(map(int, out.split()))

    return run


def test_a_kernel_is_cached_until_what_it_takes_from_another_file_changes(call, tmp_path):
    assert [call(), call()] == [(211, False), (211, True)]
    edits = {("= 1,", "= 2,"): 212, ("[10]", "[20]"): 221, ("2 * value", "3 * value"): 311}
    for edit, expected in edits.items():
        (tmp_path / "constants.py").write_text(CONSTANTS.replace(*edit))
        assert call() == (expected, False)


def test_a_damaged_cache_is_made_again(call, tmp_path):
    call()
    for path in tmp_path.glob("__pycache__/*.nbi"):
        path.write_bytes(path.read_bytes()[:30])
    assert [call(), call()] == [(211, False), (211, True)]


def test_no_folder_can_be_written(call, tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    assert call(HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (211, False)


def test_the_disk_is_full(call):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert call(limit) == (211, False)
