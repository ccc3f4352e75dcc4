"""The `textfeat` command, and `python -m textfeat`."""

import sys


def main() -> None:
    try:
        # In here, so that Ctrl-C during the imports shows no traceback.
        from textfeat import cli

        cli.main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
