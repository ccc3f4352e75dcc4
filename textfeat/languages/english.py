"""English: Snowball stems and NLTK's stop words."""

import re

from textfeat.languages.language import Language

LANGUAGE = Language("en", "english", re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ']+"), stands_for_script=True)
