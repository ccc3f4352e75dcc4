"""Files that released versions wrote still load, and give what they gave then."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from frozen.freeze import results
from scipy.sparse import load_npz

from textfeat import load, save
from textfeat.store.archive import FORMAT_VERSION

FROZEN = Path(__file__).with_name("frozen")
RECORDED = {
    record.with_name(name): expected
    for record in sorted(FROZEN.glob("v*/recorded.json.gz"))
    for name, expected in json.loads(gzip.decompress(record.read_bytes())).items()
}


def each(*endings):
    paths = [path for path in RECORDED if path.suffix in endings]
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.name}")


def assert_as_recorded(path, saved):
    actual, expected = results(path, saved), RECORDED[path]
    assert actual["exact"] == expected["exact"]
    for key, values in expected["close"].items():
        # Other processors round sums of 32-bit weights differently.
        np.testing.assert_allclose(actual["close"][key], values, rtol=1e-4, atol=1e-5, err_msg=key)


def test_every_file_has_its_record():
    saved = {path for path in FROZEN.glob("v*/*") if path.suffix not in (".csv", ".gz")}
    assert saved == set(RECORDED) != set()


@each(".npz", ".shards", ".model")
def test_gives_the_recorded_results_also_when_saved_again(path, tmp_path):
    saved = load(path)
    assert_as_recorded(path, saved)
    save(saved, tmp_path / path.name)
    assert_as_recorded(path, load(tmp_path / path.name))


@each(".npz", ".shards", ".model")
def test_inspect_describes_it(path, cli):
    assert f"v{cli('inspect', path, '--json').json['format_version']}" == path.parent.name


@each(".npz", ".shards")
def test_like_writes_the_recorded_matrix(path, cli):
    cli("vectorize", path.with_name(f"{path.name[:2]}_new.csv"), "--like", path)
    expected = RECORDED[path]["close"]["like"]
    np.testing.assert_allclose(load_npz("features.npz").toarray(), expected, rtol=1e-4, atol=1e-5)


def test_stems_of_the_first_release_stay_nltks():
    assert load(FROZEN / "v1" / "en_stems.npz").settings.tokens.stem == "nltk"


def test_the_current_format_is_frozen():
    assert (FROZEN / f"v{FORMAT_VERSION}").is_dir()
