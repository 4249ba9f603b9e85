import base64
import io
import os
import sys
import threading

import anyio
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

import levelsense
from levelsense import gsdl
from levelsense.level.mirror import Mirror
from levelsense.server import app
from tests.levels import harbour, said


def over_stdio(level, *options):
    words = ["-m", "levelsense", "mcp", str(level), *options]
    return StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))


def ask(server, *calls):
    """Each result, with a first call repeated for as long as the level is loading."""

    async def session():
        async with Client(server) as client:
            return [await answered(client, *call) for call in calls]

    async def answered(client, *call):
        for _ in range(8):
            result = await client.call_tool(*call)
            if not result.content[0].text.startswith("not ready"):
                break
        return result

    return anyio.run(session)


def picture(result):
    return Image.open(io.BytesIO(base64.b64decode(result.content[1].data)))


def test_a_real_client_gets_text_a_picture_and_errors_that_it_can_read(builder):
    path = harbour(builder).save()
    layout, view, misspelt, unknown, nameless = ask(
        over_stdio(path),
        ("describe_region", {"lod": "1", "region": "", "budget": None}),
        ("capture_view", {"eye": [0, -60, 20], "look_at": "Lighthouse", "size": "1600x900"}),
        ("find", {"what": "crate", "regon": "0,0,0"}),
        ("expand", {"handle": "Dragon"}),
        ("teleport", {}),
    )
    assert layout.content[0].text == str(levelsense.open(path).describe_region(lod=1))
    assert layout.structured_content is None
    assert "Lighthouse" in said(view.content[0].text, "pixels")
    assert picture(view).size == (768, 432)
    assert Image.open(said(view.content[0].text, "image")["view"][0]).size == (1600, 900)
    for result, cause in (misspelt, "did you mean region"), (unknown, "Dragon"), (nameless, "find"):
        assert result.is_error
        assert cause in result.content[0].text


def test_a_real_client_relates_audits_and_finds_the_way_into_a_hut(builder):
    builder.put("Ground", (0, 0, -1), (30, 30, 1))
    builder.put("Roof", (0, 0, 3), (6.4, 6.4, 0.2))
    builder.put("Wall_North", (0, 3.1, 0), (6.4, 0.2, 3))
    for side, x in ("West", -1), ("East", 1):
        builder.put(f"Wall_{side}", (3.1 * x, 0, 0), (0.2, 6, 3))
        builder.put(f"Wall_South_{side}", (1.9 * x, -3.1, 0), (2.6, 0.2, 3))
    builder.put("Lintel", (0, -3.1, 2.2), (1.2, 0.2, 0.8))
    builder.put("Table", (2, 2, 0), (1, 1, 0.8))
    builder.put("Cup", (2, 2, 0.8), (0.1, 0.1, 0.1))
    builder.put("Crate", (9, 9, 0.6))
    results = ask(
        over_stdio(builder.save()),
        ("relate", {"a": "Cup", "b": "Table"}),
        ("audit", {"fail_on": "warning"}),
        ("find_opening", {"at": [0, 0, 1]}),
        ("find_path", {"start": "0,-10,0", "end": "0,0,0"}),
    )
    relation, audit, openings, path = (result.content[0].text for result in results)
    assert not any(result.is_error for result in results)
    assert "on" in said(relation, "relation")["Cup"][0].names
    ((_, objects, fault),) = said(audit, "finding").values()
    assert (objects.names, fault.values["gap"].value) == (("Crate",), 0.6)
    ((verdict, doorway),) = said(openings, "opening").values()
    sizes = [doorway.values[side].value for side in ("width", "height")]
    assert (verdict.word, sizes) == ("passable", pytest.approx([1.2, 2.2], abs=0.05))
    verdict, route = next(s for s in gsdl.parse(path).statements() if s.predicate == "route").values
    assert verdict.word == "reachable"
    assert route.values["length"].value == pytest.approx(10, abs=0.5)


def test_a_level_that_cannot_be_read_is_an_error_of_the_call_and_not_of_the_server(tmp_path):
    (result,) = ask(app.create_server(Mirror(tmp_path / "gone.glb")), ("status", {}))
    assert result.is_error
    assert "no such file" in result.content[0].text


def test_a_slow_load_shows_progress_then_asks_to_be_called_again(builder, monkeypatch):
    mirror, loaded, stages = Mirror(harbour(builder).save()), threading.Event(), []
    revision = mirror.revision
    monkeypatch.setattr(mirror, "revision", lambda: loaded.wait() and revision())
    monkeypatch.setattr(app, "CALL_SECONDS", 1.5)
    levelsense.progress.report("reading slowly")

    async def note(progress, total, message):
        stages.append(message)

    async def session():
        async with Client(app.create_server(mirror)) as client:
            early = await client.call_tool("status", {}, progress_callback=note)
            monkeypatch.setattr(app, "CALL_SECONDS", 60)
            loaded.set()
            return early, await client.call_tool("status", {})

    early, late = anyio.run(session)
    assert early.is_error
    assert "reading slowly" in early.content[0].text
    assert set(stages) <= {"reading slowly"}
    assert said(late.content[0].text, "count")["level"][0].value == 108


@pytest.mark.parametrize(
    ("level", "options", "what", "count", "camera", "seen", "warnings"),
    [
        (
            "dungeon_warkarma/game-level-transformed.glb",
            ["--unit=cm"],
            "crate",
            17,
            "21,74,1",
            "Boss",
            set(),
        ),
        (
            "usd_unreal_apartment/apartmentICRA.usda",
            [],
            "window handle",
            28,
            "-2,-4,1.6",
            "SM_Sofa",
            {"incomplete"},
        ),
    ],
)
def test_a_real_client_asks_about_real_levels(
    corpus, level, options, what, count, camera, seen, warnings
):
    results = ask(
        over_stdio(corpus / "levels" / level, *options),
        ("find", {"what": what}),
        ("capture_view", {"eye": camera, "look_at": seen, "fov": 40}),
        *(("describe_region", {"lod": lod}) for lod in range(4)),
    )
    texts = [result.content[0].text for result in results]
    for text in texts:
        assert gsdl.parse(text).header.keys() & {"incomplete", "unit_doubt"} == warnings
    assert said(texts[0], "count")["matches"][0].value == count
    assert said(texts[1], "pixels")[seen][1].values["at"] == "centre"
    assert picture(results[1]).size == (640, 360)
