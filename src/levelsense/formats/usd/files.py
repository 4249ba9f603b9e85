"""Opens a stage, and accounts for the files that it uses and those that it lacks."""

import codecs
import os
import re
from pathlib import Path
from typing import Any

from pxr import Sdf, Usd, UsdShade

from levelsense.editors.shared.reach import Reach
from levelsense.errors import LevelError
from levelsense.formats.usd.layers import Layers, file_of, open_layer
from levelsense.scene.records import Skipped

# Composition errors expose the files that they are about only in their text.
UNOPENED = re.compile(
    r"Could not (?:open asset|load sublayer) @(?P<asset>.*?)@ "
    r"(?:for (?P<arc>\w+) introduced by|of layer) @(?P<layer>.*?)@(?:<|;| --)"
)
SYNTAX = re.compile(r":(\d+):\d+: ")
FILE_NAME = re.compile(r"[@<'\"]?(?:[A-Z]:)?[/\\][^@<>]*\.usd[acz]?\b[]@>'\"]*", re.IGNORECASE)


def open_stage(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            start = file.read(8)
    except OSError as error:
        raise LevelError(f"it cannot be opened ({error.strerror}); check the path") from error
    if not start:
        raise LevelError("it is empty; export it again")
    if start.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise LevelError("USD does not read a byte order mark; save it as UTF-8 without one")
    if not start.startswith((b"#usda", b"PXR-USDC", b"PK")):
        raise LevelError("it does not start as a USD file does; check that it is the exported file")
    held = set(Sdf.Layer.GetLoadedLayers())
    layer = open_layer(str(path))
    if not layer:
        raise LevelError("it is cut short, or is not what its extension says; export it again")
    # USD shares layers within a process, so one that other code holds may be older than its file.
    layers = Layers(layer, stale=held)
    stage = Usd.Stage.Open(layer, Usd.Stage.LoadAll)
    layers.add_templated_clips(stage)
    stage.layers = layers  # value clips are opened late, and must be found as they were left
    return stage


def explain(error: Any) -> str:
    """One of USD's errors, as one line without the paths of files."""
    try:
        commentary = error.commentary
    except UnicodeDecodeError:  # it quotes the file
        return "it holds text that is not UTF-8"
    if syntax := SYNTAX.search(commentary):
        return f"a syntax error on line {syntax[1]}"
    line = commentary.strip().partition("\n")[0]
    return FILE_NAME.sub("the file", line).rstrip(".")[:160]


def _text(error: Any) -> str:
    """A composition error's words, which may quote a file that is not UTF-8."""
    try:
        return str(error)
    except UnicodeDecodeError as failure:
        return failure.object.decode(errors="replace")


def layer_files(stage: Any) -> set[Path]:
    """The layers read so far. Value clips are opened only when a value is asked for."""
    return {file_of(layer.realPath) for layer in stage.GetUsedLayers() if not layer.anonymous}


class Files:
    def __init__(self, stage: Any, path: Path) -> None:
        self.folder = path.parent
        self.paths: set[Path] = set()  # textures, and the places where something was not found
        self._reaches: dict[Path, Reach] = {}
        self._spellings: dict[str, dict[str, str]] = {}
        errors = sorted(stage.GetCompositionErrors(), key=_text)
        self._broken = bool(errors)
        # Faults of prims that become nodes are reported with those nodes.
        self.skipped: list[Skipped] = []
        for error in errors:
            name, reason = self._describe(error)
            prim = stage.GetPrimAtPath(error.rootSite.path)
            # An `over` would have been defined by the file that is missing.
            if not prim or prim.IsPseudoRoot() or not prim.HasDefiningSpecifier():
                self.skipped.append(Skipped(kind="geometry", name=name, reason=reason))
            elif prim.IsA(UsdShade.NodeGraph) or prim.IsA(UsdShade.Shader):
                self.skipped.append(Skipped(kind="texture", name=name, reason=reason))
        self.skipped = list(dict.fromkeys(self.skipped))

    def faults(self, prim: Any) -> list[str]:
        """Why parts of a prim could not be composed."""
        errors = prim.GetPrimIndex().localErrors if self._broken else ()
        reasons = [self._describe(error)[1] for error in errors]
        for clips in (prim.GetMetadata("clips") or {}).values():
            for clip in clips.get("assetPaths", ()):
                if not (clip.resolvedPath and Sdf.Layer.Find(clip.resolvedPath)):
                    author = next(spec for spec in prim.GetPrimStack() if spec.HasInfo("clips"))
                    self.look_for(clip.path, author.layer)
                    state = "cannot be read" if clip.resolvedPath else "is missing"
                    reasons.append(f"the value clip {clip.path} {state}")
        return reasons

    def look_for(self, asset: str, layer: Any) -> Path:
        """Records where USD looks for an asset that a layer names, and returns the first place."""
        folders = [file_of(layer.realPath).parent]
        if not asset.startswith(("./", "../")):
            folders += [Path.cwd(), self.folder]
        places = [Path(os.path.normpath(folder / file_of(asset))) for folder in folders]
        self.paths.update(places)
        return places[0]

    def is_in_reach(self, path: Path, layer: Any) -> bool:
        """Of the level, or of the layer that names it."""
        for folder in self.folder, file_of(layer.realPath).parent:
            reach = self._reaches.setdefault(folder, Reach(folder))
            if reach.holds(path):
                break
        else:
            reach = self._reaches[self.folder]
        self.paths.update(reach.grants)
        return reach.holds(path)

    def relative(self, path: str) -> str:
        """A path that stays the same when the level's folder moves."""
        try:
            return Path(os.path.relpath(path, self.folder)).as_posix()
        except ValueError:  # on another Windows drive
            return Path(path).as_posix()

    def _describe(self, error: Any) -> tuple[str, str]:
        """What a composition error is about, and its reason."""
        text = _text(error)
        match = UNOPENED.match(text)
        layer = match and Sdf.Layer.Find(match["layer"])
        if not match or not layer:
            text = re.sub(r",@anon:.*?@", "", text)
            text = re.sub(r"@(.*?)@", lambda found: Path(found[1]).name, text)
            return error.rootSite.path.name or "stage", " ".join(text.split())
        asset = self._as_authored(match["asset"], layer)
        present = os.path.isfile(self.look_for(asset, layer))  # noqa: PTH113 (never raises)
        state = "cannot be read" if present else "is missing"
        return Path(asset).name, f"the {match['arc'] or 'sublayer'} {asset} {state}"

    def _as_authored(self, asset: str, layer: Any) -> str:
        if layer.identifier not in self._spellings:
            self._spellings[layer.identifier] = {
                layer.ComputeAbsolutePath(authored): authored
                for authored in layer.GetCompositionAssetDependencies()
                if authored
            }
        return self._spellings[layer.identifier].get(asset, asset)
