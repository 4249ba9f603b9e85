"""One clean file of each kind that people write by hand, for a level called study.glb."""

import os
from unittest import mock

from levelsense.captions.files import read_rows
from levelsense.evaluation.bank.files import read_bank
from levelsense.lab.queue import read_queue
from levelsense.notes.files import read_notes
from levelsense.settings import settings_for
from levelsense.user_settings import user_settings


def _read_config(path):
    with mock.patch.dict(os.environ, LEVELSENSE_CONFIG=str(path)):
        return user_settings()


READERS = {
    "levelsense.toml": lambda path: settings_for(path.with_name("study.glb")),
    "config.toml": _read_config,
    "queue.jsonl": read_queue,
    "bank.toml": read_bank,
    "notes.jsonl": read_notes,
    "catalog.csv": read_rows,
    "catalog.json": read_rows,
}
SAMPLES = {
    "levelsense.toml": """\
# 书房
unit = "cm"
north = 10

[player]
height = 1.2

[suppress]
floating = ["灯*", "Lamp_[0-9]"]

[levels."study.glb"]
unit = 0.5
scene = 0
up = "z"
player = { radius = 0.2 }
""",
    "config.toml": """\
blender = 'C:\\程序\\blender.exe'

[chat]
url = "http://localhost:8080/v1"
model = "qwen3"
context = 32768
timeout = 30.5
sampling = { temperature = 0.2 }

[servers.docs]
command = "docs-server"
args = ["--stdio"]

[usage]
log = false
""",
    "queue.jsonl": """\
{"id": "cup", "question": "把杯子放在桌上.", "claims": "Cup_1 on Table_1", "forbidden": {"change": ["Wall"]}}
{"id": 2, "question": "Move it.", "claims": ["Crate_1 height 0.5..1"], "when": "cup not PASS", "minutes": 1.5}
""",  # noqa: E501
    "bank.toml": '''\
level = "study.glb"
unit = 1.0

[[question]]
id = "crates"
text = """How many crates
are in the 书房?"""
answer = 2
tolerance = 0.5
calls = [{ tool = "find", arguments = { what = "crate" } }]
read = "total"

[[question]]
text = "Where is the cup?"
answer = [0.2, 0, 0.8]

[[question]]
text = "Which way is the wall?"
answer = "north"
choices = ["north", "south"]
''',
    "notes.jsonl": """\
{"levelsense_notes":1}
{"handle":"note_0123abcd","edit":1,"kind":"note","text":"桌子: too low","author":"agent","written":"2026-01-02T03:04:05.000+00:00"}
""",  # noqa: E501
    "catalog.csv": """\
asset,description,objects
Table,"An oak table, 桌子",1
Crate,A pine crate,2
Cup,A tin cup,1
""",
    "catalog.json": """\
{
  "format": 1,
  "assets": [
    {"asset": "Table", "description": "An oak table, 桌子", "objects": 1},
    {"asset": "Crate", "description": "A pine crate", "objects": 2}
  ]
}
""",
}
