import pickle
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textfeat import CountVectorizer, InputError, UsageError, read_corpus, tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I saw a cat", "i saw a cat"),
        ("я и ты", "я и ты"),
        ("我 爱 你", "我 爱 你"),
        ("他说 привет café", "他 说 привет café"),
        ("他说привет和café", "他 说 привет 和 café"),
        ("他说won't了1,000次", "他 说 won't 了 1,000 次"),
        ("ＧＰＵ跑了２０２４次", "gpu 跑 了 2024 次"),
        ("我买了一件T恤", "我 买 了 一件 t恤"),
        ("我买了一件Ｔ恤", "我 买 了 一件 t恤"),
        ("研\n究生", "研究生"),
        ("研 \r\n 究生", "研究生"),
        ("研\r究生", "研究生"),
        ("研究\n\n生活", "研究 生活"),
        ("研\r\n\r\n究", "研 究"),
        ("⼈们的⽣活", "人们 的 生活"),
        ("𠮷 〇", "𠮷 〇"),
        ("won’t, won't, wonʼt, we won", "won't won't won't we won"),
        ("'tis the dogs' ‘bone’", "tis the dogs bone"),
        ("кто-то; well-known; кто‑то", "кто-то well known кто-то"),
        ("в 1990-х, IT-отдел - да", "в 1990-х it-отдел да"),
        ("Ста́рый за́мок", "старый замок"),
        ("бóльшая", "большая"),
        (unicodedata.normalize("NFD", "мой район café ёж"), "мой район café еж"),
        ("её ее ЁЖИКИ ежики", "ее ее ежики ежики"),
        ("кoшки КOТ ктo-тo", "кошки кот кто-то"),
        ("blасk", "black"),
        ("кошkи кошwки", "кошки кошwки"),
        ("пере\u00adвод zero\u200bwidth \ufeffstart", "перевод zerowidth start"),
        ("研\u200b究生", "研究生"),
        ("ﬁne _italic_ 3.14 end.Next", "fine italic 3.14 end next"),
        ("a \u200b ❤\ufe0f \u0301 b", "a b"),
        ("", ""),
    ],
)
def test_default_tokens(text, words):
    assert tokenize(text) == words.split()


@pytest.mark.parametrize("lang", ["auto", "en", "ru", "zh"])
def test_chinese_is_segmented_whatever_the_language(lang):
    assert tokenize("我的猫在家里睡觉", lang=lang) == ["我", "的", "猫", "在", "家里", "睡觉"]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Кошки ловили мышей", {"lang": "ru", "lemma": True}, "кошка ловить мышь"),
        ("её ее ёжики ежики", {"lemma": True}, "она она ежик ежик"),
        ("Все еще этого кота", {"lang": "ru", "lemma": True, "stop_words": "nltk"}, "кот"),
        ("Всё ещё этими котами", {"lemma": True, "stop_words": "nltk"}, "кот"),
        ("We’re not the cats, 他的猫, и кот", {"stop_words": "nltk"}, "cats 猫 кот"),
        ("the кот и", {"lang": "en", "stop_words": "nltk"}, "кот и"),
        ("Her cat ЕЁ", {"stop_words": ["her", "её"]}, "cat"),
        ("running cats бегущие кошки", {"stem": True}, "run cat бегущ кошк"),
        ("Воюет Cats", {"stem": True, "lowercase": False}, "воюет cat"),
        ("the willing", {"stem": True, "stop_words": "nltk"}, "will"),
        ("我們的頭髮", {"simplify": True}, "我们 的 头发"),
        ("好，真的？！……", {"punctuation": True}, "好 ， 真的 ？ ！ … …"),
        ("«Да» — Yes", {"punctuation": True, "lowercase": False}, "« Да » — Yes"),
        ("I saw a_b cat's", {"tokenizer": "sklearn"}, "saw a_b cat"),
        ("A-b,  c\n", {"tokenizer": "whitespace"}, "a-b, c"),
        ("我买了T恤，C++", {"tokenizer": "jieba"}, "我 买 了 t恤 c++"),
        ("#One two #three", {"token_pattern": r"#(\w+)"}, "one three"),
        ("A|B", {"tokenizer": lambda text: text.split("|")}, "a b"),
    ],
)
def test_token_options(text, options, words):
    assert tokenize(text, **options) == words.split()


@pytest.mark.parametrize("options", [{}, {"lemma": True}, {"stem": True}, {"simplify": True}])
@pytest.mark.parametrize("odd", ["\U00017000", "\ud800", "кот\udcff"])
def test_odd_tokens_stay_as_written(odd, options):
    assert tokenize(f"我{odd}你 {odd}", **options) == ["我", odd, "你", odd]


