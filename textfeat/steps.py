"""Table columns as users name them, and the one table of the steps that they can take."""

import math
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from textfeat.errors import UsageError, unknown_name

KINDS = ("number", "category", "tags", "date", "words")
DATE_PARTS = ("year", "month", "day", "weekday", "hour")


class Argument(NamedTuple):
    wording: str
    accepts: Callable[[str], bool]


def _number(wording: str, low: float, high: float, whole: bool = False) -> Argument:
    def accepts(written: str) -> bool:
        try:
            return low <= (int(written) if whole else float(written)) <= high
        except ValueError:
            return False

    return Argument(wording, accepts)


def _some_of(names: tuple[str, ...]) -> Argument:
    return Argument(f"some of {'|'.join(names)}", lambda text: set(text.split("|")) <= set(names))


_ANY = _number("a number", -1e300, 1e300)
_BINS = _number("a whole number from 2 to 1000", 2, 1000, whole=True)
_LEAST = _number("a whole number, 1 or more", 1, math.inf, whole=True)
_MARK = Argument("a point or a comma", (".", ",").__contains__)
_FILL = Argument("median, mean or a number", lambda x: x in ("median", "mean") or _ANY.accepts(x))
_COLUMN = Argument("another column's name", bool)


class Step(NamedTuple):
    """`role` says what the step does with its column.

    It settles how cells are `read` or what will `fill` the empty ones, or it makes a `change` that
    the later steps see, or it gives features: `unit` ones from 0 to 1, `scaled` ones around 0, or
    `bare` ones of any size.
    """

    kinds: tuple[str, ...]
    role: str
    argument: Argument | None = None
    default: str | None = ""  # None where the argument must be given


_NUMBER, _CATEGORY, _TAGS, _DATE, _WORDS = ((kind,) for kind in KINDS)
STEPS = {
    "decimal": Step(_NUMBER, "read", _MARK, None),
    "thousands": Step(_NUMBER, "read", _MARK, None),
    "order": Step(_DATE, "read", Argument("dmy or mdy", ("dmy", "mdy").__contains__), None),
    "separator": Step(_TAGS, "read", Argument("the mark between tags", bool), None),
    "impute": Step(_NUMBER, "fill", _FILL, "median"),
    "clip": Step(_NUMBER + _DATE, "change", _number("a share below 0.5", 0, 0.499), "0.01"),
    "log": Step(_NUMBER, "change"),
    "raw": Step(_NUMBER, "bare"),
    "standard": Step(_NUMBER + _DATE, "scaled"),
    "minmax": Step(_NUMBER + _DATE, "unit"),
    "threshold": Step(_NUMBER, "unit", _ANY, "0"),
    "bins": Step(_NUMBER, "unit", _BINS, "5"),
    "quantile_bins": Step(_NUMBER, "unit", _BINS, "5"),
    "product": Step(_NUMBER, "bare", _COLUMN, None),
    "ratio": Step(_NUMBER, "bare", _COLUMN, None),
    "onehot": Step(_CATEGORY + _TAGS + _WORDS, "unit", _LEAST, "2"),
    "ordinal": Step(_CATEGORY, "bare", Argument("the values in order, as in low|high", bool)),
    "count": Step(_CATEGORY, "bare"),
    "count_rank": Step(_CATEGORY, "bare"),
    "target": Step(_CATEGORY, "unit", _number("a positive number", 1e-9, 1e9), "10"),
    "hash": Step(
        _CATEGORY + _TAGS + _WORDS,
        "unit",
        _number("a whole number up to 2^20", 1, 2**20, True),
        "32",
    ),
    "cross": Step(_CATEGORY, "unit", _COLUMN, None),
    "parts": Step(_DATE, "bare", _some_of(DATE_PARTS), "year|month|day|weekday"),
    "cyclical": Step(_DATE, "scaled", _some_of(DATE_PARTS[1:]), "month|weekday"),
    "span": Step(_DATE, "bare", _COLUMN),
}
_MEANT_AS_STEPS = [*KINDS, *STEPS, "int", "float", "numeric", "str", "bool", "cat", "datetime"]
_DEFAULTS = {
    "number": ("clip", "standard"),
    "category": ("onehot",),
    "tags": ("onehot",),
    "words": ("onehot",),
    "date": ("clip", "standard", "cyclical"),
}


