"""Launches the user's Unreal editor to export one map. Its exit status is not believed."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from levelsense import progress
from levelsense.bridge.link import EditorError
from levelsense.bridge.unreal.project import EXPORT_SCRIPT, Project
from levelsense.editors.unreal import job
from levelsense.formats.snapshot import document, writer
from levelsense.settings import LevelSettings

_SWITCHES = "-unattended", "-nosplash", "-nosound", "-RenderOffscreen", "-SCCProvider=None"
_TIME_TO_QUIT = 60.0  # seconds
_POLL = 0.1


def editor_of(project: Project, chosen: str | None) -> str:
    """The one that the user names, or else the project's release where Epic's launcher puts it."""
    if chosen:
        path = Path(shutil.which(chosen) or chosen).expanduser().absolute()
        candidates = (
            [path, *_programs_in(path), *_programs_in(path.parent)] if path.is_dir() else [path]
        )
    else:
        base = (
            os.environ.get("PROGRAMFILES", "C:/Program Files")
            if sys.platform == "win32"
            else "/Users/Shared"
        )
        candidates = _programs_in(Path(base, "Epic Games", f"UE_{project.version}"))
    for each in candidates:
        if found := shutil.which(str(each)):  # on Windows, 3.11 takes no Path
            return str(Path(found).absolute())
    cause = f"{chosen} is no program" if chosen else "this project's Unreal editor was not found"
    raise EditorError(f"{cause}; give the path of UnrealEditor as --editor or LEVELSENSE_UNREAL")


def _programs_in(engine: Path) -> list[Path]:
    names = (
        "Win64/UnrealEditor.exe",
        "Linux/UnrealEditor",
        "Mac/UnrealEditor.app/Contents/MacOS/UnrealEditor",
    )
    return [engine / "Engine" / "Binaries" / each for each in names]


def export(
    project: Project, path: str, output: Path, editor: str, all_layers: bool, patience: float
) -> dict[str, Any]:
    """`patience` is the seconds for which the editor may report no progress."""
    writer.check_is_free(output)
    script = project.plugin / EXPORT_SCRIPT
    if not script.is_file():
        raise EditorError("this project lacks the plugin; run levelsense install unreal PROJECT")
    try:
        # Beside the output, so that one that cannot be written is found before hours of work.
        output.parent.mkdir(parents=True, exist_ok=True)
        work = tempfile.TemporaryDirectory(
            ".partial", ".", output.parent, ignore_cleanup_errors=True
        )
    except OSError as error:
        raise EditorError(f"cannot write {output}: {error.strerror}") from error
    with work as name:
        folder = Path(name)
        (folder / job.REQUEST).write_text(json.dumps({"map": path, "all_layers": all_layers}))
        command = [
            editor,
            str(project.file),
            f"-ExecutePythonScript={script.as_posix()}",
            *_SWITCHES,
        ]
        ending = _run(command, folder, patience)
        if not (folder / job.RESULT).is_file():
            raise EditorError(
                f"the editor {ending}; its log is in {project.folder / 'Saved' / 'Logs'}"
            )
        result: dict[str, Any] = json.loads((folder / job.RESULT).read_bytes())
        if "error" in result:
            raise EditorError(result["error"])
        progress.report("saving the snapshot")
        saved = document.load(folder / job.SNAPSHOT)
        writer.save(
            output, LevelSettings(), lambda to: writer.copy(saved, folder / job.SNAPSHOT, to)
        )
    return result


def _run(command: list[str], folder: Path, patience: float) -> str:
    """Until there is a result, or no hope of one. Gives how it ended, for the second case."""
    quiet = subprocess.DEVNULL
    try:
        environment = os.environ | {job.VARIABLE: str(folder)}
        editor = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment)
    except OSError as error:
        raise EditorError(f"cannot start {command[0]}: {error.strerror}; check --editor") from error
    stage, since = "starting", time.monotonic()
    try:
        while editor.poll() is None and not (folder / job.RESULT).exists():
            with suppress(OSError):
                if (now := (folder / job.PROGRESS).read_text("utf-8", "replace")) != stage:
                    stage, since = now, time.monotonic()
            progress.report(f"the editor is {stage}")
            if time.monotonic() > since + patience:
                return f"was stopped after {patience:g} s of {stage}, which --timeout can raise"
            time.sleep(_POLL)
        with suppress(subprocess.TimeoutExpired):
            editor.wait(_TIME_TO_QUIT)
        with suppress(OSError):
            stage = (folder / job.PROGRESS).read_text("utf-8", "replace")
        return f"quit with status {editor.returncode} while {stage}, and exported nothing"
    finally:
        editor.kill()
        editor.wait()
