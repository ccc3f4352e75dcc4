"""Invented authors, who differ only in how often they use each of some made-up words."""

from itertools import product

import numpy as np
import pandas as pd

WORDS = np.array(["".join(letters) for letters in product("bdklmnrs", "aeiou", "bdklmnrs")])


def write(author, work, words=1200, manner=0.45):
    """`manner` is how far the author departs from common usage. Works depart from their author."""
    habits = np.random.default_rng(list(author.encode())).normal(0, manner, len(WORDS))
    random = np.random.default_rng([work, *author.encode()])
    rates = np.exp(habits + random.normal(0, 0.1, len(WORDS))) / np.arange(5, 5 + len(WORDS))
    return " ".join(random.choice(WORDS, words, p=rates / rates.sum()))


def library(authors, works=range(6), **more):
    return pd.DataFrame(
        {
            "id": f"{author}{work}",
            "author": author,
            "work": f"{author}{work}",
            "text": write(author, work, **more),
        }
        for author in authors
        for work in works
    )
