"""textfeat samples"""

from pathlib import Path

import click
from textfeat.cli.options import PATH
from textfeat.cli.terminal import say


@click.command("samples")
@click.argument("folder", type=PATH, default=Path("samples"))
def command(folder: Path) -> None:
    """Write the model-written sample corpora to a folder.

    FOLDER is samples by default. No file is overwritten.
    """
    from textfeat.corpora import copy_samples

    say(f"Wrote {folder}: {', '.join(path.name for path in copy_samples(folder))}.")
