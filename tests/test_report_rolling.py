import pytest
from textfeat.corpora import sample_path

from textfeat import InputError, classify, read_corpus, rolling, style_changes
from textfeat.report import rolling_page

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture(scope="module")
def russian():
    """Three voices, of 24 rows each."""
    return read_corpus(sample_path("ru"))


@pytest.fixture(scope="module")
def model(russian):
    return classify(russian, model="nb", evaluate=False).model


def test_the_page_says_where_each_author_takes_over(russian, model):
    page = rolling_page(rolling(russian, model, window=300), russian)
    first_share = sum(map(len, russian.texts[:24])) / sum(map(len, russian.texts))
    assert f"{first_share:.0%} " in page.finding[0]
    assert "рассказчица at the start of ru-25" in page.finding[1]
    assert "репортёр at the start of ru-49" in page.finding[1]


def test_a_foreign_text_is_given_to_nobody(model):
    english = read_corpus(sample_path("en"))
    page = rolling_page(rolling(english, model), english)
    assert page.finding[0] == "No part of the text can be attributed."


def test_a_change_is_quoted_from_both_sides(russian):
    text = russian.take(range(48))
    page = rolling_page(style_changes(text, window=300), text)
    assert page.finding[0] == "The style changes strongly at the start of ru-25."
    assert page.html.index(text.texts[23][-25:]) < page.html.index(text.texts[24][:25])


def test_one_voice_shows_no_change(russian):
    text = " <script> ".join(russian.texts[:24])
    page = rolling_page(style_changes(text), text)
    assert page.finding[0] == "No unusual change of style was found."
    assert "<script" not in page.html


def test_another_text_is_refused(russian, model):
    with pytest.raises(InputError):
        rolling_page(rolling(russian, model), "Другой текст.")


def test_the_command_writes_the_page(cli, tmp_path):
    assert "Wrote hands.html" in cli("rolling", sample_path("zh"), "--report", "hands.html").out
    assert "The style changes strongly" in (tmp_path / "hands.html").read_text(encoding="utf-8")
    assert "no folder" in cli("rolling", "absent.csv", "--report", "no/x.html", status=1).err
