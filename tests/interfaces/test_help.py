import subprocess
import sys

from levelsense.tools.level import TOOLS
from levelsense.tools.signatures import read_signatures, signature_of

EVERY_HELP = """
import sys, click
from levelsense.cli.commands import levelsense

def show(command):
    print(command.get_help(click.Context(command)))
    for each in getattr(command, "commands", {}).values():
        show(each)

show(levelsense)
print(*sys.modules, file=sys.stderr)
"""


def test_the_commands_are_those_of_the_declarations():
    declared = [signature_of(tool) for tool in TOOLS.values()]
    assert read_signatures() == declared, "run python -m levelsense.tools.reference"


def test_no_help_waits_for_a_large_library():
    done = subprocess.run([sys.executable, "-c", EVERY_HELP], capture_output=True, check=True)
    assert b"--look-at" in done.stdout
    assert set(done.stderr.decode().split()).isdisjoint({"numpy", "mcp", "openai", "PIL", "httpx"})
