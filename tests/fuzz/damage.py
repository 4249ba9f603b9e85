"""Damages the sound levels, mostly in ways that their syntax allows."""

import copy
import json
import random
import re
import struct
import tempfile
import zipfile
from functools import cache
from io import BytesIO
from pathlib import Path

from pxr import Sdf

from levelsense.editors.shared.files import DOCUMENT
from levelsense.editors.shared.store import name_of
from tests.fuzz import seeds

WHOLE = [-1, 0, 1, 2, 3, 4, 5, 16, 255, 5121, 5123, 5125, 5126, 10**6, 2**31 - 1, 2**32, 2**63]
REAL = [0.0, -1.0, 1e-45, 1e-20, 1e-7, 1e3, 1e5, 1e7, -1e9, 9e11, 1e19, 3e38, -1e39, 1e308]
NOT_FINITE = ["nan", "inf", "-inf"]
OTHER = [None, True, "", "a\nb\0", "VEC4", "SCALAR", "../x", "\ud800", "é" * 999, [], {}, [[]]]
MEASURES = {
    "translation",
    "scale",
    "matrix",
    "size",
    "emissiveFactor",
    "transform",
    "color",
    "box",
    "forward",
}
NUMBER = re.compile(rb"(?<![\w.])-?\d+(?:\.\d+)?")
USD_WORDS = [
    re.compile(rb"(?<=def )\w+"),
    re.compile(rb"<[^>]*>"),
    re.compile(rb"@[^@]*@"),
    re.compile(rb'"[^"\n]*"'),
    re.compile(rb"(?m)^ *(?:uniform |custom )?[\w\[\]]+ (?=[\w:]+ =)"),
    re.compile(rb"(?<= )[\w:]+(?= =)"),
]
USD_VALUES = [b'string %s = "a"', b"float[] %s = [1, 2]", b"int %s = 3", b"double2 %s = (1, 2)"]
USD_VALUES += [b"float3[] %s = []", b'token[] %s = ["a"]', b"asset %s = @a@", b"rel %s = </Sign>"]
USD_ATTRIBUTE = re.compile(rb"(?m)^ *(?:uniform |custom )?[\w\[\]]+ ([\w:]+) = .*[^{}\n]$")
OBJ_WORDS = [re.compile(rb"(?m)^\w+"), re.compile(rb"\S+")]


