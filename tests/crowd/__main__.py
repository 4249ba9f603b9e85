"""`python -m tests.crowd`: many clients on real servers, while their level keeps changing."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import click
import psutil
from mcp import Client, StdioServerParameters

from tests.crowd.crowd import Crowd, over_http
from tests.crowd.versions import export

_SAMPLES = 10
_COLUMNS = "calls", "versions", "RSS MiB", "threads", "files", "cache KiB", "pictures KiB", "CPU s"
_SLACK = {"RSS MiB": 30, "threads": 24, "files": 24, "cache KiB": 500}  # for each server


@click.command()
@click.option("--calls", default=10_000)
@click.option("--clients", default=8)
@click.option("--between", default=100, help="Answers between one export and the next.")
@click.option("--format", "suffix", type=click.Choice(["gltf", "glb"]), default="gltf")
@click.option("--stdio", is_flag=True, help="A server for each client, on one cache and store.")
@click.option("--seed", default=0)
def main(calls, clients, between, suffix, stdio, seed):
    with tempfile.TemporaryDirectory() as name, ExitStack() as held:
        level, cache, samples = Path(name, f"level.{suffix}"), Path(name, "cache"), []
        os.environ.update(LEVELSENSE_CACHE=str(cache), LEVELSENSE_CONFIG=f"{name}/config.toml")
        os.environ.update(LEVELSENSE_TEXT_MODEL="off", LEVELSENSE_USAGE="off")
        export(level, 0)
        if stdio:
            words = ["-m", "levelsense", "mcp", str(level), "--allow-edits"]
            server = StdioServerParameters(command=sys.executable, args=words, env={**os.environ})
            connections = [Client(server) for _ in range(clients)]
        else:
            url = _serve(level, held)
            connections = [over_http(url) for _ in range(clients)]

        def watch(crowd):
            if (done := crowd.verdicts.total()) % max(calls // _SAMPLES, 1) == 0:
                row = done, crowd.begun, *_resources(cache)
                samples.append(dict(zip(_COLUMNS, row, strict=True)))
                print(*(f"{each:13,.0f}" for each in row), flush=True)

        print(*(f"{each:>13}" for each in _COLUMNS))
        started = time.monotonic()
        crowd = Crowd(level, calls, between, seed, watch).run(connections)
    # The first third loads libraries and kernels, and by the last call some servers have ended.
    warm, last, servers = samples[len(samples) // 3], samples[-2], clients if stdio else 1
    grown = [key for key, slack in _SLACK.items() if last[key] > warm[key] + slack * servers]
    print(*crowd.faults[:10], sep="\n")
    print(f"{dict(crowd.verdicts)} in {time.monotonic() - started:.0f} s;", end=" ")
    print(f"{crowd.overlapping} calls overlapped an export; grown: {', '.join(grown) or 'nothing'}")
    sys.exit(bool(crowd.faults or grown))


def _serve(level, held):
    words = [sys.executable, "-m", "levelsense", "serve", level, "--port=0", "--allow-edits"]
    server = held.enter_context(subprocess.Popen(words, stdout=subprocess.PIPE, text=True))
    held.callback(server.terminate)
    return server.stdout.readline().split()[1].partition("#")[0].rstrip("/")


def _resources(cache):
    """Of all the servers together."""
    servers = psutil.Process().children()
    return (
        sum(each.memory_info().rss for each in servers) / 2**20,
        sum(each.num_threads() for each in servers),
        sum(each.num_handles() if psutil.WINDOWS else each.num_fds() for each in servers),
        _kibibytes(cache / "levels"),
        _kibibytes(cache / "captures"),
        sum(sum(each.cpu_times()[:2]) for each in servers),
    )


def _kibibytes(folder):
    total = 0
    for each in folder.glob("*"):
        with suppress(FileNotFoundError):
            total += each.stat().st_size
    return total / 1024


if __name__ == "__main__":
    main()
