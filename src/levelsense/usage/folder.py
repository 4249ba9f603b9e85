"""The folder of the log, which only the user can read."""

import os
from pathlib import Path

import platformdirs


def usage_folder() -> Path:
    root = os.environ.get("LEVELSENSE_STATE") or platformdirs.user_state_dir("levelsense", False)
    return Path(root).absolute() / "usage"


def made_folder() -> Path:
    (folder := usage_folder()).mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def append(path: Path, data: bytes) -> None:
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)


def erase() -> None:
    for pattern in "log*.jsonl", "*.turn", "*.used", "*.partial", "rating-asked":
        for path in usage_folder().glob(pattern):
            path.unlink(missing_ok=True)
