"""What a feature or model file holds, as plain data."""

from collections import Counter
from itertools import filterfalse, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from textfeat.engine.sparse import document_frequencies
from textfeat.features.scaling import UnitRange
from textfeat.features.shaped import ShapedView
from textfeat.features.shards import Shards
from textfeat.features.space import Features, measure_names
from textfeat.settings import Settings
from textfeat.store.archive import read_archive
from textfeat.store.saved import main_file, read_saved

if TYPE_CHECKING:
    from textfeat.models.model import Model


def describe(path: Path) -> dict[str, Any]:
    with read_archive(main_file(path)) as archive:
        item = read_saved(archive)
    facts = {name: archive.tree[name] for name in ("kind", "format_version")}
    if isinstance(item, Features):
        shards = item if isinstance(item, Shards) else [item]
        frequencies = sum(document_frequencies(shard.matrix) for shard in shards)
        order = (item.names[at] for at in np.argsort(-frequencies, kind="stable"))
        measures = set(measure_names(item.settings))  # Nearly every text has each.
        return facts | {
            **item.size._asdict(),
            **({"shards": len(item.files)} if isinstance(item, Shards) else {}),
            "settings": _chosen(item.settings),
            "labels": dict(Counter(filter(None, item.labels or ())).most_common()),
            "groups": len(set(filter(None, item.groups or ()))),
            "commonest": list(islice(filterfalse(measures.__contains__, order), 10)),
        }
    return facts | {
        "model": item.name,
        "classes": item.classes,
        "members": {
            m.name: float(w) for m, w in zip(item.members, item.blend.weights, strict=True)
        },
        "features": sum(v.width for each in item.counters for v in each.vocabularies.values())
        or item.members[0].view.width - 1,  # Delta has a word list instead
        **({"text_columns": item.text_columns} if item.text_columns else {}),
        **({"table_columns": list(map(str, item.columns))} if item.columns else {}),
        **_shaped_features(item),
        "warns_of_strangers": bool(item.screen and item.screen.strangers),
        "settings": [_chosen(counter.settings) for counter in item.counters],
    }


def _chosen(settings: Settings) -> dict[str, Any]:
    """The main settings, and whatever else is not the default."""
    defaults, main = Settings().options(), ("lang", "tokenizer", "ngram", "weight")
    options = settings.options() | {"columns": tuple(map(str, settings.columns))}
    return {k: value for k, value in options.items() if k in main or value != defaults[k]}


def _shaped_features(model: "Model") -> dict[str, list[str]]:
    """The names of the features that selection, reduction and table steps made."""
    names: list[str] = []
    for member in model.members:
        if isinstance(view := member.view, ShapedView):
            own = view.names(model.counters[member.source])
            narrowed = not all(isinstance(stage, UnitRange) for stage in view.shaping.stages)
            names += own if narrowed else own[view.text.width :]
    return {"fitted_features": list(dict.fromkeys(names))} if names else {}
