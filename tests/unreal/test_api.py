"""No invented name survives: the plugin and the stand-in are checked against Unreal's own stub.

UNREAL_STUB has a folder for each release of `unreal-stub`; see docs/testing.md.
"""

import inspect
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import levelsense.editors
from tests.unreal import standin
from tests.unreal.stub import Stub

EDITORS = Path(levelsense.editors.__file__).parent
# Release 0.1 does not name its engine. It has 5.4's external data layers, and not 5.5's MegaLights.
RELEASES = {"5.4": "0.1", "5.5": "0.2.1", "5.6": "0.3"}
# Each has one mistake, of a kind that the check must find.
MISTAKES = [
    "unreal.StaticMeshActr",
    "actor.get_actor_lable()",
    "actor.get_editor_property('is_editor_only')",  # a component's
    "unreal.AssetExportTask().set_editor_property('file_name', '')",
    "unreal.StaticMesh().get_editor_property('body_setup').get_editor_property('box_elems')",
    "unreal.StaticMesh().body_setup",  # only an editor property
    "unreal.BlendMode.BLEND_Masked",
    "actor.get_actor_bounds()",
    "unreal.Rotator(heading=1)",
    "actor.set_actor_scale3d(unreal.Rotator())",
    "unreal.HitResult().impact_point",
]


@cache
def stub_of(engine):
    if "UNREAL_STUB" not in os.environ:
        pytest.skip("UNREAL_STUB is not set")
    return Stub(Path(os.environ["UNREAL_STUB"], RELEASES[engine], "unreal", "unreal.py"))


@pytest.fixture
def stub():
    return stub_of("5.6")


@pytest.mark.parametrize("engine", RELEASES)
def test_the_plugin_uses_only_real_names_and_signatures(engine, tmp_path):
    """A name that one release lacks passes only behind `hasattr`."""
    stub = stub_of(engine)
    for name in "shared", "unreal":
        shutil.copytree(EDITORS / name, tmp_path / "plugin" / name)
    (tmp_path / "plugin" / "__init__.py").touch()
    wrong = "\n".join(["import unreal; actor = unreal.Actor()", *MISTAKES])
    (tmp_path / "plugin" / "wrong.py").write_text(wrong)
    texts = [each.read_text(encoding="utf-8") for each in (EDITORS / "unreal").glob("*.py")]
    assert not re.search(r"type: ignore|\bcast\(|getattr\((?!head)", "".join(texts))
    (tmp_path / "unreal.pyi").write_text(stub.types_for("\n".join([*texts, wrong])))
    options = "--strict --no-warn-return-any --config-file= --no-error-summary -p plugin"
    run = subprocess.run(
        [sys.executable, "-m", "mypy", *options.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    errors = set(re.findall(r"(\w+)\.pyi?:(\d+): error", run.stdout))
    assert errors == {("wrong", str(at + 2)) for at in range(len(MISTAKES))}, (
        run.stdout + run.stderr
    )


def test_the_classes_that_the_plugin_names_in_strings_are_real(stub, editor):
    from levelsense.editors.unreal import actors, components, fixtures, graph

    tables = actors.IGNORED, components.REPEATS, components.LEFT_OUT, graph._PASSES_ON
    named = set().union(*tables, fixtures._ATMOSPHERE, fixtures._VOLUMES)
    named |= {"DynamicMeshComponent", "LandscapeStreamingProxy"}
    assert {each for each in named if each not in stub} == set()


def invented(stub, name, kind):
    """What a stand-in class has and the real one has not."""
    if name not in stub:
        return [name]
    lineage = stub.lineage(name)
    bases = [each.__name__ for each in kind.__mro__[1:-1] if each.__name__[0].isupper()]
    wrong = [f"base {each}" for each in bases if each not in lineage]
    for each in kind.__mro__:
        unlisted = set(vars(each).get("_properties", ())) - set(
            stub.declared(name).editor_properties
        )
        wrong += [
            it
            for it in unlisted
            if not (name.startswith("GeometryScript") and stub.function(name, it))
        ]
        wrong += [
            it for it in vars(each).get("_attributes", "").split() if not stub.function(name, it)
        ]
    for member in (each for each in dir(kind) if each[0] != "_" and each not in _inherited(kind)):
        own, real = inspect.getattr_static(kind, member), stub.function(name, member)
        if isinstance(own, standin.EnumBase):
            is_real = member in stub.declared(name).members
        elif real and (inspect.isfunction(own) or isinstance(own, classmethod)):
            is_alike = isinstance(own, classmethod) == (real.decorator == "classmethod")
            is_real = is_alike and takes_the_same(getattr(own, "__func__", own), real)
        else:
            is_real = real is not None
        wrong += [member] * (not is_real)
    made_by = stub.declared(name).functions.get("__init__")
    if made_by and issubclass(kind, standin.StructBase):
        own = [*inspect.signature(kind.__init__).parameters][1:]
        own = [*vars(kind).get("_attributes", "").split()] if own == ["args", "kwargs"] else own
        real = [each.arg for each in made_by[0].node.args.args][1:]
        is_in_order = name == "ActorDesc" or all(
            a == b for a, b in zip(own, real, strict=False) if a != "fields"
        )
        wrong += ["the order of __init__"] * (not is_in_order)
    return [f"{name}.{each}" for each in wrong]


def _inherited(kind):
    """What is checked with its base, or is a list's."""
    bases = [each for each in kind.__bases__ if each.__name__[0] != "_"]
    return {name for each in bases for name in dir(each)} - vars(kind).keys()


def takes_the_same(function, real):
    """Every argument that is required, and any that follow, by the same names."""
    own, arguments = [*inspect.signature(function).parameters], real.node.args
    names = [each.arg for each in arguments.args]
    return own == names[: max(len(own), len(names) - len(arguments.defaults))]


def test_the_stand_in_has_only_real_names_and_signatures(stub):
    public = {name: each for name, each in vars(standin).items() if name[0] != "_"}
    wrong = [
        problem
        for name, each in public.items()
        if inspect.isclass(each)
        for problem in invented(stub, name, each)
    ]
    wrong += [
        name
        for name, each in public.items()
        if inspect.isfunction(each)
        and not (name in stub.functions and takes_the_same(each, stub.functions[name][0]))
    ]
    assert wrong == []


def test_an_invented_stand_in_is_found(stub):
    class StaticMesh(standin.Actor):
        _properties, _attributes = {"collision": None}, "body_setup"

        def get_num_sections(self, lod_index): ...
        def get_triangles(self): ...

    assert set(invented(stub, "StaticMesh", StaticMesh)) >= {
        f"StaticMesh.{each}"
        for each in ("base Actor", "collision", "body_setup", "get_num_sections", "get_triangles")
    }