def places(value):
    """Each container in some JSON, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def damage_json(chooser, document):
    holder, key = chooser.choice(list(places(document)))
    value, kind = holder[key], chooser.random()
    if kind < 0.1:
        del holder[key]
    elif kind < 0.2:
        holder[key] = copy.deepcopy(chooser.choice(OTHER))
    elif isinstance(value, int | float):
        near = [value + 1, value - 1, value * 2, chooser.randrange(24)]
        holder[key] = chooser.choice(chooser.choice([near, WHOLE, REAL, REAL + NOT_FINITE]))
    elif isinstance(value, list) and value and kind < 0.4:
        value.append(copy.deepcopy(chooser.choice(value)))
    elif isinstance(value, list) and value and all(isinstance(e, int | float) for e in value):
        holder[key] = [chooser.choice(REAL)] * len(value)
    else:
        alike = [each[at] for each, at in places(document) if type(each[at]) is type(value)]
        holder[key] = copy.deepcopy(chooser.choice(alike))


def damage_measure(chooser, document):
    """Leaves it valid, so that the number gets as far as the questions."""
    rows = [each[key] for each, key in places(document) if key in MEASURES]
    rows = [each for each in rows if isinstance(each, list)]
    lists = [e for row in rows for e in (row if isinstance(row[0], list) else [row])]
    values, number = chooser.choice(lists), chooser.choice(REAL[:-2])
    for place in chooser.sample(range(len(values)), chooser.choice([1, 1, 2, len(values)])):
        values[place] = number


def damage_bytes(chooser, data, start=0, stop=None):
    data, stop = bytearray(data), len(data) if stop is None else stop
    number = float(chooser.choice(REAL[:-2] + NOT_FINITE))
    patch = chooser.choice(
        [
            struct.pack("<f", number),
            struct.pack("<d", number),
            struct.pack("<I", chooser.choice(WHOLE) % 2**32),
            chooser.randbytes(1),
            chooser.randbytes(1),
        ]
    )
    at = start + chooser.randrange(max((stop - start) // len(patch), 1)) * len(patch)
    data[at : at + len(patch)] = patch
    return bytes(data)


def damage_text(chooser, text, words):
    kind = chooser.random()
    if kind < 0.15:
        lines = text.split(b"\n")
        lines[chooser.randrange(len(lines))] = chooser.choice([b"", b"", chooser.choice(lines)])
        return b"\n".join(lines)
    pattern = NUMBER if kind < 0.65 else chooser.choice(words)
    if not (found := list(pattern.finditer(text))):
        return text
    numbers = [str(each).encode() for each in WHOLE + REAL + NOT_FINITE * 2]
    old = chooser.choice(found)
    if pattern is USD_ATTRIBUTE:
        new = chooser.choice(USD_VALUES) % old[1]
    else:
        new = chooser.choice(numbers if pattern is NUMBER else [each[0] for each in found])
    return text[: old.start()] + new + text[old.end() :]


def damage_gltf(chooser, times):
    file = copy.deepcopy(_gltf())
    for _ in range(times):
        if chooser.random() < 0.6:
            damage_json(chooser, file.json)
        else:
            view = chooser.choice(_gltf().json["bufferViews"])
            start = view["byteOffset"]
            file.binary = damage_bytes(chooser, file.binary, start, start + view["byteLength"])
    if chooser.random() < 0.8:
        return {"level.glb": file.glb()}
    for buffer in (
        file.json["buffers"] if file.json.get("buffers") == _gltf().json["buffers"] else ()
    ):
        buffer["uri"] = "level.bin"
    return {"level.gltf": file.text(), "level.bin": file.binary}


def stretch_gltf(chooser, times):
    file = copy.deepcopy(_gltf())
    for _ in range(2 * times):
        damage_measure(chooser, file.json)
    return {"level.glb": file.glb()}


def stretch_snapshot(chooser, times):
    document = json.loads(_snapshot()[DOCUMENT])
    for _ in range(2 * times):
        damage_measure(chooser, document)
    return _snapshot() | {DOCUMENT: json.dumps(document).encode()}


def damage_draco(chooser, times):
    file = copy.deepcopy(_gltf())
    starts = [each.start() for each in re.finditer(b"DRACO", file.binary)]
    start = chooser.choice(starts)
    for _ in range(times):
        file.binary = damage_bytes(
            chooser, file.binary, start + 5, start + chooser.choice([20, 200])
        )
    return {"level.glb": file.glb()}


def damage_obj(chooser, times):
    files = seeds.obj()
    for name in chooser.choices(["level.obj", "level.mtl"], [3, 1], k=times):
        files[name] = damage_text(chooser, files[name], OBJ_WORDS)
    return files


def damage_usda(chooser, times):
    files = seeds.usd()
    for name in chooser.choices(["level.usda", "part.usda"], [7, 1], k=times):
        files[name] = damage_text(chooser, files[name], USD_WORDS + [USD_ATTRIBUTE] * 4)
    return files


def damage_usdc(chooser, times):
    data = _crate()
    for _ in range(times):
        data = damage_bytes(chooser, data)
    return {"level.usdc": data, **dict(list(seeds.usd().items())[1:])}


def damage_usdz(chooser, times):
    with zipfile.ZipFile(packed := BytesIO(), "w") as package:
        for name, data in damage_usdc(chooser, times // 2).items():
            package.writestr(zipfile.ZipInfo(name), data)
    data = packed.getvalue()
    for _ in range(times - times // 2):
        start = chooser.choice([each.start() for each in re.finditer(b"PK", data)] or [0])
        data = damage_bytes(chooser, data, start, start + 46)
    return {"level.usdz": data}


def damage_snapshot(chooser, times):
    files = dict(_snapshot())
    for _ in range(times):
        name = chooser.choice([DOCUMENT, chooser.choice(list(files))])
        if files[name].startswith(b'{"'):
            damage_json(chooser, document := json.loads(files[name]))
            data = json.dumps(document).encode()
        else:
            data = damage_bytes(chooser, files[name])
        _replace(files, name, data)
    return files


def _replace(files, name, data):
    """A blob gets the hash of its new content, or the damage would go no further than that."""
    if name == DOCUMENT:
        files[name] = data
        return
    old, new = Path(name).name.encode(), name_of(data)
    del files[name]
    files[f"blobs/{new}"] = data
    for user in [each for each in reversed(files) if old in files[each]]:
        _replace(files, user, files[user].replace(old, new.encode()))


_gltf = cache(seeds.gltf)


@cache
def _crate():
    layer = Sdf.Layer.CreateAnonymous(".usda")
    layer.ImportFromString(seeds.usd()["level.usda"].decode())
    with tempfile.TemporaryDirectory() as folder:
        layer.Export(str(path := Path(folder, "level.usdc")))
        return path.read_bytes()


@cache
def _snapshot():
    with tempfile.TemporaryDirectory() as folder:
        return seeds.snapshot(Path(folder))


KINDS = {
    "gltf": damage_gltf,
    "gltf-measures": stretch_gltf,
    "snapshot-measures": stretch_snapshot,
    "draco": damage_draco,
    "snapshot": damage_snapshot,
    "obj": damage_obj,
    "usda": damage_usda,
    "usdc": damage_usdc,
    "usdz": damage_usdz,
}
_TURNS = [*KINDS, "gltf", "gltf", "snapshot", "usda"]


def sound(kind):
    return KINDS[kind](random.Random(0), 0)


def case(seed, number, kinds=()):
    """The kind of a case, and its files, of which the first is the level."""
    chooser, turns = random.Random(f"{seed}:{number}"), kinds or _TURNS
    kind = turns[number % len(turns)]
    files = KINDS[kind](chooser, chooser.choice([1, 1, 2, 3, 5]))
    if chooser.random() < 0.06:
        name = chooser.choice(list(files))
        cut = files[name][: chooser.randrange(len(files[name]) + 1)]
        files[name] = chooser.choice([cut, damage_bytes(chooser, files[name])])
    return kind, files
