"""Fuzzes all that is given as text. `python -m tests.fuzz.texts` runs more cases than the tests."""

import os
import re
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from contextlib import chdir
from pathlib import Path

import click
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

import levelsense
from levelsense import gsdl
from levelsense.errors import LevelsenseError, one_line
from levelsense.tools.level import TOOLS
from tests.fuzz.phrases import CLAIMS, PLACES, QUESTIONS, SOUGHT, WRONG_TYPES, spoilt
from tests.gates.rooms import study
from tests.levels import Builder
from tests.sturdy.samples import READERS, SAMPLES

_RELATIONS = ["on", "near", "beside", "between", "closest", "visible_from", "north", "in", "drop"]
_WORDS = {
    "what": SOUGHT,
    "claims": CLAIMS,
    "question": QUESTIONS,
    "look": ["Is it a table?"],
    "text": ["Corner: a dark place by the wall", "done; next: the lamp", *SOUGHT],
    "relation": _RELATIONS,
    "anchor": [*PLACES, "Table_1 and Wall"],
    "object": ["Cup_1", "Crate_1", "crates"],
    "channels": ["assets, clusters", "terrain,spaces,style", "relations, assemblies, notes"],
    "checks": ["all", "floating, sunk"],
    "fail_on": ["error"],
    "size": ["32x18", "2x2"],
    "pixel": ["1,1"],
    "mode": ["shaded", "labeled", "mask", "depth", "normal", "plan", "editor"],
    "quality": ["draft", "final"],
    "show": ["rooms, findings", "route 3,-3,0 to Crate_2", "clusters, crate"],
    "time": ["0.5", "Slide:0.5 s"],
    "kind": ["note", "viewpoint", "state", "recipe", "failure", "delete"],
    "at": [*PLACES, "0,-5,2 looking at Table_1"],
    "replaces": ["note_0123abcd", "Corner"],
    "author": ["agent"],
    "ignore": ["Wall; crate"],
    "against": ["level.glb"],
    "image": ["level.glb", "shot.png"],
    "output": ["placed.glb"],
}
_THINGS = ["Table_1", "Crate_1", "Wall"]
_FAIR = {
    "relation": ["on", "beside"],
    "anchor": _THINGS,
    "eye": ["0,-5,2"],
    "start": ["3,-3,0"],
    "b": ["Cup_1", "-3..3,-3..3"],
}
_USUAL = {"capture_view": {"size": "32x18"}, "place": {"dry_run": True}, "guide": {"run": True}}
_NOT_A_NUMBER = re.compile(r"(?<=[=,(~ \[×])-?(?:nan|inf)(?:m|°|%)?(?=[,)\]×.])")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_SLOW_SECONDS = 2.0


def _values(argument):
    if argument.kind is str:
        words = spoilt(_WORDS.get(argument.name, PLACES), 100_000)
        return st.one_of(words, words.map(str), words.map(str.lower), WRONG_TYPES)
    return st.booleans() if argument.kind is bool else st.integers(0, 3) | WRONG_TYPES


@st.composite
def _arguments(draw, tool):
    """A fair call, with one or two of its arguments spoilt, so that it gets past the others."""
    needed = [e.name for e in tool.arguments if e.is_positional]
    needed += ["eye", "look_at"] * (tool.name == "capture_view" and draw(st.booleans()))
    needed += ["relation", "anchor"] * (tool.name in ("find", "place") and draw(st.booleans()))
    fair = {
        name: draw(st.sampled_from(_FAIR.get(name) or _WORDS.get(name, _THINGS))) for name in needed
    }
    weighted = [*tool.arguments, *(e for e in tool.arguments * 3 if e.name in needed)]
    chosen = draw(st.lists(st.sampled_from(weighted), min_size=1, max_size=2))
    return _USUAL.get(tool.name, {}) | fair | {e.name: draw(_values(e)) for e in chosen}


