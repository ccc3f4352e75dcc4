"""From a corpus's files to a feature file, in memory if it fits and shard by shard if not."""

from collections.abc import Iterable, Sequence
from inspect import signature
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from textfeat.corpus import read_corpus
from textfeat.corpus.partition import join_parts, split_corpus
from textfeat.errors import UsageError
from textfeat.features.options import flag, parse_memory
from textfeat.features.space import Features, Size
from textfeat.features.vectorize import settings_for, vectorize
from textfeat.settings import SHAPE_OPTIONS
from textfeat.sharded.budget import SMALLEST_PART
from textfeat.sharded.workers import workers_for
from textfeat.store.atomic import check_output, is_stream, writing
from textfeat.store.folder import check_folder, names_folder
from textfeat.store.matrices import MATRIX_ENDINGS, side_files
from textfeat.store.saved import load_features, save

_READING = set(signature(read_corpus).parameters) - {"source"}
_TASKS_A_THREAD = 4  # at least, so that a cluster's workers end at about the same time


def vectorize_files(
    source: Any,
    output: str | PathLike[str],
    *,
    like: Features | str | PathLike[str] | None = None,
    memory: str | int | None = None,
    scheduler: str | None = None,
    seed: int = 0,
    **options: Any,
) -> Size:
    """`save(vectorize(read_corpus(source)), output)` for a corpus of any size.

    `options` are those of `read_corpus` and of `vectorize`. The work takes about `memory`, such
    as "2G", in this process or in each worker of the Dask `scheduler`.
    """
    limit = None if memory is None else parse_memory(memory)
    output = check_destination(output, _paths(source))
    if isinstance(like, str | PathLike):
        like = load_features(Path(like), lazily=True)
    reading = (like.reading if like else {}) | {k: v for k, v in options.items() if k in _READING}
    options = {k: v for k, v in options.items() if k not in _READING - {"columns"}}
    settings, space = settings_for(like, options), like.space if like else None
    whole = [name for name in ("columns", *SHAPE_OPTIONS) if getattr(settings, name) and not like]
    whole += ["profile"] if reading.get("profile") else []

    if whole and limit is None and scheduler is None:
        corpus = read_corpus(source, **reading)
    else:
        with workers_for(scheduler, limit) as workers:
            budget = workers.budget.less(space.nbytes if space else 0)
            size = budget.part_size(settings)
            if scheduler and (total := sum(map(_bytes_in, _paths(source)))):
                size = min(size, max(total // (_TASKS_A_THREAD * budget.threads), SMALLEST_PART))
            parts = split_corpus(source, size, **reading)
            first = [] if scheduler else list(islice(parts, budget.threads + 1))
            if scheduler or len(first) > budget.threads:
                if whole:
                    raise _needs_all_rows(whole[0], scheduler)
                from textfeat.sharded.stages import vectorize_parts

                parts = chain(_given_away(first), parts)
                return vectorize_parts(parts, output, settings, space, workers)
        corpus = join_parts(_given_away(first))
    features = vectorize(corpus, like=like, seed=seed, **options)
    del corpus
    save(features, output)
    return features.size


def check_destination(output: str | PathLike[str], inputs: Sequence[Path]) -> str:
    """Before any work: nothing is in the way. A name with no ending comes back as a folder's."""
    path = Path(output)
    with writing(path):
        if names_folder(output) or not (path.suffix or is_stream(path)):
            check_folder(path, inputs)
            return f"{path}/"
    is_matrix = path.suffix.lower() in MATRIX_ENDINGS
    for file in path, *(side_files(path) if is_matrix else ()):
        check_output(file, inputs)
    if not (is_matrix or path.suffix.lower() == ".npz" or is_stream(path)):
        raise UsageError(
            f"{path}: the name must end in .npz, {', '.join(MATRIX_ENDINGS)}, "
            "or in / for a folder of shards."
        )
    return str(path)


def _needs_all_rows(option: str, scheduler: str | None) -> UsageError:
    problem = "does not go with --scheduler" if scheduler else "does not fit in this --memory"
    fix = "" if option == "profile" else " Vectorize a sample with it, then the whole --like that."
    return UsageError(f"{flag(option)} needs all rows at once, so it {problem}.{fix}")


def _given_away(items: list[Any]) -> Iterable[Any]:
    """The list lets go of each item as it is taken."""
    while items:
        yield items.pop(0)


def _paths(source: Any) -> list[Path]:
    items = source if isinstance(source, list | tuple) else [source]
    return [Path(item) for item in items if isinstance(item, str | PathLike)]


def _bytes_in(path: Path) -> int:
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file())
