"""Style measures under names for a reader."""

import re

from textfeat.report.wording import plural

_NAMES = {
    "words": "Words in the text",
    "sentences": "Sentences in the text",
    "entropy": "Word entropy of the whole text",
    "hapax_share": "Share of words used once in the text",
    "mean_sentence_length": "Words in a sentence",
    "sentence_length_sd": "Spread of sentence length",
    "mean_word_length": "Characters in a word",
    "word_length_sd": "Spread of word length",
    "syllables_per_word": "Syllables in a word",
    "mattr": "Word variety (MATTR)",
    "mtld": "Word variety (MTLD)",
    "hdd": "Word variety (HD-D)",
    "yule_k": "Repetition (Yule's K)",
    "simpson_d": "Repetition (Simpson's D)",
    "moving_hapax_share": "Share of words used once",
    "moving_entropy": "Word entropy",
    "flesch_reading_ease": "Reading ease (Flesch)",
    "flesch_kincaid_grade": "Grade level (Flesch-Kincaid)",
    "punctuation_share": "Share of punctuation",
    "dialogue_share": "Share of dialogue",
}


def measure_name(name: str) -> str:
    if name in _NAMES:
        return _NAMES[name]
    source, thing, kind = re.findall(r"(function_(?!word)|pos_|word_|)(.+)_(\w+)", name)[0]
    if source == "word_":
        return f"Uses of “{thing}” per 1,000 words"
    thing = thing.replace("fullwidth", "full-width").replace("_", " ")
    things = plural(thing)
    if kind == "rate":
        return f"{things.capitalize()} per 1,000 words"
    return f"Share of {'common ' * (source == 'function_')}{things}"
