"""What a client is shown keeps to the rules that break no client."""

import json
import re

import anyio
import pytest
from mcp import Client

from levelsense.level.mirror import Mirror
from levelsense.server.app import create_server
from levelsense.server.profiles import PROFILES
from levelsense.tools.level import TOOLS
from tests.interfaces.test_mcp import ask, over_stdio
from tests.levels import harbour, said

ORDER = [
    *("status", "guide", "describe_region", "expand", "find", "relate", "compare", "audit"),
    *("find_opening", "find_path", "capture_view", "fly_to", "verify", "place", "search_atlas"),
    "remember",
]


def listed(server):
    async def session():
        async with Client(server) as client:
            return (await client.list_tools()).tools, client.instructions

    return anyio.run(session)


def offered(profile, allow_edits=True):
    return listed(create_server(Mirror("demo", allow_edits=allow_edits), profile=PROFILES[profile]))


def test_there_are_at_most_sixteen_tools_in_a_fixed_order():
    assert [tool.name for tool in offered("full")[0]] == ORDER
    assert [tool.name for tool in offered("full", False)[0]] == [n for n in ORDER if n != "place"]
    assert len(ORDER) <= 16


@pytest.mark.parametrize(("profile", "most"), [("full", 8500), ("slim", 2400)])
def test_schemas_are_flat_typed_described_and_small(profile, most):
    tools, _ = offered(profile)
    for tool in tools:
        schema = tool.input_schema
        assert (schema["type"], tool.output_schema) == ("object", None)
        assert schema.keys() <= {"type", "properties", "required"}
        assert re.fullmatch("[a-z_]{1,64}", tool.name)
        needed = [each.name for each in TOOLS[tool.name].arguments if each.is_required]
        assert schema.get("required", []) == needed
        for argument in schema["properties"].values():
            assert argument["type"] in ("string", "integer", "number", "boolean")
            assert argument["description"]
            assert argument.keys() <= {"type", "description", "default"}
            assert None not in argument.values()
    sent = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(json.dumps(sent, separators=(",", ":"))) <= most


@pytest.mark.parametrize("profile", PROFILES)
def test_the_instructions_name_only_tools_that_are_listed(profile):
    tools, instructions = offered(profile)
    assert set() < set(re.findall(r"\w+", instructions)) & TOOLS.keys() <= {t.name for t in tools}


def test_only_tools_that_change_nothing_say_so():
    hints = {tool.name: tool.annotations for tool in offered("full")[0]}
    assert {name for name, hint in hints.items() if not hint.read_only_hint} == {
        "place",
        "remember",
    }
    assert (hints["place"].destructive_hint, hints["remember"].destructive_hint) == (True, False)


def test_the_slim_profile_lists_few_tools_and_still_takes_what_it_does_not_list(builder):
    server = over_stdio(harbour(builder).save(), "--profile", "slim")
    assert [tool.name for tool in listed(server)[0]] == [
        "guide",
        "describe_region",
        "find",
        "verify",
        "remember",
    ]
    status, guided = ask(server, ("status", {}), ("guide", {"question": "how many lighthouses?"}))
    assert said(guided.content[0].text, "count")["matches"][0].value == 1
    assert said(status.content[0].text, "count")["level"][0].value == 108
