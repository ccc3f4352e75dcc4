"""From users' files to a Corpus.

`inputs` opens each file, in the module of its format, as a header and `pieces` of whole rows.
`partition` packs those into `parts`, which any thread or process can read. `tallies` settles what
depends on all rows, and `read` joins the results.
"""

from textfeat.corpus.corpus import Corpus
from textfeat.corpus.decoding import read_text
from textfeat.corpus.formats import FORMATS
from textfeat.corpus.read import read_batches, read_corpus

__all__ = ["FORMATS", "Corpus", "read_batches", "read_corpus", "read_text"]
