"""Writes a change as a new file, which appears only once it has been read back and has passed."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from levelsense.arrays import compose
from levelsense.edit.change import Change
from levelsense.edit.preview import beside
from levelsense.edit.shape import yawed
from levelsense.errors import ArgumentError, writing_to
from levelsense.formats import readers
from levelsense.formats.assemble import assemble
from levelsense.formats.edits import Edit, inverse
from levelsense.level.revision import Revision
from levelsense.settings import FILE_NAME, settings_for

_GLTF, _USD = (".glb",), (".usda", ".usdc", ".usd")
_SUFFIXES = {
    **dict.fromkeys((".glb", ".gltf"), _GLTF),
    **dict.fromkeys((*_USD, ".usdz"), _USD),
}


def output_suffixes(level: Path | None) -> tuple[str, ...]:
    """Those that a change to this file can be written with; none where it cannot be."""
    return _GLTF if level is None else _SUFFIXES.get(level.suffix.lower(), ())


def checked_output(level: Revision, output: str | None) -> Path:
    if not (suffixes := output_suffixes(level.path)):
        raise ArgumentError(
            "place writes only glTF and USD. Use dry_run and apply the pose yourself, export the "
            "level as one of those, or have it open in its editor"
        )
    if output is None:
        raise ArgumentError(
            f"the level's file is never changed; give output, a new file like placed{suffixes[0]}, "
            "or dry_run"
        )
    path = Path(os.path.expanduser(output)).absolute()  # noqa: PTH111 (never raises)
    if path.suffix.lower() not in suffixes or not output.isprintable() or ":" in path.name:
        raise ArgumentError(f"output must be a file name that ends in {' or '.join(suffixes)}")
    if os.path.lexists(path):
        raise _taken(path)
    return path


@contextmanager
def drafted(level: Revision, change: Change, output: Path) -> Iterator[tuple[Path, Revision]]:
    """A hidden file beside the output, so that it finds the same neighbours; and its level."""
    draft = output.with_name(f".{uuid.uuid4().hex[:12]}.partial{output.suffix.lower()}")
    made = [each for each in output.parents if not each.exists()]
    try:
        with writing_to(output):
            output.parent.mkdir(parents=True, exist_ok=True)
            _write(level, change, draft)
        yield draft, beside(level, assemble(readers.read(draft, level.settings), level.settings))
    finally:
        if os.path.lexists(draft):
            draft.unlink()
        for folder in made:
            if os.path.isdir(folder) and not any(folder.iterdir()):  # noqa: PTH112 (never raises)
                folder.rmdir()


def publish(draft: Path, output: Path) -> None:
    """A rename would replace whatever has taken the name meanwhile."""
    if os.path.lexists(output):  # Windows would create the target of a dangling link
        raise _taken(output)
    try:
        with draft.open("rb") as source, output.open("xb") as file:
            try:
                shutil.copyfileobj(source, file)
                file.flush()
            except BaseException:
                try:
                    file.close()
                finally:
                    output.unlink()
                raise
    except FileExistsError:
        raise _taken(output) from None
    except OSError as error:
        raise ArgumentError(f"cannot write {output}: {error.strerror}") from error


def unsettled(level: Revision, output: Path) -> str | None:
    """What the new file must be told, where its settings are not the original's."""
    theirs = settings_for(output)
    keys = [
        k for k in ("unit", "north", "scene") if getattr(theirs, k) != getattr(level.settings, k)
    ]
    told = ", ".join(f"{key} = {getattr(level.settings, key) or 'none'}" for key in keys)
    return f"to be read as the original was, it needs in {FILE_NAME}: {told}" if keys else None


def _taken(path: Path) -> ArgumentError:
    return ArgumentError(f"{path} exists, and place never overwrites; give a new name")


def _write(level: Revision, change: Change, path: Path) -> None:
    edits = _edits(level, change)
    if level.path and level.scene.format == "USD":
        from levelsense.formats.usd.writer import write as write_usd

        write_usd(level.path, change.action, edits, change.names, path)
        return
    from levelsense import demo
    from levelsense.formats.gltf.package import Package
    from levelsense.formats.gltf.writer import write

    data = level.path.read_bytes() if level.path else demo.build()
    write(Package(data, level.path and level.path.parent), change.action, edits, change.names, path)


def _edits(level: Revision, change: Change) -> list[Edit]:
    frame, ids = level.scene.frame, level.scene.nodes.ids
    # `frame.to_ours` is from Unreal's own numbers, where it wrote the file.
    own = np.column_stack([frame.upright * frame.unit, np.zeros(3)])
    ours = yawed(np.radians([level.settings.north]))[0] @ own
    edits = []
    for step in change.steps:
        holder = change.holder(step)
        parent = compose(inverse(ours), compose(change.frame(step), own))
        edits.append(
            Edit(
                id=ids[step.node],
                copy=step.copy,
                motion=compose(inverse(ours), compose(step.motion, ours)),
                parent_id=ids[holder] if holder >= 0 else "",
                parent=parent if holder >= 0 else np.eye(3, 4),
            )
        )
    return edits
