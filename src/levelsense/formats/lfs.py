"""Git LFS leaves a short text in place of each file that it has not fetched."""

from levelsense.errors import LevelError

LFS_POINTER = b"version https://git-lfs"


def check_is_fetched(start: bytes) -> None:
    if start.startswith(LFS_POINTER):
        raise LevelError("it is a Git LFS pointer; fetch the file with git lfs pull")
