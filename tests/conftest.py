import io
import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    """The folder of real corpora. corpora/README.md says where they come from."""
    folder = os.environ.get("TEXTFEAT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("TEXTFEAT_DATA names no folder of real corpora")
    return Path(folder).resolve()


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs `textfeat ARGUMENTS` in this process, in an empty folder.

    The result has `status`, `out`, `err` and, for --json, `json`. Any other status than the
    expected one fails the test.
    """
    from textfeat.cli import run

    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capfd.readouterr()
        actual = run([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        assert actual == status, err
        parsed = json.loads(out) if "--json" in arguments and not actual else None
        return SimpleNamespace(status=actual, out=out, err=err, json=parsed)

    return call
