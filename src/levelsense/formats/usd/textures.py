"""Finds the pictures that materials use, without decoding them."""

from pathlib import PurePosixPath
from typing import Any

import numpy as np
from pxr import Ar, Sdf

from levelsense.editors.shared.reach import OUT_OF_REACH
from levelsense.formats.usd.files import Files
from levelsense.formats.usd.layers import file_of
from levelsense.scene.records import Skipped, Texture, Wrap

WRAPS: dict[str, Wrap] = {"clamp": "clamp", "black": "clamp", "mirror": "mirror"}


class Textures:
    def __init__(self, files: Files, time: Any) -> None:
        self.found: list[Texture] = []
        self.skipped: dict[Skipped, None] = {}
        self._files, self._time = files, time
        self._indices: dict[tuple[str, tuple[Wrap, Wrap]], int] = {}

    def find(self, attribute: Any, wrap_s: str, wrap_t: str) -> int | None:
        """The index of the texture that an attribute names, unless it is missing."""
        asset = attribute.Get(self._time)
        if not isinstance(asset, Sdf.AssetPath) or not asset.path:
            return None
        name = PurePosixPath(asset.path.replace("\\", "/")).name
        if "<UDIM>" in asset.path:
            self.skipped[Skipped(kind="feature", name=name, reason="UDIM tiles are not read")] = (
                None
            )
            return None
        specs = attribute.GetPropertyStack(self._time)
        author = next((spec for spec in specs if spec.HasDefaultValue()), specs[0]).layer
        if not (
            asset.resolvedPath and self._files.is_in_reach(file_of(asset.resolvedPath), author)
        ):
            self._files.look_for(asset.path, author)
            state = OUT_OF_REACH if asset.resolvedPath else "is missing"
            reason = f"the texture {asset.path} {state}"
            self.skipped[Skipped(kind="texture", name=name, reason=reason)] = None
            return None
        path, wrap = asset.resolvedPath, (WRAPS.get(wrap_s, "repeat"), WRAPS.get(wrap_t, "repeat"))
        if (path, wrap) not in self._indices:
            self._indices[path, wrap] = len(self.found)
            self._files.paths.add(file_of(path))
            self.found.append(_texture(name, path, wrap))
        return self._indices[path, wrap]


def _texture(name: str, path: str, wrap: tuple[Wrap, Wrap]) -> Texture:
    if not Ar.IsPackageRelativePath(path):
        return Texture(name=name, path=str(file_of(path)), wrap=wrap)
    with Ar.GetResolver().OpenAsset(Ar.ResolvedPath(path)) as packed:
        data = np.frombuffer(bytes(packed.Read(packed.GetSize(), 0)), np.uint8)
    return Texture(name=name, data=data, wrap=wrap)
