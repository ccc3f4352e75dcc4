"""Chinese: words by the jieba algorithm, user dictionaries and the two scripts."""

import re
import unicodedata
import warnings
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from textfeat.languages.language import Language

HAN = "々〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"

_ENTRY = re.compile(r"(.+?)(?:\s+(\d{1,12}))?(?:\s+[a-z]+)?")
# jieba takes quadratic time on an unbroken run, so it gets such a run in parts.
_JIEBA_PART = re.compile(r"(?:[\w+#&.%-]{1,500}|[^\w+#&.%-]+)")

# By the first letter of jieba's tag, unless the whole tag is here.
_PARTS_OF_SPEECH = {
    **dict.fromkeys(("n", "s", "t", "f", "j", "an", "vn"), "noun"),
    "v": "verb",
    **dict.fromkeys("abz", "adjective"),
    **dict.fromkeys(("d", "ad", "vd", "zg"), "adverb"),
    "r": "pronoun",
    "m": "numeral",
    "q": "classifier",
    "p": "preposition",
    "c": "conjunction",
    **dict.fromkeys("uy", "particle"),
    **dict.fromkeys("eo", "interjection"),
}

_FUNCTION_WORDS = {
    "pronoun": """
        我 你 您 他 她 它 咱 俺 我们 你们 他们 她们 它们 咱们 自己 大家 别人 人家 彼此 谁 什么 吾 汝
        尔 伊""",
    "determiner": """
        这 那 哪 此 其 该 每 各 某 这个 那个 哪个 这些 那些 哪些 这种 那种 一些 有些 一切 所有 任何
        其他 其它""",
    "preposition": """
        在 于 从 自 自从 向 往 朝 对 对于 关于 至于 把 被 给 比 为 为了 以 由 由于 按 按照 依 据
        根据 通过 除了 跟 替 沿着 随着""",
    "conjunction": """
        和 与 及 以及 或 或者 而 而且 并 并且 且 但 但是 可是 然而 不过 因 因为 所以 因此 因而 于是
        如果 若 倘 倘若 假如 要是 虽 虽然 尽管 即使 无论 不论 只要 只有 不但 不仅 既然 何况 况且 则
        否则 然后 还是""",
    "auxiliary": "是 会 能 能够 可 可以 可能 要 应 应该 应当 必须 肯 敢 愿意",
    "particle": """
        的 地 得 了 着 过 之 所 等 似的 吗 呢 吧 啊 呀 嘛 么 罢 哩 啦 罢了 而已 矣 乎 哉
        焉""",
    "negation": "不 没 没有 别 未 无 非 莫 勿 不是 不能 不会 不要 不必 并不 从未",
    "adverb": """
        也 都 就 又 还 再 才 便 却 很 太 更 最 只 已 已经 曾 曾经 将 正 正在 总 倒 竟 仍 仍然 亦 皆
        乃 非常 这样 那样 这么 那么 怎么 怎样 为什么 这里 那里 哪里""",
}

Segmenter = Callable[[str], list[str]]


def entries(user_dict: tuple[str, ...], simplified: bool = False) -> list[tuple[str, int | None]]:
    """Words and frequencies from lines in jieba's form: WORD [FREQUENCY] [TAG]."""
    lines = map(simplify, user_dict) if simplified else user_dict
    matches = (_ENTRY.fullmatch(unicodedata.normalize("NFKC", line).strip()) for line in lines)
    return [(match[1], int(match[2]) if match[2] else None) for match in matches if match]


@lru_cache(maxsize=4)
def _rjieba(user_dict: tuple[str, ...], simplified: bool) -> Any:
    """rjieba, with a dictionary of its own so that user words reach no other caller."""
    import rjieba

    # rjieba's shared instance is loaded on import, and other code may have added words to it.
    jieba = rjieba.Jieba()
    for word, frequency in entries(user_dict, simplified):
        jieba.add_word(word, frequency, None)
    return jieba


def segmenter(user_dict: tuple[str, ...], simplified: bool) -> Segmenter:
    cut: Segmenter = _rjieba(user_dict, simplified).cut
    return cut


def _part_of_speech(word: str) -> str | None:
    """By jieba's dictionary. A compound that it lacks goes by its last part, the head."""
    _, tag = _rjieba((), False).tag(word)[-1]
    return _PARTS_OF_SPEECH.get(tag) or _PARTS_OF_SPEECH.get(tag[:1])


@lru_cache(maxsize=4)
def original_segmenter(user_dict: tuple[str, ...], simplified: bool) -> Segmenter:
    """jieba itself."""
    with warnings.catch_warnings(action="ignore"):
        import jieba

    tokenizer = jieba.Tokenizer()
    # `initialize` would log to standard error and trust a cache in the shared temp folder.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    banned = set()
    for word, frequency in entries(user_dict, simplified):
        if frequency == 0:  # `add_word` would ban it for every caller in the process.
            tokenizer.FREQ[word] = 0
            banned.add(word)
        else:
            tokenizer.add_word(word, frequency)

    def cut(text: str) -> list[str]:
        words = (word for part in _JIEBA_PART.findall(text) for word in tokenizer.cut(part))
        return [piece for word in words for piece in (word if word in banned else [word])]

    return cut


@cache
def _converter() -> Any:
    from opencc import OpenCC

    # Not `tw2s`, which damages text that is Simplified already.
    return OpenCC("t2s")


def simplify(text: str) -> str:
    return LANGUAGE.word.sub(lambda run: str(_converter().convert(run[0])), text)


def script_lean(character: str) -> int:
    """1 for a character of Traditional Chinese only, -1 for Simplified only, otherwise 0."""
    if not LANGUAGE.word.match(character):
        return 0
    return bool(character.encode("big5", "ignore")) - bool(character.encode("gb2312", "ignore"))


LANGUAGE = Language(
    "zh",
    "chinese",
    re.compile(f"[{HAN}]+"),
    stands_for_script=True,
    has_stems=False,
    function_words=_FUNCTION_WORDS,
    part_of_speech=_part_of_speech,
    syllables=len,
)
