"""textfeat inspect"""

from pathlib import Path

import click
from textfeat.cli.options import PATH
from textfeat.cli.terminal import say_json, say_table


@click.command("inspect")
@click.argument("file", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(file: Path, as_json: bool) -> None:
    """Show what a feature or model file holds."""
    from textfeat.store.describe import describe

    facts = describe(file)
    if as_json:
        say_json(facts)
    else:
        say_table(
            None,
            [[name.replace("_", " ").capitalize(), _brief(fact)] for name, fact in facts.items()],
        )


def _brief(fact: object, most: int = 12) -> str:
    if isinstance(fact, tuple) and all(type(order) is int for order in fact):
        return "-".join(map(str, sorted(set(fact)))) or "none"
    if isinstance(fact, dict):
        fact = [f"{name}: {_brief(value, 4)}" for name, value in fact.items()]
    if isinstance(fact, list | tuple):
        more = f" and {len(fact) - most:,} more" if len(fact) > most else ""
        return ", ".join(map(_brief, fact[:most])) + more or "none"
    if isinstance(fact, float):
        return f"{fact:.3g}"
    return f"{fact:,}" if type(fact) is int else str(fact)
