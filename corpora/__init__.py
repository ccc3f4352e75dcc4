"""Small model-written sample corpora in English, Chinese and Russian, for trying textfeat."""

from os import PathLike
from pathlib import Path

from textfeat.errors import UsageError, unknown_name
from textfeat.store.atomic import replacing, writing

_NAMES = ("en", "zh", "ru", "en_unsigned", "zh_unsigned", "ru_unsigned")


def sample_path(name: str) -> Path:
    """The CSV file of a bundled sample, such as "en" or "ru_unsigned"."""
    if name not in _NAMES:
        raise unknown_name("sample", name, _NAMES)
    return Path(__file__).with_name(f"{name}.csv")


def copy_samples(folder: str | PathLike[str]) -> list[Path]:
    """Copy every sample into the folder, unless that would overwrite other content."""
    folder = Path(folder)
    contents = {folder / path.name: path.read_bytes() for path in map(sample_path, _NAMES)}
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the samples.")
    with writing(folder):
        for path, content in contents.items():
            if path.exists() and path.read_bytes() != content:
                raise UsageError(f"{path} exists, and is not the sample. Name another folder.")
        folder.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        if not path.exists():
            with replacing(path) as file:
                file.write(content)
    return list(contents)
