"""Nights with another MCP server, which edits its file in place."""

import json
import socket
import threading

import pytest
import uvicorn
from mcp.server import MCPServer

import levelsense
from tests.gates.test_vision import ASKED, saying

SCRATCH = "--scratch=study"
ONCE = {"strategies": 1, "attempts": 1}
CUP_UP = "mover_move", {"name": "Cup_1", "to": [0.2, 0, 0.75]}


def moving(name, *to):
    return "mover_move", {"name": name, "to": to}


@pytest.fixture(autouse=True)
def mover(desk):
    desk.add_mover()


def test_it_edits_a_copy_and_a_failed_attempt_is_left_behind(desk, actor):
    before = desk.level.read_bytes()
    desk.plan(("cup", "Cup_1 on Table_1"), ("crate", "Crate_1 at 2,0,0; Cup_1 on Table_1"))
    actor.plays["cup"] = [[moving("Crate_1", 5, 5, 0)], [CUP_UP, moving("Cup_1", 9, 9, 9)]]
    status, out, _ = desk.lab(SCRATCH, "--json")
    assert (status, desk.results()) == (0, [("cup", "FAIL"), ("cup", "PASS"), ("crate", "PASS")])
    failed, passed, idle = desk.lines()
    assert (failed["changes"], failed["level"]) == (["Crate_1 moved"], None)
    assert (passed["ending"], len(passed["steps"])) == ("the gates passed", 1)
    assert (passed["held_before"], idle["held_before"]) == (False, True)
    assert str(desk.folder) not in passed["steps"][0]["reply"]
    assert levelsense.open(json.loads(out)["level"]).verify("Cup_1 on Table_1").verdict == "PASS"
    assert desk.level.read_bytes() == before


@pytest.mark.parametrize("options", [[], ["--scratch=other"]])
def test_it_needs_the_level_named_as_scratch(desk, actor, options):
    desk.plan(("cup", "Cup_1 on Table_1"))
    status, _, error = desk.lab(*options)
    assert (status, "--scratch" in error, desk.night.exists()) == (2, True, False)
    assert desk.lab("--check", "--without=mover")[:2] == (0, "ready\n")


def test_a_levels_name_is_no_command_for_a_batch_file(desk, actor):
    desk.level = desk.level.rename(desk.level.with_name("R&D.glb"))
    desk.config.write_text('[servers.shim]\ncommand = "absent.cmd"\nargs = ["{level}"]')
    desk.plan(("cup", "Cup_1 on Table_1"))
    status, _, error = desk.lab("--scratch=R&D")
    assert (status, "a shell would act on the '&'" in error) == (2, True)


def test_one_that_edits_something_else_than_the_copy_is_refused(desk, actor):
    desk.config.write_text(desk.config.read_text().replace("{level}", "elsewhere.glb"))
    desk.plan(("cup", "Cup_1 on Table_1"))
    assert "would not be working on the lab's copy" in desk.lab(SCRATCH)[2]
    desk.config.write_text(desk.config.read_text() + "read_only = true")
    assert desk.lab("--check") == (0, "ready\n", "")


@pytest.mark.parametrize(
    ("rules", "result"),
    [
        ({"change": "Table_1"}, "FAIL"),
        ({"change": ["wall", "table"]}, "FAIL"),
        ({"change_all_but": ["Cup_1"]}, "FAIL"),
        ({"change": "Wall"}, "PASS"),
        ({"change_all_but": ["Table_1"]}, "PASS"),
    ],
)
def test_the_table_may_not_be_brought_to_the_cup(desk, actor, rules, result):
    desk.plan(("cup", "Cup_1 on Table_1", {"forbidden": rules, **ONCE}))
    actor.plays["cup"] = [[moving("Table_1", -2, -2, -0.75)]]
    desk.lab(SCRATCH)
    (line,) = desk.lines()
    assert (line["result"], "Table_1 moved" in line["reason"]) == (result, result == "FAIL")
    assert line["gates"][1]["verdict"] == ("PASS" if result == "PASS" else "NOT_EVALUATED")


@pytest.mark.parametrize("name", ["mover_move", "move", "Mover", "mover_m*"])
def test_a_forbidden_tool_is_not_offered_and_does_not_run(desk, actor, name):
    desk.plan(("cup", "Cup_1 on Table_1", {"forbidden": {"tools": name}, **ONCE}))
    actor.plays["cup"] = [[CUP_UP]]
    desk.lab(SCRATCH)
    (line,) = desk.lines()
    assert (line["result"], line["changes"]) == ("FAIL", [])
    assert line["steps"][0]["reply"] == "mover_move is forbidden in this experiment"
    assert "mover_move" not in json.dumps([each.body.get("tools") for each in actor.asked])


