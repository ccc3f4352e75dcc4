"""The five measures of `--style basic`."""

import numpy as np

from textfeat.engine.characters import PUNCTUATION
from textfeat.engine.compiled import Ids, Offsets, kernel
from textfeat.features.style.prose import Prose
from textfeat.features.style.tally import Columns, ratio, totals


def basic_measures(prose: Prose) -> Columns:
    words, counts = prose.words, prose.word_counts
    distinct = np.empty_like(counts)
    last_text = np.full(len(words.spellings), -1, np.int32)
    _count_distinct(words.ids.values, words.ids.offsets, last_text, distinct)
    return {
        "words": counts,
        "mean_sentence_length": prose.mean_sentence_length,
        "unique_word_share": ratio(distinct, counts),
        "mean_word_length": ratio(totals(words.ids, words.spellings.lengths), counts),
        "punctuation_share": prose.character_share(PUNCTUATION),
    }


@kernel
def _count_distinct(words: Ids, offsets: Offsets, last_text: Ids, distinct: Offsets) -> None:
    for text in range(len(distinct)):
        count = 0
        for at in range(offsets[text], offsets[text + 1]):
            word = np.uint32(words[np.uint64(at)])
            count += last_text[word] != text
            last_text[word] = text
        distinct[text] = count
