"""A small editor in Unreal's frame: centimetres, left-handed. Run as a program, it never rests."""

import copy
import sys
import threading
import time
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from itertools import count, product
from pathlib import Path

from levelsense.editors.shared import files
from levelsense.editors.shared.adapter import NEXT_FRAME, Adapter, RefusedError
from levelsense.editors.shared.records import About, Item, Node, Target, Terrain, View, matrix
from levelsense.editors.shared.server import Server
from levelsense.editors.shared.store import png

# Wound as Unreal winds them: (b - a) × (c - a) points inward.
FACES = [0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4]
FACES += [2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5]


def box_mesh(store, size=(100, 100, 100)):
    """It stands on its origin."""
    x, y, z = size
    corners = product((-x / 2, x / 2), (-y / 2, y / 2), (0, z))
    return store.mesh([each for corner in corners for each in corner], FACES)


def at(x=0.0, y=0.0, z=0.0):
    return matrix((x, y, z), (0, 0, 0, 1), (1, 1, 1))


def ripple(x):
    """Bumps of 1 m every 4 m, which samples 8 m apart all miss."""
    return 100.0 * (x % 400 == 200)


@dataclass
class Actor:
    transform: tuple = field(default_factory=at)
    size: tuple = (100, 100, 100)
    copies: list | None = None
    is_land: bool = False
    is_fine: bool = False
    fields: dict = field(default_factory=dict)


class Toy(Adapter):
    def __init__(self, actors):
        self.ticking = threading.RLock()
        self.actors, self.map, self.reason, self.unloaded = actors, "Harbour", "", []
        self.view, self.selected, self.markers = View((0, 0, 200), (1, 0, 0)), [], []
        self.exported, self.undo_steps = [], []

    def __setattr__(self, name, value):
        """An editor changes map or mode on the thread that ticks, so never within a tick."""
        with self.ticking if name in ("map", "reason") else nullcontext():
            super().__setattr__(name, value)

    def about(self):
        return About(self.map, "Unreal", 0.01, id=self.map, left_handed=True, literal=True)

    def keys(self):
        return list(self.actors)

    def fingerprint(self, key):
        return repr(self.actors[key]) if key in self.actors else None

    def export(self, key, store):
        yield
        actor = self.actors[key]
        self.exported.append(key)
        node = Node(f"id:{key}", key, actor.transform, **actor.fields)
        if actor.is_land:
            xs = range(0, 3201, 200 if actor.is_fine else 800)
            grid = store.grid(len(xs), len(xs), [ripple(x) for _ in xs for x in xs])
            node.terrain = Terrain(grid, (3200, 3200), coarse=not actor.is_fine)
        elif actor.size:
            node.mesh = box_mesh(store, actor.size)
        if actor.copies is not None:
            node.copies = store.copies([value for each in actor.copies for value in each])
        return Item([node])

    def unknown(self):
        return self.unloaded

    def busy(self):
        return self.reason

    def refine(self, box):
        for actor in self.actors.values():
            x, y = actor.transform[3], actor.transform[7]
            if x < box[1][0] and box[0][0] < x + 3200 and y < box[1][1] and box[0][1] < y + 3200:
                actor.is_fine = actor.is_land

    def camera(self):
        return self.view

    def set_camera(self, view):
        self.view = replace(view, fov=view.fov or self.view.fov, size=self.view.size)

    def capture(self, view, path):
        yield NEXT_FRAME
        self.captured = view
        path.write_bytes(png(*view.size, bytes([10, 200, 30, 0]) * view.size[0] * view.size[1]))

    def draw(self, markers, seconds):
        self.markers = markers

    def selection(self):
        return self.selected

    def select(self, targets):
        self.selected = targets

    @contextmanager
    def transaction(self, label):
        self.undo_steps.append(copy.deepcopy(self.actors))
        yield

    def _actor(self, target):
        if target.id[3:] not in self.actors:
            raise RefusedError(f"{target.id} is gone")
        return self.actors[target.id[3:]]

    def transform(self, target):
        actor = self._actor(target)
        return actor.transform if target.copy is None else actor.copies[target.copy]

    def set_transform(self, target, transform):
        if "Locked" in target.id:
            raise RefusedError("it is locked")
        if target.copy is None:
            self._actor(target).transform = transform
        else:
            self._actor(target).copies[target.copy] = transform

    def duplicate(self, target):
        actor = self._actor(target)
        if target.copy is not None:
            actor.copies.append(actor.copies[target.copy])
            return Target(target.id, len(actor.copies) - 1)
        self.actors[target.id[3:] + "2"] = copy.deepcopy(actor)
        return Target(target.id + "2")

    def delete(self, target):
        if target.copy is None:
            del self.actors[target.id[3:]]
        else:
            del self._actor(target).copies[target.copy]

    def restore(self, targets):
        self.actors = self.undo_steps.pop()


def harbour():
    return Toy(
        {
            "Floor": Actor(at(0, 0, -100), (4000, 4000, 100)),
            "Crate": Actor(at(300, 400, 0), fields={"folder": "Docks/Cargo", "tags": ("loot",)}),
            "Mast": Actor(at(-500, -200, 0), (40, 40, 900)),
            "Pine": Actor(size=(80, 80, 600), copies=[at(x, 1500) for x in (-600, 0, 600)]),
        }
    )


def project_in(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "Game.uproject").write_text("{}")
    return folder


class Running:
    """Ticks on a thread, except while `frozen` is held."""

    def __init__(self, toy, *folders):
        self.server, self.frozen = Server(toy, *folders), toy.ticking
        self._stop = threading.Event()
        self.server.tick()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self):
        while not self._stop.wait(0.002):
            with self.frozen:
                self.server.tick()

    def close(self):
        self._stop.set()
        self._thread.join()
        self.server.close()


class Restless(Toy):
    """All its crates change to one new height at each scan, so a mixed state would show."""

    heights = count(100 + time.time_ns() % 97 / 100)

    def keys(self):
        size = (100, 100, next(self.heights))
        self.actors = {f"Crate{n}": Actor(at(200 * n), size) for n in range(200)}
        return super().keys()


if __name__ == "__main__":
    from levelsense.editors.shared import server

    server._SAVE = server._BEAT = 0  # so that it is nearly always writing something
    restless = Server(Restless({}), Path(sys.argv[1]) / files.UNREAL_FOLDER)
    while True:
        restless.tick()
