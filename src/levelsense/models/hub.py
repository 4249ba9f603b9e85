"""Where the text model's files are. They are fetched once, by a process of their own, so that
neither a call nor the end of a command waits for a slow line."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from levelsense import progress

SETTING = "LEVELSENSE_TEXT_MODEL"
REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")

_WAIT_SECONDS = 3
_FETCH_SECONDS = 900
_RETRY_SECONDS = 6 * 3600


class NoModelError(Exception):
    """Says why there is none, in words for a reply."""


def model_folder(records: Path) -> Path:
    """`records` is a folder in which to remember that a fetch was tried."""
    chosen = os.environ.get(SETTING, "")
    if chosen.casefold() == "off":
        raise NoModelError(f"{SETTING} is off")
    if not chosen:
        return cached_folder() or _fetched_folder(records / "fetch.txt")
    if not all(Path(chosen, name).is_file() for name in FILES):
        raise NoModelError(f"{SETTING} must be off, or a folder with {' and '.join(FILES)}")
    return Path(chosen).absolute()


def cached_folder() -> Path | None:
    """In the Hugging Face cache. This asks no server."""
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in FILES]
    return Path(str(paths[0])).parent if all(isinstance(each, str) for each in paths) else None


def _fetched_folder(record: Path) -> Path:
    """The record is empty, until a fetch writes why it failed."""
    try:
        if not record.exists() or _age(record) > _RETRY_SECONDS:
            _start_fetch(record)
        failure, is_late = record.read_bytes(), _age(record) > _FETCH_SECONDS
    except OSError as error:
        raise NoModelError(f"it cannot be downloaded: {error.strerror}") from error
    if folder := cached_folder():
        return folder
    if failure or is_late:
        raise NoModelError(f"its download failed; delete {record} to try again now")
    raise NoModelError("it is still downloading")


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def _start_fetch(record: Path) -> None:
    progress.report(f"downloading the text model {REPOSITORY} (24 MB, once)")
    record.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with record.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # -P: no code from a level's folder
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # and out of reach of Ctrl-C
        )
    waiting = threading.Thread(target=process.wait, daemon=True)
    waiting.start()
    waiting.join(_WAIT_SECONDS)


def _fetch() -> None:
    from huggingface_hub import hf_hub_download

    limit = threading.Timer(_FETCH_SECONDS, os._exit, [1])
    limit.daemon = True
    limit.start()
    try:
        for name in FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION, token=False)
    except Exception as error:  # whatever it is, the record must tell of it
        print(ascii(error))


if __name__ == "__main__":
    _fetch()