class Column(NamedTuple):
    name: str
    kind: str = ""  # or else the cells tell
    steps: tuple[str, ...] = ()  # each NAME or NAME=ARGUMENT

    @property
    def kinds(self) -> list[str]:
        """Those that suit what was said of it."""
        kinds = [self.kind] if self.kind else KINDS
        return [k for k in kinds if all(k in STEPS[split(step)[0]].kinds for step in self.steps)]

    @property
    def has_own_features(self) -> bool:
        return any(STEPS[name].role != "change" for name, _ in self.own_plan)

    @property
    def own_plan(self) -> list[tuple[str, str]]:
        """The steps given that follow reading and filling, with their arguments."""
        pairs = map(split, self.steps)
        return [(name, x) for name, x in pairs if STEPS[name].role not in ("read", "fill")]

    @property
    def plan(self) -> list[tuple[str, str]]:
        """The same, with the kind's default features where those give none."""
        own, usual = self.own_plan, () if self.has_own_features else _DEFAULTS[self.kind]
        return own + [split(name) for name in usual if not (own and STEPS[name].role == "change")]

    @property
    def spelling(self) -> tuple[str, ...]:
        """The steps that say how its cells are written."""
        return tuple(step for step in self.steps if STEPS[split(step)[0]].role == "read")

    @property
    def partners(self) -> list["Column"]:
        """The other columns that its steps read."""
        pairs = map(split, self.steps)
        return [Column(x, self.kind) for name, x in pairs if x and STEPS[name].argument is _COLUMN]

    def arguments(self, step: str) -> list[str]:
        return [argument for name, argument in map(split, self.steps) if name == step]

    def __str__(self) -> str:
        return ":".join(filter(None, [self.name, self.kind, *self.steps]))


Columns = str | Column | Mapping[str, Any] | Iterable[Any] | None


def split(step: str) -> tuple[str, str]:
    name, _, argument = step.partition("=")
    return name, argument or STEPS[name].default or ""


def parse_columns(given: Columns) -> tuple[Column, ...]:
    """From `NAME[:KIND][:STEP...]`, mappings of names to lists of steps, or a list of either.

    What is said of one column in several places adds up.
    """
    columns: dict[str, Column] = {}
    for item in [given] if isinstance(given, str | Column | Mapping) else given or ():
        for name, words in _entries(item):
            key = name.casefold()
            columns[key] = _extended(columns.get(key, Column(name)), words)
    return tuple(columns.values())


def _entries(item: Any) -> list[tuple[str, list[str]]]:
    match item:
        case str():
            return [_peeled(item)]
        case Mapping():
            named = ((*_peeled(str(key)), own) for key, own in item.items())
            return [(name, words + _words(name, own)) for name, words, own in named]
        case [str(name), str(kind), [*steps]]:  # a Column, also as JSON has it
            return [(name, [kind, *steps] if kind else steps)]
    raise UsageError(f"--with takes COLUMN or COLUMN:KIND, not {item!r}.")


def _words(name: str, given: Any) -> list[str]:
    words = [given] if isinstance(given, str) else given or []
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise UsageError(f'--with {name}: give a list of steps, such as ["log", "bins=5"].')
    return list(words)


def _peeled(written: str) -> tuple[str, list[str]]:
    """A name may hold colons itself, so only what is much like a kind or a step comes off."""
    parts, words = written.split(":"), list[str]()
    while parts[1:] and get_close_matches(_step_name(parts[-1]), _MEANT_AS_STEPS, cutoff=0.75):
        words.insert(0, parts.pop())
    if not (name := ":".join(parts).strip()):
        raise UsageError(f"--with {written!r} names no column.")
    return name, words


def _step_name(word: str) -> str:
    return word.partition("=")[0].strip().lower().replace("-", "_")


def _extended(column: Column, words: list[str]) -> Column:
    for word in words:
        if (name := _step_name(word)) in KINDS and "=" not in word:
            column = column._replace(kind=name)
        elif name not in STEPS:
            raise unknown_name(f"kind or step of --with {column.name},", word, [*KINDS, *STEPS])
        elif (step := _checked(column.name, name, word.partition("=")[2])) not in column.steps:
            column = column._replace(steps=(*column.steps, step))
    if not column.kinds:
        suits = [f"{n} is for {' or '.join(STEPS[n].kinds)}" for n, _ in map(split, column.steps)]
        raise UsageError(f"--with {column}: the kind and the steps disagree ({'; '.join(suits)}).")
    if column.has_own_features and STEPS[column.own_plan[-1][0]].role == "change":
        raise UsageError(f"--with {column}: clip and log act on the later steps. Put them first.")
    return column


def _checked(column: str, name: str, written: str) -> str:
    step, argument = STEPS[name], written.strip() or written
    if not argument and step.default is not None:
        return name
    if not (step.argument and step.argument.accepts(argument)):
        wanted = step.argument.wording if step.argument else "no value"
        raise UsageError(f"--with {column}: {name} takes {wanted}, not {argument!r}.")
    return f"{name}={argument}"
