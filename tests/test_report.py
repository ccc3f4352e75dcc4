import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from textfeat.cli.pages import _spelled
from textfeat.corpora import sample_path

from textfeat import Corpus, InputError, UsageError, classify, explore, read_corpus, vectorize
from textfeat.engine.threads import running
from textfeat.report import classify_page, explore_page, predict_page, verify_page
from textfeat.report.wording import source_name
from textfeat.settings import MODELS
from textfeat.stylometry.verify import Candidate, Verdict, Verification

# A missing glyph and a squeezed figure are both warnings.
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


class Read(HTMLParser):
    """A page's elements, each with its tag, its attributes and the text that follows its start."""

    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self._open = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append([tag, dict(attributes), ""])
        self._open = True

    def handle_endtag(self, tag):
        self._open = False

    def handle_data(self, data):
        self.text += data
        if self._open:
            self.elements[-1][2] += data

    def texts(self, wanted):
        return [text.strip() for tag, _, text in self.elements if tag == wanted]


def read(page):
    """Every page must open offline, run nothing, and start with its finding."""
    parsed = Read(page.html)
    assert parsed.texts("h1") == page.finding[:1]
    for tag, attributes, _ in parsed.elements:
        assert tag not in ("script", "link", "img", "image", "iframe")
        assert attributes.get("href", "#").startswith("#")
        assert not any(name == "src" or name.startswith("on") for name in attributes)
    assert "://" not in page.html
    return parsed


def with_unsigned(language):
    known, unsigned = (read_corpus(sample_path(language + end)) for end in ("", "_unsigned"))
    blank = [""] * 3
    return Corpus(
        known.texts + unsigned.texts,
        known.ids + unsigned.ids,
        known.labels + blank,
        known.groups + blank,
    )


def corpus_of(texts, labels=None):
    return Corpus(list(texts), [f"t{row}" for row in range(len(texts))], labels)


@pytest.fixture(scope="module")
def english():
    return read_corpus(sample_path("en"))


@pytest.fixture(scope="module")
def model(english):
    return classify(english, model="nb", evaluate=False).model


@pytest.mark.parametrize("name", MODELS)
def test_every_model_names_the_authors_and_its_record(name):
    quick = {"n_estimators": 20, "early_stopping_rounds": 0, "learning_rate": 0.3}
    params = quick if name == "lightgbm" else {}
    with running(jobs=1):
        result = classify(with_unsigned("zh"), model=name, params=params, folds=2)
    page = classify_page(result)
    assert "attributed to 记者, zh-u2 to 史家 and zh-u3 to 日记人" in page.finding[0]
    assert f"right for {round(result.scores.accuracy * 72)} of 72" in page.finding[2]
    parsed = read(page)
    assert parsed.texts("mark") or "No single word" in parsed.text
    assert "我" in parsed.texts("span")  # among the top features


@pytest.mark.parametrize("options", [{"style": "full"}, {"hash": 512}])
def test_a_feature_file_has_verdicts_and_no_text(options):
    page = classify_page(classify(vectorize(with_unsigned("ru"), **options), model="svm"))
    assert "ru-u1 is attributed to летописец" in page.finding[0]
    assert not read(page).texts("blockquote")


@pytest.mark.parametrize("options", [{"select": "chi2:40"}, {"reduce": "svd:5"}])
def test_top_features_keep_their_names_through_later_steps(english, options):
    spans = read(classify_page(classify(english, model="svm", **options))).texts("span")
    assert {"which", "i"} <= set(spans)


