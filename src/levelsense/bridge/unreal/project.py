"""An Unreal project's files. They are untrusted, so none of them chooses what is run."""

import json
import re
from pathlib import Path

from levelsense.bridge.locate import project_file
from levelsense.errors import ArgumentError, nearest

PLUGIN = "Levelsense"
SCRIPTS = Path("Content", "Python")  # below the plugin; Unreal puts it on Python's path
EXPORT_SCRIPT = SCRIPTS / "levelsense_export.py"
_OLDEST = (5, 4)


class Project:
    def __init__(self, path: Path) -> None:
        """From its folder or its descriptor."""
        try:
            file = project_file(path.expanduser().absolute())
            if file is None:
                raise ArgumentError(f"{path} is no Unreal project; give a .uproject or its folder")
            engine = json.loads(file.read_bytes()).get("EngineAssociation")
        except (OSError, ValueError, AttributeError, RecursionError) as error:
            raise ArgumentError(
                f"cannot read the project {path}: {error}; see that Unreal opens it"
            ) from error
        self.file, self.folder = file, file.parent
        # An engine that was built from source is named by a GUID, which tells no version.
        stated = re.fullmatch(r"([0-9]{1,3})\.([0-9]{1,3})", str(engine))
        self.version = stated[0] if stated else None
        if stated and tuple(map(int, stated.groups())) < _OLDEST:
            raise ArgumentError(
                f"the project is for Unreal {engine}, and the plugin needs 5.4 or later; export "
                "the level as USD or glTF instead"
            )

    @property
    def plugin(self) -> Path:
        """Where it is, if someone has moved it, since Unreal refuses two of one name."""
        plugins = self.folder / "Plugins"
        found = (each for depth in ("*", "*/*") for each in plugins.glob(f"{depth}/*.uplugin"))
        ours = (each.parent for each in found if each.stem.casefold() == PLUGIN.casefold())
        return min(ours, default=plugins / PLUGIN)

    def map_path(self, name: str) -> str:
        """From a map's asset path, its file, or its name alone."""
        content = self.folder / "Content"
        files = {
            f"/Game/{each.relative_to(content).with_suffix('').as_posix()}": each
            for each in content.rglob("*.umap")
        }
        wanted = re.sub(r"\.[^./]*$", "", name.replace("\\", "/"))
        if re.fullmatch(r"/(?!game/)[\w-]+(/[\w-]+)+", wanted, re.IGNORECASE) and not name.endswith(
            ".umap"
        ):
            return wanted  # a plugin's or the engine's, which only the editor can find
        ending = f"/{wanted.lstrip('/').casefold()}"
        found = sorted(
            path
            for path, file in files.items()
            if path.casefold().endswith(ending)
            or f"/{file.with_suffix('').as_posix()}".casefold().endswith(ending)  # C: has no slash
        )
        if len(found) == 1:
            return found[0]
        if found:
            raise ArgumentError(
                f"{len(found)} maps are called {name}; give one of {', '.join(found[:9])}"
            )
        close = nearest(wanted, files, closeness=0.0)
        advice = f"give one like {', '.join(close)}" if close else "it has no saved map at all"
        raise ArgumentError(f"the project has no map {name}; {advice}")
