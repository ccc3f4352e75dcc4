"""What a fit needs to know of its texts, gathered at once or batch by batch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textfeat.engine.compiled import Floats
from textfeat.engine.merging import NewColumns
from textfeat.features.census import Census, Usage
from textfeat.features.counted import Counted, Counter, count_texts, stacked
from textfeat.features.notices import count_scripts
from textfeat.settings import Settings


@dataclass(frozen=True, eq=False)
class Survey:
    settings: Settings
    censuses: Mapping[str, Census]  # by unit
    style: Floats  # a row for each text
    scripts: tuple[int, int]  # the texts in Traditional and in Simplified Chinese

    @classmethod
    def of(cls, texts: Sequence[str], settings: Settings) -> tuple["Survey", Counted]:
        """Also returns the texts' counts."""
        counted = count_texts(texts, settings)
        censuses = {
            unit: Census(counted.counter.vocabularies[unit], Usage.of(counts, settings))
            for unit, counts in counted.blocks.items()
        }
        return cls(
            settings, censuses, counted.style, count_scripts(texts, settings.tokens)
        ), counted

    @classmethod
    def joined(cls, parts: Sequence["Survey"]) -> tuple["Survey", dict[str, NewColumns]]:
        if len(parts) == 1:
            return parts[0], {}
        settings, censuses, new_columns = parts[0].settings, {}, {}
        for unit in settings.orders:
            own = [part.censuses[unit] for part in parts]
            censuses[unit], new_columns[unit] = Census.joined(own, settings)
        style = np.vstack([part.style for part in parts])
        traditional, simplified = map(sum, zip(*(part.scripts for part in parts), strict=True))
        return cls(settings, censuses, style, (traditional, simplified)), new_columns

    def narrowed(self) -> "Survey":
        return replace(self, censuses={unit: own.narrowed() for unit, own in self.censuses.items()})

    @property
    def width(self) -> int:
        return sum(census.vocabulary.width for census in self.censuses.values())


def surveyed(batches: Iterable[Sequence[str]], settings: Settings) -> tuple[Survey, Counted]:
    """`Survey.of` all the batches' texts, of which it holds one batch at a time."""
    surveys, parts = zip(*(Survey.of(texts, settings) for texts in batches), strict=True)
    survey, new_columns = Survey.joined(surveys)
    vocabularies = {unit: census.vocabulary for unit, census in survey.censuses.items()}
    return survey, stacked(parts, Counter(settings, vocabularies), new_columns)


def with_further(surveys: Sequence[Survey], further: Survey) -> list[Survey]:
    """Later surveys wait until they outweigh the first, so that time stays linear in the texts."""
    surveys = [*surveys, further]
    is_due = sum(survey.width for survey in surveys[1:]) >= surveys[0].width
    return [Survey.joined(surveys)[0]] if is_due else surveys
