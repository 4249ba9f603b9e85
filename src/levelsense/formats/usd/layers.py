"""Looks through a stage's layers before USD composes them, and so opens whatever they name."""

import os
import re
from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from pxr import Ar, Sdf, Tf, Usd

from levelsense.errors import LevelError
from levelsense.formats import apart
from levelsense.formats.limits import check_limit

# Merely looking at a network path makes Windows sign in to that host. An expression, which is in
# backticks, could come out as one.
_FOREIGN = re.compile(r"[\\/][\\/?]|[\w+.-]{2,}:[\\/]|`")
_HOLDERS = {dict, Sdf.AssetPath, Sdf.AssetPathArray, Sdf.AssetPathArrayEdit}
_REMARKS = {"documentation", "comment"}  # exporters leave these in any encoding
_ARCS = {"references", "payload", "inheritPaths", "specializes"}
_ANY_LAYER, _PER_BYTE = 2**30, 1000  # bytes of memory
_Site = tuple[Any, Any]  # a layer, and a path in it


def file_of(identifier: str) -> Path:
    """The file on disk that holds an asset, which may be inside a package."""
    return Path(Ar.SplitPackageRelativePathOuter(identifier)[0])


def open_layer(identifier: str) -> Any:
    with _in_proportion(identifier):
        return Sdf.Layer.FindOrOpen(identifier)


def _in_proportion(identifier: str) -> AbstractContextManager[None]:
    """For reading one layer, since USD makes room for whatever a damaged count says."""
    if not os.path.isfile(file := file_of(identifier)):  # noqa: PTH113 (never raises)
        return nullcontext()
    return apart.growing_by(_ANY_LAYER + _PER_BYTE * file.stat().st_size)


