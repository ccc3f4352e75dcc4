"""The style measures, against worked examples and independent references."""

import math
import random
import statistics
import textwrap
import zlib
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lexicalrichness import LexicalRichness
from pytest import approx
from scipy.stats import entropy

from textfeat import UsageError, read_corpus, style_table

ENGLISH = (
    '"Well, Mr. Brown," said she, "it isn\'t late -- is it?" He looked at the clock... '
    "It was 10.30, and J. A. Smith had not come. 'No! Not yet,' he said (rather sadly). "
) * 3
RUSSIAN = (
    "— Поздно уже, — сказала она, — пора домой. Он молчал… В 1899 г. они жили на ул. Ленина. "
    "«Где же А. С. Петров?» — думал он. "
) * 3
CHINESE = (
    "他说：“天晚了，我们回家吧！”她没有回答……窗外的雨——很大的雨——下个不停。"
    '《春》是谁写的？我说:"不知道".他走了。'
) * 3
MIXED = [ENGLISH, "", RUSSIAN, "?!", CHINESE, "Yes.", "καλημέρα κόσμε", "2024"]


def measures(text, **options):
    return style_table([text], **options).iloc[0]


def test_basic_by_a_worked_example():
    row = measures("The cat saw the dog. It ran!", style="basic")
    assert list(row.items()) == [
        ("words", 7),
        ("mean_sentence_length", 3.5),
        ("unique_word_share", 6 / 7),
        ("mean_word_length", 20 / 7),
        ("punctuation_share", 2 / 28),
    ]


def test_full_starts_with_basic():
    pd.testing.assert_frame_equal(style_table(MIXED).iloc[:, :5], style_table(MIXED, "basic"))


def test_spreads_capitals_and_digits():
    row = measures("NASA sent Ann 12 maps. I wept.")
    assert row.sentence_length_sd == approx(statistics.stdev([5, 2]))
    assert row.word_length_sd == approx(statistics.stdev([4, 4, 3, 2, 4, 1, 4]))
    assert row.uppercase_letter_share == 6 / 20
    assert (row.capitalized_word_share, row.all_caps_word_share) == (2 / 6, 1 / 6)
    assert row.digit_share == 2 / 30


@pytest.mark.parametrize("seed", range(8))
def test_richness_is_that_of_the_references(seed):
    chance = random.Random(seed)
    size = chance.choice([50, 51, 120, 600])
    words = [f"w{int(chance.paretovariate(0.3 + seed / 4))}" for _ in range(size)]
    row = style_table([ENGLISH, " ".join(words), RUSSIAN]).iloc[1]
    peer = LexicalRichness(words, preprocessor=None, tokenizer=None)
    windows = [list(Counter(words[at : at + 50]).values()) for at in range(size - 49)]
    counts = list(Counter(words).values())
    expected = {
        "unique_word_share": peer.ttr,
        "mattr": peer.mattr(50),
        "mtld": peer.mtld(0.72),
        "hdd": peer.hdd(42),
        "yule_k": peer.yulek,
        "simpson_d": peer.simpsond,
        "hapax_share": counts.count(1) / size,
        "entropy": entropy(counts, base=2),
        "moving_hapax_share": np.mean([window.count(1) / 50 for window in windows]),
        "moving_entropy": np.mean([entropy(window, base=2) for window in windows]),
    }
    assert row[list(expected)].to_dict() == approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("name", "least"),
    [
        *[(name, 50) for name in ("mattr", "mtld", "moving_hapax_share", "moving_entropy")],
        *[(name, 2) for name in ("yule_k", "simpson_d", "word_length_sd", "sentence_length_sd")],
        ("hdd", 42),
    ],
)
def test_a_short_text_lacks_a_measure(name, least):
    values = style_table(["Go. " * (least - 1), "Go. " * least])[name]
    assert values.isna().tolist() == [True, False]


def test_mtld_needs_a_repeated_word():
    assert math.isnan(measures(" ".join(f"w{n}" for n in range(60))).mtld)


