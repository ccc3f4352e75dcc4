"""What takes knowledge of a language: function words, parts of speech and readability."""

from collections.abc import Sequence

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.engine.ragged import Ragged
from textfeat.features.style import schema
from textfeat.features.style.prose import Prose
from textfeat.features.style.tally import Columns, histograms, numbered, ratio, totals
from textfeat.languages import Language

_BY_LANGUAGE = (
    "syllables_per_word",
    *schema.READABILITY,
    "function_word_share",
    *schema.FUNCTION_SHARES,
    *schema.PART_OF_SPEECH_SHARES,
)


def grammar_measures(prose: Prose) -> Columns:
    words = prose.words
    counts = histograms(words.ids, numbered(words.lexicon, schema.WORDS), len(schema.WORDS))
    columns: Columns = dict(zip(schema.WORD_RATES, prose.rates(counts), strict=True))
    columns |= {name: np.full(len(words), np.nan) for name in _BY_LANGUAGE}
    for language, is_in in prose.languages.items():
        rows = np.flatnonzero(is_in)
        for name, values in _in_language(prose, language, rows).items():
            columns[name][rows] = values
    return columns


def _in_language(prose: Prose, language: Language, rows: Array) -> Columns:
    texts = prose.words.ids.take(rows)
    is_used = np.zeros(len(prose.words.spellings), bool)
    is_used[texts.values] = True
    # Numbers and foreign words become None: the language's rules would only guess at them.
    lexicon = [
        word if used and language.word.fullmatch(word) else None
        for word, used in zip(prose.words.lexicon, is_used.tolist(), strict=True)
    ]
    columns: Columns = {}
    if classes := language.function_classes:
        kinds = numbered((word and classes.get(word) for word in lexicon), schema.FUNCTION_CLASSES)
        columns |= _shares(texts, kinds, schema.FUNCTION_SHARES)
        columns["function_word_share"] = ratio(totals(texts, kinds.lengths), texts.lengths)
    if tag := language.part_of_speech:
        kinds = numbered((word and tag(word) for word in lexicon), schema.PARTS_OF_SPEECH)
        columns |= _shares(texts, kinds, schema.PART_OF_SPEECH_SHARES)
    if count := language.syllables:
        syllables = totals(texts, np.array([count(word) if word else 0 for word in lexicon]))
        per_word = ratio(syllables, totals(texts, np.array(list(map(bool, lexicon)))))
        columns["syllables_per_word"] = per_word
        per_sentence = prose.mean_sentence_length[rows]
        for name, (constant, for_sentences, for_words) in language.readability.items():
            columns[name] = constant + for_sentences * per_sentence + for_words * per_word
    return columns


def _shares(texts: Ragged, kinds: Ragged, names: Sequence[str]) -> Columns:
    return dict(zip(names, ratio(histograms(texts, kinds, len(names)), texts.lengths), strict=True))
