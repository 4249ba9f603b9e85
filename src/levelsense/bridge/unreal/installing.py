"""Puts the plugin into a project."""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from levelsense.bridge.unreal.project import EXPORT_SCRIPT, PLUGIN, SCRIPTS, Project
from levelsense.editors.copying import copy_plugin
from levelsense.store.installing import install_files

PACKAGE = "levelsense_editor"
_NEEDED = "PythonScriptPlugin", "ProceduralMeshComponent", "GeometryScripting"


def install(project: Project) -> int:
    """Gives how many files changed."""
    return install_files(project.plugin, _files())


def _files() -> dict[str, bytes]:
    descriptor = {
        "FileVersion": 3,
        "Version": 1,
        "VersionName": version("levelsense"),
        "FriendlyName": "levelsense",
        "Description": "Lets AI agents measure the open map.",
        "Category": "Editor",
        "EnabledByDefault": True,
        "CanContainContent": True,
        # For the editor alone, so that the packaged game is as it was.
        "Plugins": [
            {"Name": each, "Enabled": True, "TargetAllowList": ["Editor"]} for each in _NEEDED
        ],
    }
    texts = {
        Path(f"{PLUGIN}.uplugin"): json.dumps(descriptor, indent="\t"),
        SCRIPTS / "init_unreal.py": f"from {PACKAGE}.unreal import plugin\n\nplugin.start()",
        EXPORT_SCRIPT: f"from {PACKAGE}.unreal import unattended\n\nunattended.start()",
    }
    files = {path.as_posix(): f"{text}\n".encode() for path, text in texts.items()}
    with tempfile.TemporaryDirectory() as staging:
        copy_plugin("unreal", Path(staging, SCRIPTS, PACKAGE))
        copied = sorted(Path(staging).rglob("*.py"))
        return files | {it.relative_to(staging).as_posix(): it.read_bytes() for it in copied}
