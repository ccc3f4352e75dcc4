"""Small model-written sample corpora in English, Chinese and Russian, for trying textfeat."""

from pathlib import Path

from textfeat.errors import unknown_name

_NAMES = ("en", "zh", "ru", "en_unsigned", "zh_unsigned", "ru_unsigned")


def sample_path(name: str) -> Path:
    """The CSV file of a bundled sample, such as "en" or "ru_unsigned"."""
    if name not in _NAMES:
        raise unknown_name("sample", name, _NAMES)
    return Path(__file__).with_name(f"{name}.csv")