def test_a_telling_table_column_is_a_top_feature(cli, tmp_path):
    rows = [f"the same words {row},{'AB'[row % 2]},{row % 2 * 9 + row % 3}" for row in range(24)]
    (tmp_path / "in.csv").write_text("\n".join(["text,label,pages", *rows, "the same words,,10"]))
    cli("classify", "in.csv", "--with", "pages:number", "--model", "lr", "--report", "page.html")
    parsed = Read((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert "attributed to B" in parsed.texts("h1")[0]
    assert any("pages" in text for text in parsed.texts("span"))


def test_the_headline_warns_of_an_untested_or_useless_model(english):
    corpus = with_unsigned("en")
    assert "untested" in classify_page(classify(corpus, model="nb", evaluate=False)).finding[0]
    shuffled = np.random.default_rng(0).permutation(english.labels).tolist()
    page = classify_page(classify(replace(english, labels=shuffled, groups=None), model="nb"))
    assert ", but the test" in page.finding[0]


def test_a_wrong_label_is_the_worst_error(english):
    labels = ["reporter", *english.labels[1:]]
    page = classify_page(classify(replace(english, labels=labels, groups=None), model="svm"))
    assert "en-01 is labelled reporter and was taken for chronicler" in read(page).text
    assert "24 of 25 texts right" in page.finding[2]


def test_delta_shows_its_distances(english):
    model = classify(english, model="delta", evaluate=False).model
    table = model.predictions(english.texts[:1]).table(["one"])
    cells = read(predict_page(model, english.texts[:1])).texts("td")
    assert f"{table['d_chronicler'][0]:#.4g}" in cells


def test_a_text_that_fits_nobody_is_not_attributed(english, model):
    predictions = model.predictions(english.texts[:2])
    strange = replace(predictions, fits_none=np.array([True, False]))
    page = predict_page(model, english.take([0, 1]), strange)
    assert page.finding[0] == (
        "Of 2 texts, 1 fits none of the known authors; 1 is attributed to chronicler."
    )
    assert "perhaps by someone else: en-01" in page.finding[1]


def test_texts_without_evidence_get_no_verdict(model):
    page = predict_page(model, ["", "Совсем другой язык."])
    assert page.finding[0] == "None of the 2 texts can be attributed."
    assert "The text has no words." in read(page).text
    with pytest.raises(InputError):
        predict_page(model, [])


def test_evidence_is_marked_and_the_text_stays_as_written():
    model = classify(corpus_of(["amp lt", "cat dog"], ["A", "B"]), model="nb", evaluate=False).model
    text = "AMP & <b>lt</b>, a lamp &amp; more"
    parsed = read(predict_page(model, [text]))
    assert text in parsed.text
    assert parsed.texts("mark")[-3:] == ["AMP", "lt", "amp"]


def test_a_book_and_a_long_list_make_a_small_page(english, model):
    book = " ".join(english.texts[:24] * 40)
    page = predict_page(model, [book, *english.texts[:1] * 216])
    assert len(page.html) < 150_000
    assert "first 200 of 217 texts" in read(page).text


def test_users_text_is_escaped_everywhere(english):
    names = ["<script>x</script>", '$\\oops{$ "&amp;', "_\u202e\x00\ud800\uffff{{7*7}}"]
    corpus = Corpus(
        [f"{text} <img src=x onerror=y>" for text in english.texts],
        [f'"><img src={row}>' for row in range(72)],
        [names[row // 24] if row else "" for row in range(72)],
        [f"</text><script>{group}" for group in english.groups],
        "<iframe>.csv",
    )
    pages = explore_page(explore(corpus)), classify_page(classify(corpus, model="nb"))
    for page in pages:
        assert set(names[:2]) <= set(read(page).texts("h3"))
        assert not set("\u202e\x00\ud800") & set(page.html)
    assert set(names[:2]) <= set(read(pages[0]).texts("text"))


def test_a_hundred_labels_stay_text_and_do_not_overlap(english):
    texts = [half for text in english.texts for half in (text[:150], text[150:])][:100]
    labels = [f"作者 Автор {row}" for row in range(100)]
    parsed = read(explore_page(explore(corpus_of(texts, labels))))
    tips = {
        text.partition(" · ")[0]: float(attributes["y"])
        for tag, attributes, text in parsed.elements
        if tag == "text" and " · " in text
    }
    assert tips.keys() == set(labels)
    assert np.diff(sorted(tips.values())).min() > 12  # the letters are 9 high


def test_many_classes_list_their_confusions(english):
    corpus = corpus_of(english.texts, [f"c{row // 2}" for row in range(72)])
    page = classify_page(classify(corpus, model="nb"))
    assert "Taken for" in read(page).texts("th")


@pytest.mark.parametrize(
    ("texts", "labels", "finding"),
    [
        (["one"], None, "1 text and 1 word, with no labels"),
        (["a b", "b c c", "d a"], ["Poe"] * 3, "with one label, Poe"),
        (["a b", "b c c", "d a"], list("XYZ"), "too few works"),
        (["a", "a", "a", ""], list("XXYZ"), "too few works"),
    ],
)
def test_tiny_corpora_claim_nothing(texts, labels, finding):
    page = explore_page(explore(corpus_of(texts, labels)))
    assert finding in read(page).texts("h1")[0]


def test_random_labels_of_uneven_classes_show_no_difference(english):
    random = np.random.default_rng(0)
    texts = list(map(" ".join, random.choice(" ".join(english.texts).split(), (600, 20))))
    labels = random.choice(list("XYZ"), 600, p=[0.8, 0.15, 0.05]).tolist()
    headline, _size = explore_page(explore(corpus_of(texts, labels))).finding
    assert "no clear difference" in headline


def test_the_same_input_gives_the_same_page(cli, tmp_path):
    arguments = [
        "explore",
        str(sample_path("en")),
        "--jobs",
        "1",
        "--where",
        "author!=diarist",
        "-o",
    ]
    cli(*arguments, "here.html")
    subprocess.run([sys.executable, "-m", "textfeat", *arguments, "there.html"], check=True)
    assert (tmp_path / "here.html").read_bytes() == (tmp_path / "there.html").read_bytes()
    assert str(sample_path("zh").parent) not in (tmp_path / "here.html").read_text(encoding="utf-8")


def test_a_report_leaves_the_other_output_as_it_is(cli, tmp_path):
    cli("classify", sample_path("en"), "--model", "nb", "--save", "m.model", "--report", "c.html")
    predict = "predict", "m.model", sample_path("en_unsigned")
    assert cli(*predict, "--report", "p.html").out == cli(*predict).out
    assert "right one of 3 classes" in (tmp_path / "c.html").read_text(encoding="utf-8")
    assert "en-u1 is attributed to diarist" in (tmp_path / "p.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command",
    [
        ["explore", "in.html", "-o"],
        ["classify", "in.html", "--report"],
        ["verify", "in.html", "--report"],
        ["predict", "absent.model", "in.html", "--report"],
    ],
)
def test_a_bad_path_is_refused_before_the_input_is_read(cli, tmp_path, command):
    (tmp_path / "in.html").write_text("kept")
    assert "no folder" in cli(*command, "absent/page.html", status=1).err
    assert "must end in .html" in cli(*command, "page.pdf", status=2).err
    assert "part of the input" in cli(*command, "in.html", status=2).err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("in.html", "kept")]


def test_save_does_not_follow_a_link_to_the_corpus(tmp_path, model):
    (tmp_path / "in.csv").write_text("text\nthe river\n")
    (tmp_path / "page.html").symlink_to(tmp_path / "in.csv")
    with pytest.raises(UsageError):
        predict_page(model, read_corpus(tmp_path / "in.csv")).save(tmp_path / "page.html")


def test_commands_without_a_report_load_no_drawing_library():
    code = f"""
import sys
from textfeat.cli import run
assert run(["explore", "--help"]) == 0
assert run(["classify", {str(sample_path("en"))!r}, "--model=nb"]) == 0
assert not {{"matplotlib", "jinja2"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_disputed_papers_go_to_madison(data_dir):
    papers = read_corpus(data_dir / "federalist.csv.gz", where=["author!=joint"])
    page = classify_page(classify(papers, model="delta", unknown=["disputed"]))
    assert "attributed to Madison" in page.finding[0]
    assert "federalist_49" in read(page).texts("a")


def test_a_page_gives_its_options_and_no_folders(cli, tmp_path):
    (tmp_path / "stop.txt").write_text("the\n")
    (tmp_path / "options.toml").write_text('ngram = "1-2"\nparam = {alpha = 0.5}\n')
    options = "--where", "author!=<i>", "--model", "nb", "--stop-words", tmp_path / "stop.txt"
    files = sample_path("en"), "--test", sample_path("en"), "--config", "options.toml"
    cli("classify", *files, *options, "--keep-case", "--report", "c.html")
    page = Read((tmp_path / "c.html").read_text(encoding="utf-8"))
    [line] = [text for text in page.texts("p") if text.startswith("Made by: textfeat classify en.")]
    for part in "--where 'author!=<i>'", "--ngram 1-2", "alpha=0.5", "--keep-case", "left out":
        assert part in line
    assert str(tmp_path) not in page.text and str(sample_path("en").parent) not in page.text


def test_a_grid_names_its_word_lists_without_folders():
    assert _spelled(("stop-words", "nltk,/home/me/stop.txt")) == "stop-words=nltk,stop.txt"


def test_several_inputs_are_named(tmp_path):
    name, files = f"{tmp_path / 'books'} and 1 more", [tmp_path / "books/a.txt", tmp_path / "b.txt"]
    assert source_name(name, files) == "books and b.txt"
    assert source_name(name) == "books and 1 other input"


def test_a_colleague_is_told_what_the_parts_do_and_where_to_turn():
    result = classify(with_unsigned("en"), evaluate=False)
    page = read(classify_page(result))
    assert set(result.members) <= set(page.texts("td"))
    assert "support vector machine" in page.text and "textfeat verify" in page.text
    assert "run that saved it" in predict_page(result.model, ["the river"]).finding[-1]


@pytest.mark.parametrize("texts", [1, 300])
def test_the_page_on_a_verification(texts):
    name = "<script>x</script>"
    verdicts = [Verdict(name, 0.9, "yes", name, name)] * texts
    page = verify_page(Verification([Candidate(name, [name, "Bob"], [])], verdicts, True))
    assert "is confirmed" in page.finding[0] and name in read(page).texts("td")