@pytest.mark.parametrize("text", ["", " \n", "?!…", "\u200b"])
def test_a_text_without_words_has_only_its_counts(text):
    assert measures(text).dropna().to_dict() == {"words": 0, "sentences": 0}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Mr. Brown met Dr. Lee. They left.", 2),
        ("J. A. Smith paid 3.50 at example.com for No. 5.", 1),
        ("He went to the U.S. Then he came back.", 2),
        ("So said I. Mary laughed.", 2),
        ('"Stop!" he cried. "Why?" Nobody knew.', 3),
        ("Oh! my dear, wait... just wait... Please.", 2),
        ("it works. thanks a lot", 2),
        ("Chapter One\n\nIt was\nlate", 2),
        ("Chapter One\r\n\r\nIt was\r\nlate", 2),
        ("— Кто там? — спросил он. — Я.", 2),
        ("В 1899 г. А. С. Петров жил на ул. Ленина, т. е. рядом. Он уехал.", 2),
        ("他来了。你呢？“好！”我……我不知道", 4),
        ("我读了《谁之罪？》这本书。", 1),
        ("很好!下次再来.谢谢", 3),
        ("... Well. !!! ", 1),
    ],
)
def test_sentences(text, count):
    assert measures(text).sentences == count


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        (
            "好，真的？！……",
            {
                "fullwidth_comma": 1,
                "fullwidth_question_mark": 1,
                "fullwidth_exclamation_mark": 1,
                "ellipsis": 1,
            },
        ),
        ("1,000.5 a, b. c... d", {"comma": 1, "period": 1, "ellipsis": 1}),
        ("well-known кто-то a - b -- c—d", {"hyphen": 2, "dash": 3}),
        (
            "‘It isn’t’ «да» “so”",
            {"single_quote": 2, "apostrophe": 1, "guillemet": 2, "double_quote": 2},
        ),
        (
            "《春》、「雨」——完。",
            {
                "title_mark": 2,
                "enumeration_comma": 1,
                "corner_quote": 2,
                "dash": 1,
                "fullwidth_period": 1,
            },
        ),
        ("a & b + c (d)", {"other_mark": 1, "parenthesis": 2}),
    ],
)
def test_marks_are_counted_as_written(text, counts):
    row = measures(text)
    rates = row["ellipsis_rate":"other_mark_rate"]
    expected = {f"{mark}_rate": 1000 * count / row.words for mark, count in counts.items()}
    assert rates[rates > 0].to_dict() == approx(expected)


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ('"Come in," she said, "and sit. Do sit." He sat.', 6),
        ('"Come. Come in."\n"No. Not now." He left.', 6),
        ("“Come in,” she said. The dogs’ bowls were empty.", 2),
        ("'Come in,' she said. He fed 'em the dogs' food.", 2),
        ("\"He said 'Go,' and left,\" she said.", 5),
        ('He said, "Come in. Nobody came.', 2),
        ("He came. -- Nobody saw him, -- or so he thought.", 0),
        ("— Поздно уже, — сказала она, — пора домой. Он молчал.", 4),
        ("— Стой! Кто идет? — крикнул он. Москва — столица.", 3),
        ("Он подумал: «Пора домой». И ушел.", 2),
        ("他说：“我们回家。”她笑了。", 2),
        ('他说:"我们回家"她笑了。', 2),
        ("他说：「我们回家。」她笑了。", 2),
    ],
)
def test_dialogue(text, spoken):
    row = measures(text)
    assert row.dialogue_share * row.words == approx(spoken)


def test_function_words():
    row = measures("She did not sit upon the mat, the cat did.")
    assert (row.function_word_share, row.function_auxiliary_share) == (0.7, 0.2)
    assert (row.word_the_rate, row.word_upon_rate, row["word_и_rate"]) == (200, 100, 0)
    assert measures("Её ещё не видно").function_word_share == 0.75
    assert measures("我的猫在家里睡觉").function_word_share == 0.5


def test_parts_of_speech():
    def found(text):
        row = measures(text)
        return {
            name: round(share * row.words)
            for name, share in row.filter(like="pos_").items()
            if share
        }

    assert found("Старая кошка быстро ловила мышей в саду") == {
        "pos_noun_share": 3,
        "pos_verb_share": 1,
        "pos_adjective_share": 1,
        "pos_adverb_share": 1,
        "pos_preposition_share": 1,
    }
    assert found("我的猫在学校睡觉") == {
        "pos_noun_share": 2,
        "pos_verb_share": 1,
        "pos_pronoun_share": 1,
        "pos_preposition_share": 1,
        "pos_particle_share": 1,
    }
    assert measures(ENGLISH).filter(like="pos_").isna().all()