def test_a_server_that_ruins_the_copy_or_dies_does_not_end_the_night(desk, actor):
    desk.plan(("ruin", "Cup_1 on Table_1", ONCE), ("cup", "Cup_1 on Table_1"))
    actor.plays = {"ruin": [[("mover_ruin", {})]], "cup": [[("mover_die", {})], [CUP_UP]]}
    desk.lab(SCRATCH)
    assert desk.results() == [("ruin", "FAIL"), ("cup", "BLOCKED"), ("cup", "PASS")]
    assert "the level can be read" in desk.lines()[0]["reason"]
    assert "the MCP server mover failed" in desk.lines()[1]["reason"]


def test_a_server_that_does_not_start_is_told_before_the_night(desk, actor):
    desk.config.write_text("[servers.gone]\ncommand = 'no-such-program'\nread_only = true")
    desk.plan(("cup", "Cup_1 on Table_1"))
    status, _, error = desk.lab()
    assert (status, "gone did not start" in error, desk.lines()) == (2, True, [])


@pytest.mark.parametrize("claims", ["Table_1 exists", "Crate_1 clear of Table_1"])
def test_a_no_against_the_users_level_stands_against_every_copy(desk, actor, vision, claims):
    saying(vision, "No, it is closed.")
    assert levelsense.open(desk.level).verify("Table_1 exists", ASKED).verdict == "FAIL"
    saying(vision, "Yes.")
    desk.plan(("table", claims, ONCE))
    actor.plays["table"] = [[moving("Crate_2", 5, 5, 0), ("verify", {"claims": "Table_1 exists"})]]
    desk.lab(SCRATCH)
    (line,) = desk.lines()
    assert (line["result"], line["gates"][3]["checks"][0]["is_design"]) == ("FAIL", True)
    assert "FAIL" in line["steps"][1]["reply"]


def test_a_no_outlasts_copies_and_the_cache_until_the_thing_changes(
    desk, actor, vision, monkeypatch, tmp_path
):
    saying(vision, "No, it is closed.")
    desk.plan(first := ("first", "Table_1 exists", {"look": ASKED, **ONCE}))
    desk.lab(SCRATCH)
    saying(vision, "Yes.")
    monkeypatch.setenv("LEVELSENSE_CACHE", str(tmp_path / "new cache"))
    desk.plan(
        first,
        ("again", "Table_1 exists", {"look": "Is it grey?", **ONCE}),
        ("changed", "Table_1 exists", ONCE),
        ("restored", "Table_1 at 0,0,0", ONCE),
    )
    actor.plays = {
        "changed": [[moving("Table_1", 0, 2.6, 0)]],  # against the wall
        "restored": [[moving("Table_1", 0, 0, 0)]],
    }
    desk.lab(SCRATCH)
    assert [result for _, result in desk.results()] == ["FAIL", "FAIL", "PASS", "FAIL"]
    assert desk.lines()[-1]["gates"][3]["verdict"] == "FAIL"
    assert levelsense.open(desk.level).verify("Table_1 exists").verdict == "PASS"


def test_a_copy_that_still_refers_to_the_users_layer_is_not_handed_over(desk, actor):
    (props := desk.folder / "props.usda").write_text('#usda 1.0\ndef Cube "Box" {}\n')
    desk.level = desk.folder / "study.usda"
    desk.level.write_text(f"#usda 1.0\n(subLayers = [@{props.as_posix()}@])\n", "utf-8")
    desk.plan(("box", "Box exists"))
    desk.lab(SCRATCH)
    assert ("still refers to" in desk.lines()[0]["reason"], actor.asked) == (True, [])


def test_a_server_at_an_address_is_used(desk, actor):
    server = MCPServer("docs")
    server.tool("shout", structured_output=False)(lambda text: text.upper())
    with socket.create_server(("127.0.0.1", 0)) as listening:
        web = uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_config=None))
        (thread := threading.Thread(target=web.run, args=[[listening]])).start()
        try:
            url = f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
            desk.config.write_text(f"[servers.docs]\nurl = '{url}'\nread_only = true")
            desk.plan(("cup", "Cup_9 exists", ONCE))
            actor.plays["cup"] = [[("docs_shout", {"text": "cup"})]]
            desk.lab()
        finally:
            web.should_exit = True
            thread.join()
    assert desk.lines()[0]["steps"][0]["reply"] == "CUP"
    assert "docs did not start" in desk.lab()[2]
