"""The model file: a zip of JSON and arrays. docs/formats.md describes it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from textfeat.features.counted import Counter
from textfeat.features.shaped import ShapedView
from textfeat.features.style import style_names
from textfeat.features.view import View
from textfeat.features.vocabulary import Hashed
from textfeat.models.blend import Blend
from textfeat.models.delta import Delta
from textfeat.models.frequent import WordList
from textfeat.models.linear import Linear
from textfeat.models.members import AnyView, Member, Scorer
from textfeat.models.model import Model
from textfeat.models.neighbours import Neighbours
from textfeat.models.screen import Screen
from textfeat.models.trees import Trees
from textfeat.store.archive import Archive, require, write_archive
from textfeat.store.parts import (
    Tree,
    checked,
    counter_tree,
    matrix_tree,
    read_counter,
    read_matrix,
    read_settings,
    read_weighting,
    weighting_tree,
)
from textfeat.store.shaping import read_shaping, shaping_tree
from textfeat.store.stylometry import read_delta, read_strangers, strangers_tree
from textfeat.store.trees import read_trees, trees_tree

_SCREEN = ("words", "known_share", "common_share")


def save_model(model: Model, path: Path) -> None:
    views = {member.view: member.source for member in model.members}
    counters = []
    view_trees: dict[AnyView, Tree] = {
        view: {"source": source, "words": view.words}
        for view, source in views.items()
        if isinstance(view, WordList)
    }
    for source, counter in enumerate(model.counters):
        own = [view for view in views if views[view] == source and not isinstance(view, WordList)]
        texts = [view.text if isinstance(view, ShapedView) else view for view in own]
        counter, narrowed = _without_unused(counter, texts)
        counters.append(counter_tree(counter))
        view_trees |= {old: _view_tree(new, source) for old, new in zip(own, narrowed, strict=True)}
    for view, view_tree in view_trees.items():
        if isinstance(view, ShapedView):
            view_tree["shaping"] = shaping_tree(view.shaping)
    screen = model.screen and {k: getattr(model.screen, k) for k in _SCREEN}
    tree = {
        "model": model.name,
        "classes": model.classes,
        "priors": model.priors,
        "passage_length": model.passage_length,
        "text_columns": model.text_columns,
        "blend": vars(model.blend),
        "counters": counters,
        "views": [view_trees[view] for view in views],
        "members": [
            {"name": each.name, "view": list(views).index(each.view), **_scorer_tree(each.scorer)}
            for each in model.members
        ],
        "screen": screen,
        "strangers": strangers_tree(model.screen.strangers if model.screen else None),
    }
    write_archive(path, "model", tree)


def read_model(archive: Archive) -> Model:
    tree = archive.tree
    classes = list(map(str, tree["classes"]))
    counters = [_read_counter(counter) for counter in tree["counters"]]
    views = [_read_view(view, counters[view["source"]]) for view in tree["views"]]
    members = []
    for member in tree["members"]:
        view, source = views[member["view"]], tree["views"][member["view"]]["source"]
        scorer = _read_scorer(member, view.width, len(classes))
        members.append(Member(member["name"], scorer, view, source))
    blend = Blend(**tree["blend"])
    checked(blend.weights, np.float64, len(members))
    checked(blend.offsets, np.float64, len(classes))
    priors = checked(tree["priors"], np.float64, len(classes))
    strangers = read_strangers(tree["strangers"], len(classes))
    tokens = counters[0].settings.tokens
    screen = tree["screen"] and Screen(tokens, **tree["screen"], strangers=strangers)
    length, texts = tree["passage_length"], tuple(map(str, tree.get("text_columns", ())))
    return Model(tree["model"], classes, priors, counters, members, blend, length, screen, texts)


def _read_counter(tree: Tree) -> Counter:
    """One with no vocabularies counts each text in its own words."""
    if tree["vocabularies"]:
        return read_counter(tree)
    return Counter(read_settings(tree["settings"]), {})


def _without_unused(counter: Counter, views: list[View]) -> tuple[Counter, list[View]]:
    """N-grams that no view keeps were filtered out, or are from rows that were not trained on."""
    vocabularies = dict(counter.vocabularies)
    for unit, vocabulary in counter.vocabularies.items():
        used = np.any([view.kept[unit] for view in views if unit in view.kept], axis=0)
        if not isinstance(vocabulary, Hashed) and used.any() and not used.all():
            vocabularies[unit] = vocabulary.take(used)
            views = [
                replace(view, kept={u: f[used] if u == unit else f for u, f in view.kept.items()})
                for view in views
            ]
    return replace(counter, vocabularies=vocabularies), views


def _view_tree(view: View, source: int) -> Tree:
    weightings = {unit: weighting_tree(weighting) for unit, weighting in view.weightings.items()}
    return {
        "source": source,
        "kept": view.kept,
        "weightings": weightings,
        "style": view.style_range,
    }


def _read_view(tree: Tree, counter: Counter) -> AnyView:
    if "words" in tree:
        return WordList(list(map(str, tree["words"])))
    kept = {u: checked(f, np.bool_, counter.vocabularies[u].width) for u, f in tree["kept"].items()}
    weightings = {u: read_weighting(tree["weightings"][u], int(f.sum())) for u, f in kept.items()}
    measures = len(style_names(counter.settings.style)) if tree["style"].size else 0
    view = View(kept, weightings, checked(tree["style"], np.float64, 3, measures))
    if "shaping" not in tree:
        return view
    return ShapedView(view, read_shaping(tree["shaping"], view.width, counter.settings.tokens))


def _scorer_tree(scorer: Scorer) -> Tree:
    if isinstance(scorer, Delta):
        return {"delta": vars(scorer)}
    if isinstance(scorer, Trees):
        return {"trees": trees_tree(scorer)}
    if isinstance(scorer, Neighbours):
        return {"neighbours": vars(scorer) | {"known": matrix_tree(scorer.known)}}
    return {"linear": vars(scorer) | {"weights": matrix_tree(scorer.weights)}}


def _read_scorer(tree: Tree, features: int, classes: int) -> Scorer:
    if own := tree.get("delta"):
        return read_delta(own, features - 1, classes)
    if own := tree.get("trees"):
        return read_trees(own, features, classes)
    if own := tree.get("neighbours"):
        labels = checked(own["classes"], np.int32)
        require(labels.min() >= 0 and labels.max() == classes - 1 and 0 < own["k"] <= len(labels))
        return Neighbours(read_matrix(own["known"], features, len(labels)), labels, own["k"])
    own = tree["linear"]
    return Linear(
        read_matrix(own["weights"], features, classes),
        checked(own["mass"], np.bool_, features),
        checked(own["slopes"], np.float64, classes),
        checked(own["biases"], np.float64, classes),
        float(own["damping"]),
    )
