"""A scripted agent program. It starts the server that its config names, and speaks MCP to it."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

manner, config, *rest = sys.argv[1:]
if manner == "unplugged":
    sys.exit("Please log in first")
prompt = sys.stdin.buffer.read().decode()
if manner == "spy":
    record, prompt = Path(rest[0]), rest[1]
elif manner == "json":
    prompt = Path(rest[0]).read_text("utf-8")
(spec,) = json.loads(Path(config).read_text("utf-8"))["mcpServers"].values()
pipe = subprocess.PIPE
server = subprocess.Popen([spec["command"], *spec["args"]], stdin=pipe, stdout=pipe)


def send(**message):
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    server.stdin.flush()
    return json.loads(server.stdout.readline())["result"] if "id" in message else None


def call(name, /, **arguments):
    result = send(id=2, method="tools/call", params={"name": name, "arguments": arguments})
    return result["content"][0]["text"]


hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
send(id=0, method="initialize", params={**hello, "clientInfo": {"name": "t", "version": "1"}})
send(method="notifications/initialized")
tools = [each["name"] for each in send(id=1, method="tools/list")["tools"]]
if manner == "offline":
    sys.exit("API error")
what = re.search(r"How many (\w+)s", prompt)[1]
if "find_actors" in tools:
    found = json.loads(call("find_actors", name=what))["actors"]
    count = len([call("get_actor_bounds", actor=each) for each in found])
else:
    count = len(set(re.findall(rf"(?i){what}_\d", call("find", what=what))))

if manner == "crashing":
    sys.exit("Segmentation fault")
if manner == "slow":
    sleep = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
    child = subprocess.Popen(sleep, start_new_session=True)
    Path(rest[0]).write_text(f"{os.getpid()} {server.pid} {child.pid}")
    time.sleep(60)
if manner == "spy":
    files = {each.name: each.read_text("utf-8") for each in Path().iterdir()}
    seen = {"prompt": prompt, "files": files, "folder": str(Path.cwd()), "pwd": os.environ["PWD"]}
    record.write_text(json.dumps(seen))
said = f"I counted.\n\x1b[1mANSWER: {count}\x1b[0m"
if manner == "json":
    usage = {"input_tokens": 7, "cache_read_input_tokens": 100, "output_tokens": 5}
    said = json.dumps({"result": f"ANSWER: {count}", "usage": usage})
print(said)
