"""Russian: pymorphy3 lemmas and parts of speech, and Oborneva's readability formulas."""

import re
from functools import cache, lru_cache
from typing import Any

from textfeat.languages.language import REMEMBERED, Language

# No word is this long, and pymorphy3 recurses once for each prefix that it strips.
_LONGEST_WORD = 60
_VOWELS = re.compile("[аеиоуыэюя]")

_PARTS_OF_SPEECH = {
    "NOUN": "noun",
    **dict.fromkeys(("VERB", "INFN"), "verb"),
    **dict.fromkeys(("PRTF", "PRTS", "GRND"), "participle"),
    **dict.fromkeys(("ADJF", "ADJS", "COMP"), "adjective"),
    **dict.fromkeys(("ADVB", "PRED"), "adverb"),
    "NPRO": "pronoun",
    "NUMR": "numeral",
    "PREP": "preposition",
    "CONJ": "conjunction",
    "PRCL": "particle",
    "INTJ": "interjection",
}

_FUNCTION_WORDS = {
    "pronoun": """
        я меня мне мной мною ты тебя тебе тобой тобою он его него ему нему им ним нем она ее нее
        ей ней ею нею оно мы нас нам нами вы вас вам вами они их них ими ними себя себе собой собою
        кто кого кому кем ком чего чему чем это который которая которое которые которого которой
        которому которым котором которую которых которыми кто-то кого-то кому-то кем-то что-то
        чего-то чему-то чем-то кто-нибудь что-нибудь чего-нибудь кое-что некто нечто""",
    "determiner": """
        этот эта эти этого этой этому этим этом эту этих этими тот та то те того той тому тем том
        ту тех теми мой моя мое мои моего моей моему моим моем мою моих моими твой твоя твое твои
        твоего твоей твоему твоим твоем твою твоих твоими свой своя свое свои своего своей своему
        своим своем свою своих своими наш наша наше наши нашего нашей нашему нашим нашем нашу наших
        нашими ваш ваша ваше ваши вашего вашей вашему вашим вашем вашу ваших вашими весь вся все
        всего всей всему всем всю всех всеми сам сама само сами самого самой самому самим самом саму
        самих самый самая самое самые самую самым самых такой такая такое такие такого такому таким
        таком такую таких такими какой какая какое какие какого какому каким каком какую каких
        какими какой-то какая-то какое-то какие-то каждый каждая каждое каждого каждой каждому
        каждым каждом каждую всякий всякая всякое всякие всякого чей чья чье чьи сей сия сие сии""",
    "preposition": """
        в во на с со к ко по за из изо у о об обо от ото до для без безо под подо над при про
        через чрез перед передо пред между меж среди около возле вокруг после кроме вместо против
        сквозь ради вдоль мимо из-за из-под подле вследствие вопреки""",
    "conjunction": """
        и а но да или либо что чтобы чтоб как если когда хотя хоть пока потому поэтому ибо будто
        словно однако зато причем притом поскольку нежели ежели коли дабы тоже также""",
    "auxiliary": """
        быть был была было были буду будешь будет будем будете будут будь будучи есть могу можешь
        может можем можете могут мог могла могло могли можно надо нужно должен должна должно
        должны""",
    "particle": """
        же ж ли ль бы б вот вон ведь даже лишь только уж ну разве неужели пусть пускай именно
        все-таки таки мол дескать""",
    "negation": """
        не ни нет нельзя никто никого никому никем ничто ничего ничему ничем никогда нигде никуда
        никак никакой никакая никакое никакие никакого никаких нисколько ничуть""",
    "adverb": """
        так там тут здесь туда сюда оттуда отсюда тогда теперь сейчас потом затем уже еще очень
        всегда иногда опять снова где куда откуда почему зачем отчего почти совсем весьма слишком
        более менее столь где-то как-то когда-то""",
}

_ABBREVIATIONS = """
    гг вв ул пер пл просп обл пос дер ст стр рис табл гл см ср напр др пр проч тыс млн млрд руб коп
    кв проф акад доц св тов гр кн ген имп изд ред соч англ франц фр лат греч рус итал исп
    букв ок"""


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer, units
    from pymorphy3.lang.ru import DEFAULT_UNITS

    # Only Cyrillic words come here, and testing for other shapes is a fifth of a guess's time.
    shapes = units.NumberAnalyzer, units.PunctuationAnalyzer, units.LatinAnalyzer
    steps = [step if isinstance(step, list) else [step] for step in DEFAULT_UNITS]
    return MorphAnalyzer(
        result_type=None, units=[step for step in steps if not isinstance(step[-1], shapes)]
    )


def _likeliest(word: str) -> tuple[Any, ...] | None:
    """The paradigm, form and spelling that `parse` puts first, if the dictionary has the word.

    `parse` spells out every reading, which is most of its work.
    """
    analyzer = _analyzer()
    dictionary, usage = analyzer.dictionary, analyzer.prob_estimator.p_t_given_w
    words = dictionary.words
    spellings = words.similar_keys(word, analyzer.char_substitutes) if "е" in word else [word]
    readings = [(*own, spelling) for spelling in spellings for own in words.get(spelling, ())]
    if readings[1:] and usage.keys(f"{word}:"):
        readings.sort(key=lambda own: -usage.prob(word, dictionary.build_tag_info(*own[:2])))
    return readings[0] if readings else None


@lru_cache(maxsize=REMEMBERED)
def lemmatize(word: str) -> str:
    """pymorphy3's likeliest lemma, with е for ё on both sides."""
    if len(word) > _LONGEST_WORD:
        return word
    analyzer, reading = _analyzer(), _likeliest(word := word.lower().replace("ё", "е"))
    lemma: str = (
        analyzer.dictionary.build_normal_form(*reading) if reading else analyzer.parse(word)[0][2]
    )
    return lemma.replace("ё", "е")


@lru_cache(maxsize=REMEMBERED)
def _part_of_speech(word: str) -> str | None:
    """Of pymorphy3's likeliest reading. Words like этот and мой count as pronouns."""
    if len(word) > _LONGEST_WORD:
        return None
    analyzer, reading = _analyzer(), _likeliest(word)
    tag = analyzer.dictionary.build_tag_info(*reading[:2]) if reading else analyzer.tag(word)[0]
    return "pronoun" if "Apro" in tag.grammemes else _PARTS_OF_SPEECH.get(tag.POS)


LANGUAGE = Language(
    "ru",
    "russian",
    re.compile(r"[А-Яа-яЁё]+(?:-[А-Яа-яЁё]+)*"),
    stands_for_script=True,
    lemmatize=lemmatize,
    function_words=_FUNCTION_WORDS,
    abbreviations=_ABBREVIATIONS,
    dash_dialogue=True,
    part_of_speech=_part_of_speech,
    syllables=lambda word: len(_VOWELS.findall(word)),
    readability={
        "flesch_reading_ease": (206.835, -1.3, -60.1),
        "flesch_kincaid_grade": (-15.59, 0.5, 8.4),
    },
)
