"""The command line. A command parses options, calls the library and prints.

Commands import the library inside their bodies, so that `--help` loads none of it.
"""

import atexit
import gc
import logging
import os
import signal
import sys

import click
from textfeat.cli import (
    classify,
    explore,
    inspect,
    predict,
    rolling,
    samples,
    style,
    tokenize,
    tune,
    vectorize,
    verify,
)
from textfeat.cli.terminal import complain

from textfeat.errors import InputError, UsageError

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@click.group(
    commands=[
        vectorize.command,
        classify.command,
        predict.command,
        tune.command,
        verify.command,
        rolling.command,
        tokenize.command,
        style.command,
        explore.command,
        inspect.command,
        samples.command,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="textfeat")
def textfeat() -> None:
    """Turn English, Chinese and Russian text into sparse features, and tell who wrote it.

    To try it, run `textfeat samples`, then `textfeat classify samples/en.csv`.
    """


def run(arguments: list[str]) -> int:
    """Returns 0 for success, 1 for input that cannot be used, and 2 for wrong usage."""
    try:
        textfeat.main(arguments, prog_name="textfeat", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (InputError, UsageError) as error:
        complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except MemoryError:
        complain("Out of memory. Try fewer n-gram orders, --min-df 2, or a part of the corpus.")
        return 1
    except OSError as error:  # click's own printing, as of --help to a full disk
        complain(f"{error.filename or 'Cannot go on'}: {error.strerror or error}.")
        return 1
    except click.Abort:
        return 130
    return 0


def _interrupt(*_: object) -> None:
    """As an exception, and only once, so that drafts and scratch files are cleared away."""
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> None:
    if sys.stdout is None or sys.stderr is None:
        sys.exit("Error: standard output is closed.")
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Without a writable home, Matplotlib turns to a temporary folder, and says so at length.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    for stop in _STOPS:
        if signal.getsignal(stop) is not signal.SIG_IGN:
            signal.signal(stop, _interrupt)
    # Imports make many objects and little garbage; and the last collection, at exit, frees none.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if status := run(sys.argv[1:]):
        sys.stderr.flush()
        os._exit(status)  # without waiting for threads that are still in a kernel
