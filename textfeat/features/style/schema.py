"""The names and order of the measures. Saved files depend on them, so they never change.

A share runs from 0 to 1, and a rate is a count per 1,000 words.
"""

BASIC = (
    "words",
    "mean_sentence_length",
    "unique_word_share",
    "mean_word_length",
    "punctuation_share",
)
COUNTS = ("words", "sentences")  # whole numbers, never missing
RICHNESS = (
    "mattr",
    "mtld",
    "hdd",
    "yule_k",
    "simpson_d",
    "hapax_share",
    "entropy",
    "moving_hapax_share",
    "moving_entropy",
)
READABILITY = ("flesch_reading_ease", "flesch_kincaid_grade")

# What each mark matches. The first that matches counts, so longer forms come first.
MARKS = {
    "ellipsis": r"[…⋯](?: ?[…⋯])*|\.(?: ?\.){2,}|(?<=[?!])\.\.|。{3,}",
    "period": r"\.",
    "comma": ",",
    "semicolon": ";",
    "colon": ":",
    "question_mark": r"\?",
    "exclamation_mark": "!",
    "dash": r"[‒–—―─⸺⸻](?: ?[‒–—―─⸺⸻])*|[-－]{2,}|(?<=\s)-(?=\s)",
    "hyphen": "[-‐‑－]",
    "apostrophe": r"(?<=\w)['’‘ʼ`´′＇](?=\w)",
    "double_quote": "[\"“”„‟＂〝〞]|``|''",
    "single_quote": "['‘’‚‛＇]",
    "guillemet": "[«»‹›]",
    "parenthesis": "[()]",
    "bracket": r"[\[\]{}]",
    "slash": "/",
    "fullwidth_period": "[。．｡]",
    "fullwidth_comma": "，",
    "enumeration_comma": "[、､]",
    "fullwidth_semicolon": "；",
    "fullwidth_colon": "：",
    "fullwidth_question_mark": "？",
    "fullwidth_exclamation_mark": "！",
    "fullwidth_parenthesis": "[（）]",
    "fullwidth_bracket": "[【】〔〕〖〗［］｛｝]",
    "corner_quote": "[「」『』｢｣]",
    "title_mark": "[《》〈〉]",
    "middle_dot": "[·・‧]",
    "other_mark": r"[^\w\s]|_",  # if Unicode calls it punctuation
}

FUNCTION_CLASSES = (
    "pronoun",
    "determiner",
    "preposition",
    "conjunction",
    "auxiliary",
    "particle",
    "negation",
    "adverb",
)
PARTS_OF_SPEECH = (
    "noun",
    "verb",
    "participle",
    "adjective",
    "adverb",
    "pronoun",
    "numeral",
    "classifier",
    "preposition",
    "conjunction",
    "particle",
    "interjection",
)

# Forty frequent function words of each language. They are here, and not with their languages,
# so that a new language adds no column.
_WORDS = """
    the a an this that all some any which it of to in on upon at by for from with as and but or if
    when than be is was have had will would not no so there very only
    и а но да или что чтобы как если когда в на с к по за из у о от до для при не ни же бы ли вот
    даже только уже еще так очень это то все был было
    的 地 得 了 着 过 之 所 吗 呢 吧 在 于 从 对 把 被 为 以 和 与 而 但 因为 是 要 不 没有 也 都
    就 又 还 才 便 却 很 这 那 其"""
WORDS = tuple(_WORDS.split())

MARK_RATES = tuple(f"{mark}_rate" for mark in MARKS)
FUNCTION_SHARES = tuple(f"function_{name}_share" for name in FUNCTION_CLASSES)
PART_OF_SPEECH_SHARES = tuple(f"pos_{name}_share" for name in PARTS_OF_SPEECH)
WORD_RATES = tuple(f"word_{word}_rate" for word in WORDS)

FULL = (
    *BASIC,
    "sentences",
    "sentence_length_sd",
    "word_length_sd",
    *RICHNESS,
    "uppercase_letter_share",
    "capitalized_word_share",
    "all_caps_word_share",
    "digit_share",
    "dialogue_share",
    "syllables_per_word",
    *READABILITY,
    *MARK_RATES,
    "function_word_share",
    *FUNCTION_SHARES,
    *PART_OF_SPEECH_SHARES,
    *WORD_RATES,
)
