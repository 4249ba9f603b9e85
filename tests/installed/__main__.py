"""Installs levelsense as users do, outside the checkout, and tries what was installed.

    uv run python -m tests.installed [--python PATH ...] [--way pip-wheel ...]

It installs the last commit. The Blender and browser tests need what `.ci/run` gives them.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
WAYS = "pip-wheel", "pip-git", "uv-wheel", "uv-git"
TEST_TOOLS = "pytest", "hypothesis", "playwright"
TRIED = [
    "interfaces/test_mcp.py::test_a_real_client_gets_text_a_picture_and_errors_that_it_can_read",
    "interfaces/test_skills.py::test_what_agents_md_held_is_kept",
    "web/test_page.py::test_one_stands_flies_orbits_and_keeps_a_viewpoint",
    "blender/test_following.py::test_a_mesh_is_followed_in_edit_mode",
    "unreal/test_commands.py::test_a_whole_map_is_exported_cell_by_cell",
]


def run(*words, cwd):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    done = subprocess.run(words, cwd=cwd, env=environment, errors="replace", **options)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, words))} failed:\n{done.stdout}")
    return done.stdout.strip()


def tried(python, installer, source, folder):
    home = folder / "关卡 env"
    run(python, "-m", "venv", home, cwd=folder)
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    python = programs / "python"
    pip = [python, "-m", "pip", "install"]
    install = pip if installer == "pip" else ["uv", "pip", "install", "--python", home]
    run(*install, source, cwd=folder)
    # Before the test tools come, so that a dependency that was not declared is missed.
    answer = run(programs / "levelsense", "find", "demo", "chest beside a staircase", cwd=folder)
    assert "Chest_02 relation beside Stairs" in answer, answer
    run(*install, *TEST_TOOLS, cwd=folder)
    tests = [f"tests/{each}" for each in TRIED]
    report = run(python, "-m", "pytest", "-q", "--import-mode=importlib", *tests, cwd=folder)
    return f"{run(python, '-V', cwd=folder)}: {report.splitlines()[-1]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--python", nargs="+", default=[sys.executable])
    parser.add_argument("--way", nargs="+", choices=WAYS, default=WAYS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        clone = Path(name, "clone")
        run("git", "clone", ROOT, clone, cwd=name)
        run("uv", "build", cwd=clone)
        sources = {"wheel": next(clone.glob("dist/*.whl")), "git": f"git+{clone.as_uri()}"}
        for python in options.python:
            for way in options.way:
                installer, source = way.split("-")
                shutil.copytree(clone / "tests", (folder := Path(name, "user")) / "tests")
                print(way, tried(python, installer, sources[source], folder), flush=True)
                shutil.rmtree(folder)


main()