class Layers:
    """Holds them open. In memory, a path that must not be opened is spelt so that it is missing."""

    def __init__(self, root: Any, stale: set[Any]) -> None:
        self._share = PureWindowsPath(root.realPath).drive.casefold()
        self._named: dict[tuple[Any, str], Any] = {}
        self._copied: dict[_Site, list[_Site]] = defaultdict(list)  # by the arcs at or below it
        self._counts: dict[_Site, int] = {}
        self._root, self._stale, self._has_templates = root, stale, False
        self._waiting, self._seen = [root], set[Any]()
        self._look_through_waiting()
        check_limit("references", self._count((root, Sdf.Path.absoluteRootPath)))

    def add_templated_clips(self, stage: Any) -> None:
        """Only a composed stage knows which files a template finds. No value may be read before."""
        for top in (stage.GetPseudoRoot(), *stage.GetPrototypes()) if self._has_templates else ():
            for prim in Usd.PrimRange.AllPrims(top):
                for name in prim.GetMetadata("clips") or ():
                    for clip in Usd.ClipsAPI(prim).ComputeClipAssetPaths(name):
                        self._open(self._root, clip.path)
        self._look_through_waiting()

    def _look_through_waiting(self) -> None:
        context = Ar.GetResolver().CreateDefaultContextForAsset(self._root.realPath)
        with Ar.ResolverContextBinder(context):
            while self._waiting:
                if (layer := self._waiting.pop()) not in self._seen:
                    self._seen.add(layer)
                    if layer in self._stale and not layer.dirty:
                        layer.Reload()
                    self._look_through(layer)

    def _look_through(self, layer: Any) -> None:
        for asset in filter(None, layer.GetCompositionAssetDependencies()):
            if (safe := self._harmless(layer, asset)) != asset:
                layer.UpdateCompositionAssetDependency(asset, safe)
            self._open(layer, safe)
        top = Sdf.Path.absoluteRootPath
        self._copied[layer, top] += [
            (self._named.get((layer, e)), top) for e in layer.subLayerPaths
        ]
        with _in_proportion(layer.realPath):
            try:
                layer.Traverse(top, partial(self._look_at, layer))
            except TypeError as error:
                raise LevelError("it is damaged (a value of no type); export it again") from error

    def _open(self, layer: Any, asset: str) -> None:
        with suppress(Tf.ErrorException):  # the reading of the stage reports it
            if found := open_layer(layer.ComputeAbsolutePath(asset)):
                self._named[layer, asset] = found
                self._waiting.append(found)

    def _look_at(self, layer: Any, path: Any) -> None:
        """At every value, since a binary layer may hold a path under any name and type."""
        spec = layer.GetObjectAtPath(path)
        for key in spec.ListInfoKeys() if spec else ():
            if key == "timeSamples":
                self._mend_samples(layer, path)
            elif key != "subLayerOffsets":  # which Python cannot be handed
                value = self._mend(layer, spec, key)
                if key == "clips":
                    self._open_clips(layer, value)
                elif key in _ARCS and not path.ContainsPrimVariantSelection():
                    self._note_arcs(layer, path, value.GetAppliedItems())

    def _mend(self, layer: Any, spec: Any, key: str) -> Any:
        try:
            value = spec.GetInfo(key)
        except UnicodeDecodeError:
            if key not in _REMARKS:
                raise
            return spec.ClearInfo(key)
        if type(value) in _HOLDERS and (safe := self._mended(layer, value)) != value:
            spec.SetInfo(key, value := safe)
        return value

    def _mend_samples(self, layer: Any, path: Any) -> None:
        for time in layer.ListTimeSamplesForPath(path):
            value = layer.QueryTimeSample(path, time)
            if type(value) in _HOLDERS and (safe := self._mended(layer, value)) != value:
                layer.SetTimeSample(path, time, safe)

    def _open_clips(self, layer: Any, sets: dict[str, Any]) -> None:
        for clips in sets.values():
            self._has_templates |= "templateAssetPath" in clips
            for clip in filter(
                None, (*clips.get("assetPaths", ()), clips.get("manifestAssetPath"))
            ):
                self._open(layer, clip.path)

    def _mended(self, layer: Any, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._mended(layer, each, name) for name, each in value.items()}
        if isinstance(value, Sdf.AssetPathArray):
            return Sdf.AssetPathArray([self._mended(layer, each) for each in value])
        if isinstance(value, Sdf.AssetPathArrayEdit):  # its paths cannot be listed, and go unused
            return Sdf.AssetPathArrayEdit()
        if isinstance(value, Sdf.AssetPath):
            return Sdf.AssetPath(self._harmless(layer, value.path))
        is_template = key == "templateAssetPath" and isinstance(value, str)
        return self._harmless(layer, value) if is_template else value

    def _harmless(self, layer: Any, asset: str) -> str:
        is_own_share = self._share and PureWindowsPath(asset).drive.casefold() == self._share
        if is_own_share or not _FOREIGN.match(asset):
            file = file_of(layer.ComputeAbsolutePath(asset).partition(":SDF_FORMAT_ARGS:")[0])
            # A pipe or a device would be read for ever. Unlike those of Path, these never raise.
            if os.path.isfile(file) or os.path.isdir(file) or not os.path.exists(file):  # noqa: PTH110, PTH112, PTH113
                return asset
        return f"(never opened) {asset.replace('`', '')}"

    def _note_arcs(self, layer: Any, path: Any, arcs: list[Any]) -> None:
        for arc in arcs:
            asset, target = getattr(arc, "assetPath", ""), getattr(arc, "primPath", arc)
            if other := self._named.get((layer, asset)) if asset else layer:
                site = other, target if target else other.GetDefaultPrimAsPath()
                for above in Sdf.Path.absoluteRootPath, *path.GetPrefixes():
                    self._copied[layer, above].append(site)

    def _count(self, site: _Site) -> int:
        """How many arcs USD would follow, leaving out those in variants."""
        if site not in self._counts:
            self._counts[site] = 0  # USD cuts a cycle
            self._counts[site] = sum(1 + self._count(each) for each in self._copied.get(site, ()))
        return self._counts[site]
