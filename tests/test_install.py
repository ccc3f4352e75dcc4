"""What a user meets first: the samples, shell completion, an early Ctrl-C, and dependencies."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from textfeat.corpora import sample_path

ROOT = Path(__file__).parent.parent
GUIDE = ROOT / "docs" / "guide.md"


def test_samples_are_written_and_may_be_written_again(cli):
    assert "en.csv" in cli("samples").out
    cli("samples")
    assert len(list(Path("samples").iterdir())) == 6
    assert Path("samples/zh.csv").read_bytes() == sample_path("zh").read_bytes()


def test_samples_overwrite_nothing(cli):
    Path("ru.csv").write_text("mine")
    assert "ru.csv exists" in cli("samples", ".", status=2).err
    assert "is a file" in cli("samples", "ru.csv", status=2).err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"ru.csv": "mine"}


def shell(name, script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "HOME": str(folder)}
    done = subprocess.run(
        [name, "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def setup_line(name):
    [line] = re.findall(rf"^.*_COMPLETE={name}_source.*$", GUIDE.read_text("utf-8"), re.MULTILINE)
    return line


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("cla", "classify"),
        ("classify --model del", "delta"),
        ("classify --config absent.toml --stop", "--stop-words"),
        ("classify let", "-o default"),  # That is bash's own completion of paths.
        ("predict a.model letters -o ", "-o default"),
    ],
)
def test_bash_completes(typed, offered, tmp_path):
    script = f"""
        {setup_line("bash")}
        compopt() {{ echo "$@"; }}
        COMP_WORDS=(textfeat {typed}) COMP_CWORD={1 + typed.count(" ")}
        _textfeat_completion textfeat
        echo "${{COMPREPLY[@]}}"
    """
    assert shell("bash", script, tmp_path).strip() == offered


@pytest.mark.parametrize("name", ["zsh", "fish"])
def test_other_shells_are_told_to_complete_a_path(name, tmp_path):
    word = {"zsh": 2, "fish": "let"}[name]
    ask = f"COMP_WORDS='textfeat classify let' COMP_CWORD={word} _TEXTFEAT_COMPLETE={name}_complete"
    assert f"_TEXTFEAT_COMPLETE={name}_source" in setup_line(name)
    assert re.split(r"[,\n]", shell("bash", f"{ask} textfeat", tmp_path))[:2] == ["file", "let"]


@pytest.mark.skipif(not shutil.which("fish"), reason="fish is not installed")
def test_fish_completes(tmp_path):
    (tmp_path / "letters.csv").touch()
    script = f"{setup_line('fish')}\ncomplete -C 'textfeat classify let'"
    assert shell("fish", script, tmp_path).split() == ["letters.csv"]


def test_ctrl_c_during_the_imports_is_quiet(tmp_path):
    (tmp_path / "click.py").write_text("raise KeyboardInterrupt")
    done = subprocess.run([sys.executable, "-m", "textfeat"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_dependencies_are_what_the_code_imports():
    def plain(name):
        return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")

    modules = set()
    for folder in "textfeat", "cli", "corpora":
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    names = [getattr(node, "module", None) or alias.name for alias in node.names]
                    modules |= {name.partition(".")[0] for name in names}
    homes = packages_distributions()
    foreign = modules - {"textfeat", *sys.stdlib_module_names}
    imported = {plain(homes[module][0]) for module in foreign}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    required = set(map(plain, project["dependencies"]))
    extras = {"distributed", *project["optional-dependencies"]}  # each is named after its package
    assert imported - extras == required
