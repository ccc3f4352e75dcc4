"""Labels that name no class: a placeholder for an unknown author, or a table's total."""

import logging
import re
import shlex
from collections.abc import Sequence

from textfeat.corpus.labels import fold_name

_PLACEHOLDER = re.compile(
    r"\?+|(unknown|disputed|questioned|doubtful|anon(ymous)?|неизвест\w*|спорн\w*|аноним\w*)"
    r"( author| автор)?|佚名|未知|不详|匿名|存疑"
)
_TOTAL = re.compile(r"((grand )?totals?|(общий )?итого?|всего|[合总總][计計])\W*")


def notice_placeholders(labels: Sequence[str]) -> None:
    for label in sorted(set(labels)):
        if _PLACEHOLDER.fullmatch(fold_name(label)):
            logging.getLogger(__name__).warning(
                f"{label} is learned as a class of its own. "
                f"To have its texts attributed instead, pass --unknown {shlex.quote(label)}."
            )


def ends_with_total(labels: Sequence[str]) -> bool:
    """Whether the last row is a spreadsheet's sum. A class of that name would have other rows."""
    return bool(
        labels and _TOTAL.fullmatch(fold_name(labels[-1])) and labels.count(labels[-1]) == 1
    )
