"""A level's settings, from `levelsense.toml` beside it or in a folder above."""

import logging
import math
import unicodedata
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

import msgspec

from levelsense.errors import ArgumentError, LevelError, nearest, one_line
from levelsense.files import exists_as_spelt, read_toml

FILE_NAME = "levelsense.toml"
UNITS = {"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1.0, "km": 1000.0, "in": 0.0254, "ft": 0.3048}

_DEEPEST = 30  # folders
_Metres = Annotated[float, msgspec.Meta(ge=0, le=100)]


class Player(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A capsule, in metres."""

    radius: Annotated[float, msgspec.Meta(ge=0.05, le=5)] = 0.35
    height: Annotated[float, msgspec.Meta(ge=0.2, le=20)] = 1.8
    step: _Metres = 0.45
    slope: Annotated[float, msgspec.Meta(ge=0, le=85)] = 45.0  # degrees
    drop: _Metres = 2.0
    jump: Annotated[float, msgspec.Meta(ge=0, le=20)] = 0.0  # the widest gap that it crosses


class LevelSettings(msgspec.Struct, frozen=True):
    unit: float | None = None  # metres in one of the file's units; None trusts the file
    north: float = 0.0  # the heading, in the file as it stands, that is to be called north
    scene: str | None = None  # which of a glTF file's scenes, by name or index
    suppress: tuple[tuple[str, str], ...] = ()  # a kind of finding or `all`, and a name's pattern
    player: Player = Player()
    up: Literal["Y", "Z"] | None = None  # the axis that points up in an OBJ, which states none


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    unit: str | float | None = None
    north: float | None = None
    scene: str | int | None = None
    up: str | None = None
    suppress: dict[str, list[str] | str] = {}
    player: dict[str, float] = {}


class _File(_Table, forbid_unknown_fields=True):
    levels: Annotated[dict[str, _Table], msgspec.Meta(max_length=2000)] = {}


def parse_unit(unit: str | float) -> float:
    text = str(unit).strip().lower()
    try:
        factor = UNITS.get(text) or float(text)
    except ValueError:
        factor = math.nan
    if not 1e-9 <= factor <= 1e6:
        raise ArgumentError(
            f"unit {text!r} is not valid; give {', '.join(UNITS)}, "
            "or the metres in one unit, like 0.05"
        )
    return factor


def _parse_up(up: str) -> Literal["Y", "Z"]:
    if up.upper() not in ("Y", "Z"):
        raise ArgumentError(f"up must be Y or Z, not {up!r}")
    return "Y" if up.upper() == "Y" else "Z"


def settings_for(level: Path) -> LevelSettings:
    """The nearest settings file's values; its table for this level overrides its top level."""
    path = next((each / FILE_NAME for each in level.parents if (each / FILE_NAME).is_file()), None)
    if path is None:
        return LevelSettings()
    try:
        shared = msgspec.convert(read_toml(path), _File)
        wanted = level.relative_to(path.parent).as_posix()
        own = [t for name, t in shared.levels.items() if _spelling(name) == _spelling(wanted)]
        _check_tables(path, tuple(shared.levels), None if own else wanted)
        unit, north, scene, up = (
            next(
                (value for table in [*own, shared] if (value := getattr(table, key)) is not None),
                None,
            )
            for key in ("unit", "north", "scene", "up")
        )
        if north is not None and not math.isfinite(north):
            raise ArgumentError("north must be a heading in degrees")
        return LevelSettings(
            unit=None if unit is None else parse_unit(unit),
            north=north or 0.0,
            scene=None if scene is None else str(scene),
            up=None if up is None else _parse_up(up),
            player=msgspec.convert(
                {k: v for each in [shared, *own] for k, v in each.player.items()}, Player
            ),
            suppress=tuple(
                (kind, pattern)
                for table in [shared, *own]
                for kind, patterns in table.suppress.items()
                for pattern in ([patterns] if isinstance(patterns, str) else patterns)
            ),
        )
    except (OSError, ValueError, msgspec.ValidationError, ArgumentError) as error:
        raise LevelError(
            f"cannot use {path}: {error}. Its keys are unit, north, up, "
            'scene, player and suppress, at the top or under [levels."file name"]'
        ) from error


@cache  # so that it looks, and warns, once
def _check_tables(path: Path, names: tuple[str, ...], wanted: str | None) -> None:
    """A table for a missing level stops only the level that it seems to be meant for."""
    for name in names:
        if _names_a_level(path.parent, spelt := _spelling(name)):
            continue
        table, stem = f'[levels."{name:.200}"] names no level', PurePosixPath(spelt).stem
        if wanted and nearest(stem, [PurePosixPath(wanted).stem], closeness=0.7):
            raise ArgumentError(f'{table}; remove it, or for this one write [levels."{wanted}"]')
        logging.getLogger("levelsense").warning(one_line(f"{path}: {table}, so it is not used"))


def _names_a_level(folder: Path, name: str) -> bool:
    """A file, a snapshot, or an Unreal map as though it lay in its project's folder."""
    above, _, last = name.rpartition("/")
    if name.count("/") > _DEEPEST:
        return False
    return exists_as_spelt(folder, name, _spelling) or any(
        _spelling(each.stem) == last
        for project in folder.glob("*/" * name.count("/") + "*.uproject")
        if _spelling(project.parent.relative_to(folder).as_posix()) == (above or ".")
        for part in ("Content", "Plugins")
        for each in (project.parent / part).rglob("*.umap")
    )


def _spelling(name: str) -> str:
    return unicodedata.normalize(
        "NFC", PurePosixPath(name.replace("\\", "/")).as_posix()
    ).casefold()
