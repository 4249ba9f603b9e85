"""The command line. Results go to stdout; progress and errors go to stderr."""

import atexit
import gc
import io
import os
import sys

import click

from levelsense.errors import LevelsenseError, one_line


def main() -> None:
    # Our matrices are 3×3: more BLAS threads only spin, and take cores from the rays.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from levelsense.cli.commands import levelsense

    try:
        status = levelsense.main(
            prog_name="levelsense", standalone_mode=False, windows_expand_args=False
        )
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 0
    except click.ClickException as error:
        status = _fail(f"{error.format_message()} See levelsense --help", 2)
    except click.Abort:
        status = 130
    except LevelsenseError as error:
        status = _fail(str(error), 2)
    except Exception as error:
        if os.environ.get("LEVELSENSE_DEBUG"):
            raise
        status = _fail(f"internal error, {error!r}; set LEVELSENSE_DEBUG=1 for the details", 3)
    atexit.register(gc.freeze)  # or Python searches all of numba for cycles as it ends
    sys.exit(status)


def _fail(message: str, status: int) -> int:
    click.echo(f"levelsense: {one_line(message)}", err=True)
    return status
