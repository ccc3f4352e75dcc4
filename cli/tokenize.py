"""textfeat tokenize"""

from pathlib import Path

import click
from textfeat.cli import options
from textfeat.cli.files import read_texts
from textfeat.cli.options import PATH, Given
from textfeat.cli.terminal import say, say_json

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
    from textfeat.corpus import read_text
    from textfeat.features.vectorize import tokenize

    if corpus:
        texts = read_texts(corpus, reading).texts
    elif unused := sorted(reading.keys() - {"encoding"}):
        raise UsageError(f"--{unused[0]} needs a CORPUS. Write - for a table on standard input.")
    else:
        text = read_text("-", **reading)
        texts = text.removesuffix("\n").split("\n") if text else []
    lists = tokenize(texts, **tokens)
    if as_json:
        say_json(lists)
    else:
        say(*map(" ".join, lists))
