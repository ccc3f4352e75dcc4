"""From users' files to a Corpus."""

from textfeat.corpus.corpus import Corpus
from textfeat.corpus.decoding import read_text
from textfeat.corpus.formats import FORMATS
from textfeat.corpus.parts import read_batches
from textfeat.corpus.read import read_corpus

__all__ = ["FORMATS", "Corpus", "read_batches", "read_corpus", "read_text"]