def test_an_endless_word_stays_as_written():
    assert tokenize("не" * 1000, lemma=True) == ["не" * 1000]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lang": "rus"}, "Did you mean ru"),
        ({"lema": True}, "Did you mean lemma"),
        ({"lang": "en", "lemma": True}, "--lemma is not available with --lang en"),
        ({"lang": "zh", "stem": True}, "--stem is not available"),
        ({"lemma": True, "stem": True}, "not both"),
        ({"tokenizer": "sklearn", "punctuation": True}, "--punctuation needs"),
        ({"token_pattern": "("}, "no regular expression"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        tokenize("text", **options)


def test_stop_words_from_a_file(tmp_path):
    (path := tmp_path / "stop.txt").write_text("Кот\r\nthe, a\r\n", encoding="utf-16")
    assert tokenize("The кот and a dog", stop_words=path) == ["and", "dog"]
    with pytest.raises(InputError, match="no such file"):
        tokenize("text", stop_words="nlkt")


@pytest.mark.parametrize("tokenizer", ["default", "jieba"])
def test_user_words_go_with_the_vectorizer_and_reach_no_other(tmp_path, tokenizer):
    (path := tmp_path / "words.txt").write_text("\ufeff蓝瘦香菇 100 n\n橘胖子\n", encoding="utf-8")
    texts = ["今天蓝瘦香菇，橘胖子在家"]
    vectorizer = CountVectorizer(tokenizer=tokenizer, user_dict=path).fit(texts)
    assert {"蓝瘦香菇", "橘胖子"} <= set(vectorizer.vocabulary_)
    assert "蓝瘦香菇" not in tokenize(texts[0], tokenizer=tokenizer)
    path.unlink()
    script = f"import pickle, sys; print(pickle.load(sys.stdin.buffer).transform({texts!a}).sum())"
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", script], input=pickle.dumps(vectorizer)
    )
    assert int(elsewhere) == len(vectorizer.vocabulary_)


def test_mixed_chinese_scripts_get_a_notice(caplog):
    texts = ["我們在這裡學習", "我们在这里学习"]
    CountVectorizer().fit(texts[1:])
    matrix = CountVectorizer(simplify=True).fit_transform(texts).toarray()
    assert (matrix[0] == matrix[1]).all()
    assert "Traditional" not in caplog.text
    CountVectorizer().fit(texts)
    assert "--simplify" in caplog.text


@given(st.lists(st.text(st.characters() | st.sampled_from("我们研究生кот-'a \n."), max_size=30)))
def test_a_text_has_the_same_tokens_alone_and_in_company(texts):
    together = tokenize(texts, punctuation=True)
    assert together == [tokenize(text, punctuation=True) for text in texts]
    assert all(token.split() == [token] for tokens in together for token in tokens)


def test_chinese_words_are_jiebas(data_dir):
    texts = read_corpus(data_dir / "zh_passages.test.csv.gz").texts[:400]
    texts = ["".join(c if "\u4e00" <= c <= "\u9fd5" else " " for c in text) for text in texts]
    pairs = zip(tokenize(texts), tokenize(texts, tokenizer="jieba"), strict=True)
    assert sum(ours != theirs for ours, theirs in pairs) <= 1


def test_lemmas_are_pymorphys(data_dir):
    from pymorphy3 import MorphAnalyzer

    texts = read_corpus(data_dir / "ru_passages.test.csv.gz").texts[:500]
    words = sorted({w for text in tokenize(texts) for w in text if min(w) >= "а" and max(w) <= "я"})
    parse = MorphAnalyzer().parse
    expected = [parse(word)[0].normal_form.replace("ё", "е") for word in words]
    assert tokenize(" ".join(words), lemma=True) == expected


def test_a_fourth_language_is_one_file(tmp_path):
    (tmp_path / "german.py").write_text(
        "import re\n"
        "from textfeat.languages.language import Language\n"
        'LANGUAGE = Language("de", "german", re.compile(r"\\w+"))\n'
    )
    script = (
        f"import textfeat.languages; textfeat.languages.__path__.append({str(tmp_path)!r}); "
        "print(*textfeat.tokenize('Die Katzen schlafen', lang='de', stem=True))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [
        b"die",
        b"katz",
        b"schlaf",
    ]


def test_a_word_that_one_dictionary_bans_stays_whole_for_other_callers():
    text = "他来到了网易杭研大厦"
    assert "杭研" not in tokenize(text, tokenizer="jieba", user_dict=["杭研 0"])
    assert "杭研" in tokenize(text, tokenizer="jieba")
