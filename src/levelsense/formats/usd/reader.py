"""Reads a stage from start to finish, and leaves nothing of it open."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from pxr import Tf, Usd, UsdGeom, UsdUtils

from levelsense.errors import LevelError
from levelsense.formats.source import Source
from levelsense.formats.usd.animation import clips_of, find_changes
from levelsense.formats.usd.files import Files, explain, layer_files, open_stage
from levelsense.formats.usd.player import UsdPlayer
from levelsense.formats.usd.walk import Walk

Result = TypeVar("Result")


def read_still(path: bytes, time: float | None) -> Source:
    """Without its player."""
    return _carefully(lambda: _read(Path(os.fsdecode(path)), time)[0])


def read_player(path: Path, time: float | None, read_at: Callable[[Any], Source]) -> UsdPlayer:
    return _carefully(lambda: _read(path, time)[1](read_at))


def rehearse(path: bytes) -> bool:
    """Has USD read every sample that a player would."""
    return bool(read_player(Path(os.fsdecode(path)), None, lambda time: read_still(path, time)))


def _carefully(work: Callable[[], Result]) -> Result:
    # While a delegate lives, USD hands it the warnings that it would print.
    delegate = UsdUtils.CoalescingDiagnosticDelegate()
    try:
        with np.errstate(all="ignore"):  # numbers that are not finite are reported on assembly
            return work()
    except LevelError as error:
        cause = str(error)
    except Tf.ErrorException as error:
        cause = f"it is damaged ({explain(error.args[0])}); export it again"
    except UnicodeDecodeError:
        cause = "it holds text that is not UTF-8; export it again"
    except RecursionError:
        cause = "its prims are nested too deeply, or in a cycle; flatten the hierarchy"
    finally:
        delegate.TakeUncoalescedDiagnostics()
    # Raised afresh, because the first traceback holds the stage, and so keeps its files open.
    raise LevelError(cause)


def _read(path: Path, code: float | None) -> tuple[Source, Callable[..., UsdPlayer]]:
    stage = open_stage(path)
    up, unit = _up(stage), _unit(stage)
    files = Files(stage, path)
    time = _time(stage) if code is None else Usd.TimeCode(code)
    walk = Walk(stage, time, files)
    tree = walk.read_stage()
    changes = find_changes(stage, tree.nodes)
    source = Source(
        format="USD",
        generator=walk.assets.engine or walk.looks.engine or _generator(stage.GetRootLayer()),
        up=up,
        unit=unit,
        nodes=tree.nodes,
        meshes=walk.surfaces.meshes,
        placements=tree.placements,
        palettes=list(walk.surfaces.palettes),
        materials=list(walk.surfaces.materials),
        textures=walk.looks.textures.found,
        fixtures=tree.fixtures,
        skipped=[*files.skipped, *tree.skipped, *walk.looks.textures.skipped],
        files=sorted((files.paths | layer_files(stage)) - {path}),
        clips=clips_of(stage, changes),
    )
    return source, partial(UsdPlayer, stage, files, time, source, changes)


def _time(stage: Any) -> Any:
    if stage.HasAuthoredMetadata("startTimeCode") or stage.HasAuthoredTimeCodeRange():
        return Usd.TimeCode(stage.GetStartTimeCode())
    return Usd.TimeCode.EarliestTime()


def _up(stage: Any) -> Literal["Y", "Z"]:
    axis = UsdGeom.GetStageUpAxis(stage)
    if axis not in ("Y", "Z"):
        raise LevelError(f"its upAxis is {axis!r} and USD allows only Y or Z; set one of those")
    return "Y" if axis == "Y" else "Z"


def _unit(stage: Any) -> float:
    unit = UsdGeom.GetStageMetersPerUnit(stage)
    if not 1e-9 <= unit <= 1e6:
        raise LevelError(f"its metersPerUnit is {unit:g}; set it to a positive number, like 0.01")
    return unit


def _generator(layer: Any) -> str:
    data = layer.customLayerData
    stated = str(data.get("generator") or data.get("creator") or "")
    # Blender signs in the documentation, which anyone else uses for prose.
    signed = layer.documentation.partition("\n")[0]
    return stated or (signed if signed.startswith("Blender") else "")
