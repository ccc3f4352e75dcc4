"""Table values and fitted steps, to and from trees of JSON and arrays."""

import numpy as np

from textfeat.corpus.values import NUMERIC, Values, with_partners
from textfeat.features.reduction import Reduction
from textfeat.features.scaling import UnitRange
from textfeat.features.selection import Selection
from textfeat.features.shaping import Shaping, Stage
from textfeat.features.table.encoder import Encoder
from textfeat.settings import REDUCTIONS, TokenSettings
from textfeat.steps import parse_columns
from textfeat.store.archive import require
from textfeat.store.parts import Tree, checked, finite

_STAGES = {UnitRange: "range", Selection: "selection", Reduction: "reduction"}


def values_tree(table: Values) -> Tree:
    arrays = {
        key: own.tolist() if own.dtype == object else own for key, own in table.arrays.items()
    }
    return vars(table) | {"arrays": arrays}


def read_values(tree: Tree, rows: int) -> Values:
    columns, stored = parse_columns(tree["columns"]), tree["arrays"]
    arrays = {
        key: checked(stored[key], np.float64, rows)
        if column.kind in NUMERIC
        else checked(np.array(_names(stored[key]), object), object, rows)
        for key, column in with_partners(columns).items()
    }
    return Values(columns, arrays, tuple(_names(tree["text_columns"])))


def shaping_tree(shaping: Shaping) -> Tree:
    encoder = shaping.encoder
    return {
        "stages": [{_STAGES[type(stage)]: vars(stage)} for stage in shaping.stages],
        "encoder": encoder and {k: getattr(encoder, k) for k in ("columns", "native", "lessons")},
        "table_range": shaping.table_range and vars(shaping.table_range),
    }


def read_shaping(tree: Tree, text_width: int, tokens: TokenSettings) -> Shaping:
    stages: list[Stage] = []
    for stage in tree["stages"]:
        stages.append(_read_stage(stage, stages[-1].width if stages else text_width))
    encoder = tree["encoder"] and _read_encoder(tree["encoder"], tokens)
    table_range = tree["table_range"] and _read_range(tree["table_range"], len(encoder.names))
    return Shaping(stages, encoder, table_range)


def _read_stage(tree: Tree, width: int) -> Stage:
    if own := tree.get("range"):
        return _read_range(own, width)
    if own := tree.get("selection"):
        return Selection(checked(own["kept"], np.bool_, width))
    own = tree["reduction"]
    count = len(own["offsets"])
    weights = finite(own["weights"], width, count)
    require(own["method"] in REDUCTIONS and (own["method"] != "lda" or weights.min() > 0))
    return Reduction(own["method"], weights, finite(own["offsets"]), finite(own["explained"]))


def _read_range(tree: Tree, width: int) -> UnitRange:
    low, span = finite(tree["low"], width), finite(tree["span"], width)
    require((span > 0).all())
    return UnitRange(checked(tree["chosen"], np.bool_, width), low, span)


def _read_encoder(tree: Tree, tokens: TokenSettings) -> Encoder:
    lessons = [
        _names(own) if isinstance(own, list) else finite(own, *own.shape) for own in tree["lessons"]
    ]
    encoder = Encoder(parse_columns(tree["columns"]), bool(tree["native"]), tokens, lessons)
    # Playing the steps back on one row shows whether the lessons are theirs.
    row = encoder.apply(Values.blank(encoder.columns, 1))
    require(row.shape == (1, len(encoder.names)) and np.isfinite(row.data).all())
    return encoder


def _names(names: list[str]) -> list[str]:
    require(all(isinstance(name, str) for name in names))
    return names
