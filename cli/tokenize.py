"""textfeat tokenize"""

from collections.abc import Iterable
from pathlib import Path

import click
from textfeat.cli import options
from textfeat.cli.batches import batch_size, read_in_batches
from textfeat.cli.options import PATH, Given
from textfeat.cli.results import json_list
from textfeat.cli.terminal import say

from textfeat.errors import UsageError


@click.command("tokenize")
@click.argument("corpus", nargs=-1, type=PATH)
@options.reading_options
@options.token_options
@options.running_options
def command(corpus: tuple[Path, ...], reading: Given, tokens: Given, as_json: bool) -> None:
    """Show the tokens, a text a line.

    Without CORPUS, each line of standard input is a text.
    """
    from textfeat.corpus.text_files import read_lines
    from textfeat.engine.tokenizer import Tokenizer
    from textfeat.features.options import make_settings
    from textfeat.features.texts import as_texts

    if corpus:
        batches: Iterable[list[str]] = (rows.texts for rows in read_in_batches(corpus, reading))
    elif unused := sorted(reading.keys() - {"encoding"}):
        raise UsageError(f"--{unused[0]} needs a CORPUS. Write - for a table on standard input.")
    else:
        batches = read_lines(Path("-"), batch_size(), **reading)
    settings = make_settings(**tokens).tokens  # Once, as a word list may come through a pipe.
    results = (Tokenizer(as_texts(texts), settings).words().lists() for texts in batches)
    if as_json:
        with json_list() as extend:
            for lists in results:
                extend(lists)
    else:
        for lists in results:
            say(*map(" ".join, lists))