def _call(tool, level, arguments):
    for name in {"against", "image", "output"} & arguments.keys():
        if isinstance(arguments[name], str):  # so that no case leaves its folder
            arguments[name] = re.sub(r"[/\\~:]", "", arguments[name])
    reply = tool.call(level.mirror, arguments)
    text = reply.text()
    text.encode()
    gsdl.parse(text)
    reply.data()
    assert not _NOT_A_NUMBER.search(_QUOTED.sub("", text)) or re.search("nan|inf", str(arguments))


def _file(name):
    def attempt(text):
        (path := Path("files", name).absolute()).write_bytes(text.encode(errors="surrogatepass"))
        READERS[name](path)

    return spoilt([SAMPLES[name]], 200_000), attempt


def targets():
    """By name, a strategy and what to do with its values. It writes in the working folder."""
    builder = study(Builder(Path("level.glb").absolute()))
    builder.camera("Camera_1", at=(0, -5, 2))
    lamp = builder.light("Lamp", at=(0, 0, 3))
    builder.animation("Slide", [(lamp, "at", [0, 1], [(0, 0, 3), (1, 0, 3)])])
    level = levelsense.open(builder.save(), allow_edits=True)
    Path("files").mkdir()
    Path("files", "study.glb").write_bytes(builder.to_bytes())
    replies = [level.describe_region(lod=0), level.describe_region(lod=1), level.status()]
    return {
        "gsdl": (spoilt([str(each) for each in replies], 200_000), gsdl.parse),
        **{name: _file(name) for name in SAMPLES},
        **{
            name: (_arguments(tool), lambda given, tool=tool: _call(tool, level, given))
            for name, tool in TOOLS.items()
        },
    }


def fuzz(target, cases, number=0, slow_seconds=float("inf")):
    """How many were answered and refused, and the shortest case of each other outcome."""
    strategy, attempt = target
    tally, faults = Counter(), {}

    @seed(number)
    @settings(
        max_examples=cases,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        deadline=None,
        database=None,
    )
    @given(strategy)
    def run(case):
        outcome, seconds = _outcome(attempt, case)
        if seconds > slow_seconds and (seconds := _outcome(attempt, case)[1]) > slow_seconds:
            outcome = f"slow, {seconds:.0f} s"  # the first time may have loaded kernels
        tally[outcome if outcome in ("answered", "refused") else "faults"] += 1
        if outcome not in ("answered", "refused"):
            faults[outcome] = min(faults.get(outcome, ascii(case)), ascii(case), key=len)

    run()
    return tally, faults


def _outcome(attempt, case):
    started, outcome = time.process_time(), "answered"
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        try:
            attempt(case)
        except LevelsenseError as error:
            one_line(str(error)).encode()
            is_ours = isinstance(error, gsdl.ParseError) and attempt is not gsdl.parse
            outcome = f"its reply is not GSDL: {error}" if is_ours else "refused"
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [each for each in frames if f"levelsense{os.sep}" in each.filename] or frames
            where = f"{Path(*Path(last[-1].filename).parts[-2:])}:{last[-1].lineno}"
            outcome = f"{type(error).__name__} at {where}: {ascii(str(error))[:40]}"
    return outcome, time.process_time() - started


@click.command()
@click.argument("names", nargs=-1)
@click.option("--cases", default=1000, help="For each target.")
@click.option("--seed", "number", default=0)
def main(names, cases, number):
    failed = False
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ.update(LEVELSENSE_CACHE=f"{folder}/cache", LEVELSENSE_CONFIG=f"{folder}/none")
        os.environ.update(LEVELSENSE_TEXT_MODEL="off", LEVELSENSE_VISION_URL="off")
        for name, target in targets().items():
            if name in names or not names:
                tally, faults = fuzz(target, cases, number, _SLOW_SECONDS)
                print(name, dict(tally), flush=True)
                for fault, case in faults.items():
                    short = re.sub(r"(.{1,20}?)\1{9,}", r"(\1)…", case[:3000])
                    print(f"  {fault}\n    {short:.300} ({len(case):,} characters)", flush=True)
                failed |= bool(faults)
    sys.exit(failed)


if __name__ == "__main__":
    main()
