"""`--config`: a command's options in a TOML file, under their own names."""

from pathlib import Path
from typing import Any

import click

from textfeat.errors import InputError, UsageError, unknown_name

ADDED = "textfeat.added"  # in the context: values that those on the command line add to
SOURCE = "textfeat.config"


def merged(from_file: tuple[Any, ...], typed: tuple[Any, ...]) -> tuple[Any, ...]:
    """Both, but a NAME=VALUE pair on the command line replaces the file's of that name."""

    def name(item: Any) -> str | None:
        return item[0].lower() if isinstance(item, tuple) else None

    replaced = set(filter(None, map(name, typed)))
    return (*(item for item in from_file if name(item) not in replaced), *typed)


def _load(context: click.Context, own: click.Parameter, path: Path | None) -> None:
    if path is None:
        return
    options = {
        spelling.lstrip("-"): option
        for option in context.command.params
        if isinstance(option, click.Option) and option is not own
        for spelling in (*option.opts, *option.secondary_opts)
        if spelling.startswith("--")
    }
    defaults: dict[str, Any] = {}
    added: dict[str, Any] = {}
    for key, value in _read(path).items():
        name = key.lower().replace("_", "-")
        if name not in options:
            raise UsageError(f"{path}: {unknown_name(f'{context.info_name} option', key, options)}")
        option = options[name]
        if option.name in defaults | added:
            raise UsageError(f"{path} sets {option.opts[-1]} twice. Keep one.")
        try:
            written = _written(option, name, value)
            converted = option.type_cast_value(context, written)
        except click.BadParameter as error:
            raise UsageError(f"{path}, {key}: {error.message}") from None
        if name == "with" or isinstance(value, dict):
            added[str(option.name)] = converted
        elif written is not False or option.secondary_opts:
            defaults[str(option.name)] = written
    context.default_map, context.meta[ADDED], context.meta[SOURCE] = defaults, added, path


def _read(path: Path) -> dict[str, Any]:
    import tomllib

    from textfeat.corpus import read_text

    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path} is not TOML: {error}. Write a line for each option, as in ngram = "1-2".'
        ) from None


def _written(option: click.Option, name: str, value: Any) -> Any:
    """The value as the command line would give it."""
    if option.is_flag:
        if not isinstance(value, bool):
            raise click.BadParameter(f"give true or false, not {value!r}.")
        return value != (f"--{name}" in option.secondary_opts)
    if not option.multiple:
        # Only a range, such as an n-gram's [1, 2], is one value in several parts.
        is_range = isinstance(value, list) and all(type(item) is int for item in value)
        return "-".join(map(str, value)) if is_range else _scalar(value)
    items = value if isinstance(value, list) else [value]
    if name == "with":
        return items
    if isinstance(value, dict):
        lists = {key: own if isinstance(own, list) else [own] for key, own in value.items()}
        return [f"{key}={','.join(map(_scalar, own))}" for key, own in lists.items()]
    return list(map(_scalar, items))


def _scalar(value: Any) -> str:
    if isinstance(value, list | dict):
        raise click.BadParameter("give one value, not a list or a table.")
    return str(value).lower() if isinstance(value, bool) else str(value)


config_option = click.option(
    "--config",
    type=click.Path(path_type=Path, readable=False),
    metavar="TOML",
    callback=_load,
    is_eager=True,
    expose_value=False,
    help="Read options from this file. Those on the command line win.",
)
