"""The command line. Results go to stdout; progress and errors go to stderr."""

import atexit
import errno
import gc
import io
import os
import sys

import click

from levelsense.errors import LevelsenseError, disk_trouble, one_line

_CLOSED_PIPE = 141  # as a shell reports any program that `head` cut short


def main() -> None:
    # Our matrices are 3×3: more BLAS threads only spin, and take cores from the rays.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _run()
    except click.ClickException as error:
        status = _fail(f"{error.format_message()} See levelsense --help", 2)
    except click.Abort:
        status = 130
    except LevelsenseError as error:
        status = _fail(str(error), 2)
    except Exception as error:
        if _is_closed_pipe(error):
            status = _CLOSED_PIPE
        elif os.environ.get("LEVELSENSE_DEBUG"):
            raise
        elif trouble := disk_trouble(error):
            status = _fail(trouble, 2)
        else:
            status = _fail(f"internal error, {error!r}; set LEVELSENSE_DEBUG=1 for the details", 3)
    _drop_unwritable_output()
    atexit.register(gc.freeze)  # or Python searches all of numba for cycles as it ends
    sys.exit(status)


def _run() -> int | None:
    from levelsense.cli.commands import levelsense

    try:
        return levelsense.main(
            prog_name="levelsense", standalone_mode=False, windows_expand_args=False
        )
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except SystemExit as error:
        # That is click's way out of a closed pipe, but here 1 means that a check failed.
        if error.code == 1:
            return _CLOSED_PIPE
        raise


def _is_closed_pipe(error: Exception) -> bool:
    code = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
    return isinstance(error, OSError) and error.errno == code and error.filename is None


def _drop_unwritable_output() -> None:
    """Or Python tries again as it ends, and prints a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int) -> int:
    click.echo(f"levelsense: {one_line(message)}", err=True)
    return status