def test_readability_by_each_languages_formula():
    row = measures("The cat sat on the mat.")
    assert (row.flesch_reading_ease, row.flesch_kincaid_grade) == approx((116.145, -1.45))
    assert measures("Мама мыла раму.").flesch_reading_ease == approx(206.835 - 1.3 * 3 - 60.1 * 2)
    assert math.isnan(measures(CHINESE).flesch_reading_ease)


def test_english_syllables():
    words = {"make": 1, "table": 2, "walked": 1, "wanted": 2, "horses": 2, "being": 2}
    words |= {"lately": 2, "nation": 2, "radio": 3, "couldn't": 2, "beautiful": 3, "the": 1}
    assert style_table(list(words)).syllables_per_word.tolist() == list(words.values())


def test_each_text_is_measured_in_its_own_language():
    table = style_table([ENGLISH, RUSSIAN, CHINESE, "καλημέρα κόσμε"])
    for row, (text, lang) in enumerate([(ENGLISH, "en"), (RUSSIAN, "ru"), (CHINESE, "zh")]):
        np.testing.assert_array_equal(table.iloc[row], measures(text, lang=lang))
    assert math.isnan(table.function_word_share[3])


def test_user_words_and_simplified_script():
    assert measures("我的猫在睡觉", user_dict=["我的猫 100000"]).words == 3
    assert (
        measures("這是他們的", simplify=True)["word_这_rate"]
        == measures("这是他们的")["word_这_rate"]
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_line_wrapping_changes_nothing(newline):
    for text in (ENGLISH, RUSSIAN):
        lines = [textwrap.wrap(text, width, break_on_hyphens=False) for width in range(12, 60)]
        assert len(style_table([text, *map(newline.join, lines)]).drop_duplicates()) == 1
    lines = [textwrap.wrap(CHINESE, width) for width in range(1, 40)]
    assert len(style_table([CHINESE, *map(newline.join, lines)]).drop_duplicates()) == 1


FRAGMENTS = [
    *"\"'“”«».,!?…—-。！ \n",
    ". ",
    "\n\n",
    "A",
    "I",
    "The",
    "Mr",
    "cat",
    "Он",
    "г",
    "我们",
    "7",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=30).map("".join)


@settings(max_examples=40)
@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_a_text_is_measured_alone_and_within_bounds(texts):
    table = style_table(texts)
    np.testing.assert_array_equal(table, [measures(text) for text in texts])
    shares = table.filter(like="_share").fillna(0).to_numpy()
    assert ((shares >= 0) & (shares <= 1)).all()
    assert not np.isinf(table.to_numpy()).any()


def test_odd_words_are_measured():
    assert style_table(["не" * 1000, "\U00017000 中", "a\ud800b 中文"]).words.all()


def test_threads_and_batches_change_nothing():
    texts = MIXED * 1200
    alone = np.tile(style_table(MIXED, n_jobs=1), (1200, 1))
    np.testing.assert_array_equal(style_table(texts, n_jobs=2), alone)


def test_the_table_of_a_corpus_has_its_ids_and_labels():
    frame = pd.DataFrame({"id": ["a", "b"], "author": ["Ann", "Bo"], "text": ["One two.", ""]})
    table = style_table(read_corpus(frame), "basic")
    assert table.iloc[:, :3].to_dict("list") == {
        "id": ["a", "b"],
        "label": ["Ann", "Bo"],
        "words": [2, 0],
    }


def test_no_texts_give_no_rows():
    assert style_table([]).shape == (0, 195)


def test_the_schema_is_frozen():
    """Saved files hold style columns by position. A change here needs a new format version."""
    assert zlib.crc32(" ".join(style_table([]).columns).encode()) == 3530047321


def test_a_misspelt_style_is_refused():
    with pytest.raises(UsageError, match="Did you mean full"):
        style_table(["a"], "ful")


@pytest.mark.parametrize("lang", ["en", "ru", "zh"])
def test_gold_sentences_stay_whole_and_apart(data_dir, lang):
    gold = pd.read_csv(data_dir / f"gold_{lang}_sentences.csv.gz", keep_default_na=False).text
    assert (style_table(gold).sentences == 1).mean() > 0.97
    closed = gold[gold.str.endswith(tuple(".!?。！？"))]
    assert measures(" ".join(closed)).sentences == approx(len(closed), rel=0.06)
