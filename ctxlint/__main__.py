"""The entry point of the `ctxlint` program."""

import gc
import sys

# Lazy, so that the import runs under the garbage collection threshold that `main` sets.
lazy from ctxlint.cli.main import run


def main() -> None:
    # A run is short and frees few objects, so garbage collection, during it or at exit, only adds time.
    gc.set_threshold(500_000)
    exit_status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(exit_status)


if __name__ == "__main__":
    main()
