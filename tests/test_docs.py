"""The manual: its examples run, its links lead somewhere, and its references are whole."""

import inspect
import re
import runpy
import shlex
from pathlib import Path

import pytest
from sklearn.base import BaseEstimator
from textfeat.corpora import copy_samples, sample_path

import textfeat
from textfeat import corpora, report

ROOT = Path(__file__).parent.parent
PAGES = sorted(
    path
    for folder in (".", "docs", "corpora", "textfeat/languages")
    for path in (ROOT / folder).glob("*.md")
)
# On other pages, Python examples that name no sample stand for the reader's own files.
ALL_PYTHON_RUNS = ("README.md", "guide.md", "python.md")
USES_SAMPLES = re.compile(r"\b(samples|corpora)/\w+\.csv|sample_path")
REFERENCE = (ROOT / "docs/python.md").read_text("utf-8")
PUBLIC = {name: getattr(textfeat, name) for name in textfeat.__all__}
ESTIMATORS = [
    own for own in PUBLIC.values() if isinstance(own, type) and issubclass(own, BaseEstimator)
]


def examples(page):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [
        (language, code)
        for language, code in blocks
        if (language != "text" and USES_SAMPLES.search(code))
        or (language == "python" and page.name in ALL_PYTHON_RUNS)
    ]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@each(list(filter(examples, PAGES)))
def test_examples_run_and_print_what_is_shown(page, cli):
    for folder in "samples", "corpora":
        copy_samples(folder)
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
            continue
        code = code.replace("\\\n", " ")
        steps = code.split("$ ")[1:] if language == "console" else code.splitlines()
        for command, *shown in map(str.splitlines, filter(None, steps)):
            program, *arguments = shlex.split(command, comments=True)
            assert program == "textfeat"
            printed = cli(*arguments).out
            for passage in "\n".join(shown).split("…"):
                assert passage.strip() in printed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each(PAGES)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\(docs/(\w+\.md)", (ROOT / "README.md").read_text("utf-8"))
    assert set(listed) == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_command_reference_is_current():
    maker = runpy.run_path(str(ROOT / "docs/make_cli.py"))
    assert maker["PAGE"].read_text("utf-8") == maker["page"](), "Run `make docs`."


def undocumented(names):
    return [name for name in names if not re.search(rf"`{name}[`(]", REFERENCE)]


def test_the_python_reference_has_every_public_name():
    functions = inspect.getmembers(corpora, inspect.isfunction)
    of_corpora = [name for name, own in functions if own.__module__ == corpora.__name__]
    assert undocumented([*PUBLIC, *report.__all__, *of_corpora]) == []


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_the_python_reference_has_every_parameter_and_fitted_attribute(estimator):
    corpus = textfeat.read_corpus(sample_path("en")).take(range(0, 72, 6))
    fitted = estimator().fit(corpus.texts, corpus.labels)
    learned = [name for name in dir(fitted) if name.endswith("_") and not name.startswith("_")]
    assert undocumented([*fitted.get_params(), *learned]) == []
