"""Write cli.md from the commands' `--help`. `make docs` runs this."""

from collections import defaultdict
from copy import copy
from pathlib import Path

import click
from textfeat.cli import textfeat

PAGE = Path(__file__).with_name("cli.md")
OPENING = """\
# Command line

<!-- `make docs` writes this page, by make_cli.py. Edit that, or the options' help. -->

This is the text of `--help`. The options that many commands share stand once, at
[the end](#shared-options).

Results go to standard output, and progress and notices to standard error.

| Exit status | Meaning |
|---|---|
| 0 | Success |
| 1 | The input cannot be used, or the output cannot be written |
| 2 | Wrong usage |
| 130 | Interrupted |
"""
_SHARED_BY = 3


def _context(command: click.Command, name: str) -> click.Context:
    return click.Context(command, info_name=name, terminal_width=100, help_option_names=[])


def _block(text: str) -> str:
    return f"```text\n{text.rstrip()}\n```\n"


def page() -> str:
    context = _context(textfeat, "textfeat")
    users = defaultdict(list)
    for name, command in textfeat.commands.items():
        options = (own for own in command.params if isinstance(own, click.Option))
        for record in filter(None, (option.get_help_record(context) for option in options)):
            users[record].append(name)
    shared = {record: names for record, names in users.items() if len(names) >= _SHARED_BY}

    parts = [OPENING, _block(textfeat.get_help(context))]
    for name, command in textfeat.commands.items():
        alone = copy(command)
        alone.params = [own for own in command.params if own.get_help_record(context) not in shared]
        parts += [f"## {name}\n", _block(alone.get_help(_context(alone, f"textfeat {name}")))]

    groups = defaultdict(list)
    for record, names in shared.items():
        groups[", ".join(f"`{name}`" for name in names)].append(record)
    parts.append("## Shared options\n")
    for names, records in groups.items():
        formatter = context.make_formatter()
        formatter.write_dl(records)
        parts += [f"For {names}:\n", _block(formatter.getvalue())]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
