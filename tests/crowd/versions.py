"""The versions of one level, and the ways in which exporters write them.

All versions lay their bytes out alike, so any mixture of two is a valid file. Where things stand
is in the JSON, and how large they are is in the buffer.
"""

import json
import time

from levelsense.formats.gltf.container import split
from tests.levels import Builder

CYCLE = 40  # versions, after which the numbers repeat
WAYS = "atomically", "in place", "over the old bytes", "buffer last"
_PIECES, _PAUSE = 6, 0.02


def version(number):
    """As a GLB."""
    k, level = number % CYCLE, Builder(None)
    level.put("Ground", (30, 0, -1), (100, 60, 1))
    level.put("Well", size=(2, 2, 1))
    level.put("Tower", (20 + k, 0, 0), (2, 2, 10 + k))
    level.put("Barrel", (0, -10, 1 + k / 10), (1, 1, 1))
    crate = level.cuboid((0.8, 0.8, 0.8), "Crate")
    for index in range(3 + k):
        level.node(f"Crate_{index}", crate, at=(1.5 * index, 15, 0))
    for index, (x, y) in enumerate([(-1.75, -2), (1.75, -2), (0, 2)]):
        level.put(f"Wall_{index}", (x - 10, y, 0), (2.5 if x else 6, 0.2, 3))
    for index, x in enumerate([-13, -7], 3):
        level.put(f"Wall_{index}", (x, 0, 0), (0.2, 4, 3))
    level.put("Roof", (-10, 0, 3), (6.2, 4.2, 0.2))
    return level.to_bytes()


def export(path, number, way="atomically"):
    files = _files(path, version(number))
    for file, data in reversed(files) if way == "buffer last" else files:
        if way == "atomically":
            (partial := file.with_suffix(".tmp")).write_bytes(data)
            partial.replace(file)
        else:
            _dribble(file, data, "r+b" if way == "over the old bytes" else "wb")
        time.sleep(_PAUSE * 3 * (len(files) - 1))


def _files(path, data):
    if path.suffix == ".glb":
        return [(path, data)]
    text, binary = split(data)
    document, buffer = json.loads(text), path.with_suffix(".bin")
    document["buffers"][0]["uri"] = buffer.name
    return [(buffer, bytes(binary)), (path, json.dumps(document).encode())]


def _dribble(path, data, mode):
    step = len(data) // _PIECES + 1
    with path.open(mode, buffering=0) as file:
        for start in range(0, len(data), step):
            time.sleep(_PAUSE)
            file.write(data[start : start + step])
        file.truncate()
