"""Count each part of a corpus, settle the columns, and weigh each part in them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.corpus.parts import Part
from textfeat.corpus.tallies import Naming, Tally, settle
from textfeat.corpus.values import with_columns
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.ngrams import Ngrams
from textfeat.features.census import Usage, as_tokens, learns_vocabulary
from textfeat.features.counted import Counted, Counter
from textfeat.features.missing import filled, medians
from textfeat.features.notices import notice_scripts
from textfeat.features.space import FeatureSpace, Size, side_by_side
from textfeat.features.style import style_names
from textfeat.features.survey import Survey
from textfeat.features.weighting import Weighting
from textfeat.settings import Settings
from textfeat.sharded.merge import Merge, Merged
from textfeat.sharded.ranges import Sample
from textfeat.sharded.scratch import Scratch
from textfeat.sharded.vocabulary import stored_block
from textfeat.sharded.workers import Workers
from textfeat.store.atomic import scratch_for
from textfeat.store.chunks import Piece
from textfeat.store.feature_file import StoredSpace
from textfeat.store.folder import Listing, finish_folder, names_folder, write_shard
from textfeat.store.rows import StoredRows
from textfeat.store.saved import write_file


@dataclass(frozen=True)
class _Found:
    """What counting one part tells."""

    tally: Tally
    texts: int
    scripts: tuple[int, int]
    samples: Mapping[str, Sample]  # by unit, where the vocabulary is learned
    unsorted: Sequence[str]  # the units whose names do not sort as a trie does


@dataclass(frozen=True, eq=False)
class _MergedSpace:
    """Like a FeatureSpace, with the vocabularies left on disk."""

    blocks: Mapping[str, Merged]
    style_medians: Floats

    def placed(self, shard: int, counted: Counted) -> tuple[Counted, csr_matrix]:
        placed = {
            unit: own.placed(shard, counted.blocks[unit]) for unit, own in self.blocks.items()
        }
        counted = replace(counted, blocks={unit: counts for unit, (counts, _) in placed.items()})
        weights = [weights for _, weights in placed.values()]
        return counted, side_by_side(weights, filled(counted.style, self.style_medians))


def vectorize_parts(
    parts: Iterable[Part],
    output: str | PathLike[str],
    settings: Settings,
    like: FeatureSpace | None,
    workers: Workers,
) -> Size:
    with scratch_for(Path(output)) as folder:
        scratch = Scratch(folder)
        workers.check(scratch)
        shared = like and workers.share(like, scratch.about("space"))
        spooled = (
            (at, part.spooled(scratch.about("input").path(at))) for at, part in enumerate(parts)
        )
        count = partial(_count, scratch, settings, workers.budget.range_size)
        found = workers.map(count, spooled, "Counting", shared)
        scratch.about("input").clear()
        namings = settle([own.tally for own in found])
        notice_scripts(*map(sum, zip(*(own.scripts for own in found), strict=True)))

        if like:
            stored = StoredSpace.of(like, scratch.keep)
        else:
            learn = _merged if learns_vocabulary(settings) else _summed
            space, stored = learn(scratch, settings, found, workers)
            shared = workers.share(space, scratch.about("space"))

        named = list(enumerate(namings))
        if names_folder(output):
            write = partial(_weigh_into_shard, scratch, stored.width)
            shards = workers.map(write, named, "Weighing", shared)
            finish_folder(folder, Path(output), stored, shards)
            values = sum(listing.values for _, listing in shards)
        else:
            runs = workers.map(partial(_weigh, scratch, scratch.keep), named, "Weighing", shared)
            scratch.about("counted").clear()
            write_file(Path(output), stored, runs)
            values = sum(run.size[1] for run in runs)
    return Size(sum(own.texts for own in found), stored.width, values)


def _count(
    scratch: Scratch,
    settings: Settings,
    range_size: int,
    item: tuple[int, Part],
    like: FeatureSpace | None,
) -> _Found:
    shard, part = item
    batch = part.read()
    texts = with_columns(batch.texts, settings.columns)
    samples, unsorted, scripts = {}, [], (0, 0)
    if like:
        counted = like.counter.count(texts)
    else:
        survey, counted = Survey.of(texts, settings)
        scripts = survey.scripts
        scratch.about("style").deal(shard, map(np.ascontiguousarray, survey.style.T))
        for unit, census in survey.censuses.items():
            if not learns_vocabulary(settings):
                used = np.flatnonzero(census.usage.frequencies)
                scratch.about(unit).about("usage").put(shard, (census.usage[used], used))
                continue
            scratch.about(unit).about("census").put(shard, census.narrowed())
            if not isinstance(ngrams := census.vocabulary, Ngrams):
                ngrams = as_tokens(ngrams)
                unsorted.append(unit)
            samples[unit] = Sample.of(ngrams, range_size, shard)
    counted = replace(counted, counter=Counter(settings, {}))
    scratch.about("counted").put(shard, (counted, batch.cells))
    return _Found(batch.tally, len(texts), scripts, samples, unsorted)


def _merged(
    scratch: Scratch, settings: Settings, found: Sequence[_Found], workers: Workers
) -> tuple[_MergedSpace, StoredSpace]:
    """For a vocabulary that grows with the corpus."""
    texts, merged, stored = sum(own.texts for own in found), {}, {}
    for unit in settings.orders:
        by_name = any(unit in own.unsorted for own in found)
        merge = Merge(scratch.about(unit), settings, unit, len(found), texts, by_name)
        merged[unit], ranges = merge.run(workers, [own.samples[unit] for own in found])
        stored[unit] = stored_block(workers, merged[unit], ranges)
    middle = _style_medians(scratch, settings, len(found), workers)
    return _MergedSpace(merged, middle), StoredSpace.of_blocks(settings, stored, middle)


def _summed(
    scratch: Scratch, settings: Settings, found: Sequence[_Found], workers: Workers
) -> tuple[FeatureSpace, StoredSpace]:
    """For columns that the settings fix."""
    counter, weightings = Counter.of_presets(settings), {}
    for unit, vocabulary in counter.vocabularies.items():
        parts = (scratch.about(unit).about("usage").get(shard) for shard in range(len(found)))
        usage = Usage.joined(parts, vocabulary.width, settings)
        texts = sum(own.texts for own in found)
        weightings[unit] = Weighting.of(usage.frequencies, texts, usage.length, settings)
    space = FeatureSpace(
        counter, weightings, _style_medians(scratch, settings, len(found), workers)
    )
    return space, StoredSpace.of(space, scratch.keep)


def _style_medians(scratch: Scratch, settings: Settings, shards: int, workers: Workers) -> Floats:
    measures = range(len(style_names(settings.style)))
    median = partial(_median, scratch.about("style"), shards)
    return np.array(workers.map(median, measures, "Finding typical styles"))


def _median(scratch: Scratch, shards: int, measure: int) -> float:
    return float(medians(np.concatenate(scratch.collect(shards, measure))[:, None])[0])


def _weigh(
    scratch: Scratch,
    keep: Callable[[Array], Piece],
    item: tuple[int, Naming],
    space: FeatureSpace | _MergedSpace,
) -> StoredRows:
    shard, naming = item
    counted, cells = scratch.about("counted").get(shard)
    if isinstance(space, FeatureSpace):
        matrix = space.weigh(counted)
    else:
        counted, matrix = space.placed(shard, counted)
    return StoredRows.of(matrix, counted, naming(cells), keep)


def _weigh_into_shard(
    scratch: Scratch, width: int, item: tuple[int, Naming], space: FeatureSpace | _MergedSpace
) -> tuple[StoredRows, Listing]:
    return write_shard(scratch.folder, item[0], _weigh(scratch, np.asarray, item, space), width)
