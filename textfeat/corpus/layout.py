"""Which columns of a table are read, and what for."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from textfeat.corpus.columns import find_column, no_text_column, pick_columns
from textfeat.corpus.options import Options
from textfeat.corpus.table import Table
from textfeat.corpus.values import with_partners
from textfeat.errors import UsageError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Layout:
    roles: dict[str, int]  # text, and those of label, group and id that the table has
    further_texts: list[int]
    features: list[str]  # the names that --with gives
    named: dict[str, int]  # every column that an option names to take its cells

    @property
    def columns(self) -> list[int]:
        return sorted({*self.roles.values(), *self.named.values()})

    def texts(self, table: Table) -> list[str]:
        texts = table.cells(self.roles["text"])
        if not self.further_texts:
            return texts
        parts = zip(texts, *map(table.cells, self.further_texts), strict=True)
        return ["\n\n".join(filter(str.strip, own)) for own in parts]


def lay_out(table: Table, options: Options, rows: Iterable[Table] = ()) -> Layout:
    """Choose the columns, and print the choice. The `rows` are read only to word an error."""

    def found(names: list[str], option: str) -> dict[str, int]:
        return {name: find_column(table, name, option) for name in names}

    further = found(list(options.texts[1:]), "--text")
    names = [column.name for column in with_partners(options.columns).values()]
    names += [column.name for column in options.columns]
    features = further | found(names, "--with")
    roles = pick_columns(table, options, list(features.values()))
    if "text" not in roles:
        raise no_text_column(table, rows, roles.values())
    if roles.get("label") in features.values():
        raise UsageError(
            f"{table.header[roles['label']]} is the label, so it cannot also be a feature. "
            "Leave it out of --text and --with."
        )
    shown = {role: repr(table.header[at]) for role, at in roles.items()}
    shown["text"] += "".join(f" and {table.header[at]!r}" for at in further.values())
    if table.headed:
        choice = ", ".join(f"{role} from {header}" for role, header in shown.items())
        log.info("%s: %s.", table.name, choice)
    named = features | found([condition.column for condition in options.where], "--where")
    named |= found([options.profile] if options.profile else [], "--profile")
    named |= dict.fromkeys(options.texts[:1], roles["text"])
    return Layout(roles, list(further.values()), names, named)
