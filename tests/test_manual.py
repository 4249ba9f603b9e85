"""The manual's tables say what the code does. `test_examples.py` runs its examples."""

import re
import tomllib
from pathlib import Path

import pytest
from msgspec.structs import asdict

import levelsense
from levelsense.formats.limits import LIMITS
from levelsense.gsdl.vocabulary import HEADERS, PREDICATES
from levelsense.settings import LevelSettings, Player, settings_for
from levelsense.tools.reference import reference_page
from levelsense.user_settings import Endpoint, OutsideServer, Usage, UserSettings

ROOT = Path(__file__).parents[1]
SOURCE = "".join(each.read_text(encoding="utf-8") for each in ROOT.glob("src/**/*.py"))


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def table(name, heading):
    """The cells of each row under a heading that starts with code."""
    section = page(name).partition(f"# {heading}\n")[2].partition("\n#")[0]
    return [line[2:-2].split(" | ") for line in section.splitlines() if line.startswith("| `")]


def listed(name, heading):
    """What is written as code in the first cell of each of those rows."""
    return [set(re.findall(r"`\[?([\w*]+)", row[0])) for row in table(name, heading)]


def example(name, language):
    return re.search(f"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


@pytest.fixture(scope="module")
def demo():
    return levelsense.open("demo")


def test_the_predicates_and_headers_are_those_of_the_vocabulary():
    assert {word.strip("`"): says for word, says in table("gsdl", "Predicates")} == PREDICATES
    assert tuple(header.strip("`@") for header, _ in table("gsdl", "Headers")) == HEADERS


def test_the_tool_reference_is_current():
    assert page("tools") == reference_page(), "run python -m levelsense.tools.reference"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("status", {}),
        ("describe_region", {}),
        ("expand", {"handle": "Watchtower"}),
        ("find", {"what": "chest"}),
        ("capture_view", {"size": "8x8"}),
    ],
)
def test_every_documented_key_is_in_the_answer(demo, tool, arguments):
    cells = [keys for keys, _ in table("interfaces", f"`{tool}`")]
    assert cells
    assert set(re.findall(r"\w+", " ".join(cells))) <= getattr(demo, tool)(**arguments).keys()


def test_the_example_settings_mean_what_the_page_says(tmp_path):
    (tmp_path / "levelsense.toml").write_text(example("settings", "toml"))
    shared = {"player": Player(height=1.2), "suppress": (("floating", "Lantern_Magic*"),)}
    assert settings_for(tmp_path / "maps/keep.glb") == LevelSettings(0.05, 90, "Night", **shared)
    assert settings_for(tmp_path / "maps/cave.glb") == LevelSettings(unit=0.01, **shared)


def test_the_player_has_the_documented_defaults():
    defaults = {key.strip("`"): float(default) for key, default, _ in table("settings", "Player")}
    assert defaults == asdict(Player())


@pytest.mark.parametrize(
    ("heading", "keys"),
    [
        ("levelsense.toml", LevelSettings),
        ("User settings", UserSettings),
        ("Models", Endpoint),
    ],
)
def test_the_settings_are_those_that_are_read(heading, keys):
    assert set().union(*listed("settings", heading)) == set(keys.__struct_fields__)


@pytest.mark.parametrize(("name", "keys"), [("lab", OutsideServer), ("settings", Usage)])
def test_the_keys_of_the_other_tables_are_documented(name, keys):
    assert set(keys.__struct_fields__) <= set(re.findall(r"`(\w+)", page(name)))


def test_the_variables_are_those_of_the_source():
    def variables(text):
        """A model's variables share a prefix, which stands for them all."""
        found = re.findall(r"LEVELSENSE_[A-Z_]+", text)
        return {re.sub("(_CHAT_|_JUDGE_|_VISION_).*", r"\1", each) for each in found}

    documented = variables(" ".join(row[0] for row in table("settings", "Environment")))
    assert documented == variables(SOURCE)
    elsewhere = (page(each.stem) for each in ROOT.glob("docs/*.md") if each.stem != "testing")
    assert variables(" ".join(elsewhere)) == documented


def test_the_limits_are_those_of_the_readers():
    for limit in LIMITS.values():
        assert (f"{limit // 2**30} GiB" if limit >= 2**30 else f"| {limit:,} |") in page("limits")


def test_the_layers_are_those_that_are_enforced():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    assert listed("architecture", "Layers") == [set(each.split(" | ")) for each in layers]


def test_the_packages_that_measure_are_all_listed():
    packages = {each.parent.name for each in ROOT.glob("src/levelsense/spatial/*/__init__.py")}
    assert set().union(*listed("architecture", "Measuring")) == packages


def test_the_source_files_that_are_named_exist():
    files = [each.as_posix() for top in ("src", "tests") for each in (ROOT / top).rglob("*")]
    for each in ROOT.glob("docs/*.md"):
        named = set(re.findall(r"`([\w/]*/\w+\.(?:pyi?|txt))`", page(each.stem)))
        made_by_a_recipe = {"src/levelsense/tools/middle.py", "src/levelsense/formats/tri.py"}
        for name in named - made_by_a_recipe:
            assert any(file.endswith(f"/{name}") for file in files), (each.name, name)
