"""Levels that are each hard in another way. `python -m benchmarks.worlds FOLDER` writes them."""

from collections.abc import Callable
from pathlib import Path

import click

from benchmarks import exports
from benchmarks.bench import DUNGEON
from benchmarks.landscape import Landscape
from benchmarks.tower import tower
from levelsense.demo import shapes
from levelsense.demo.glb import GlbWriter

# In the corpus: each level's file, and its unit where the file's own is wrong.
CORPUS = {
    "dungeon": (DUNGEON, 0.01),
    "apartment": ("levels/usd_unreal_apartment/apartmentICRA.usda", None),
    "kitchen": ("levels/usd_dlr_kitchen/dlr_kitchen/dlr_kitchen.usda", None),
    "flat": ("levels/dream_apartment/dream-apartment.glb", None),
    "folio": ("levels/folio_areas/areas-compressed.glb", None),
    "tokyo": ("levels/littlest_tokyo/LittlestTokyo-transformed.glb", 0.03),
    "mountain": ("levels/lowpoly_terrain/terrain.glb", 10),
    "old-town": ("levels/old_town/old_town.glb", None),
    "pandora": ("levels/pandora_obj/pandora.obj", 0.05),
    "proto": ("levels/proto_level/proto-level.glb", None),
    "truck-town": ("levels/truck_town/town_model.gltf", None),
    "camp": ("levels/webxr_camp/camp.gltf", None),
    "cave": ("levels/webxr_cave/cave.gltf", None),
}
INSTANCED = {"10k": 10**4, "100k": 10**5, "1M": 10**6, "10M": 10**7}


def _landscape(count: int, variants: int = 3, instanced: bool = True) -> Callable:
    return lambda path, seed: exports.write_glb(
        Landscape(count, seed, variants), path, instanced=instanced
    )


def _scan(path: Path, seed: int) -> None:
    """Ground and houses as one mesh of five million triangles, with loose barrels on it."""
    landscape, writer = Landscape(10_000, seed), GlbWriter()
    parts = [landscape.ground(1580)]
    for name, part, positions, yaws, scales in landscape.scatters:
        if name.startswith("Barrel"):
            writer.scatter(name, writer.mesh(name, [part]), positions, yaws, scales)
        elif name.startswith("House"):
            parts += [shapes.moved(part, *pose) for pose in zip(positions, yaws, strict=True)]
    writer.node("Terrain", writer.mesh("Terrain", [shapes.joined(parts)]))
    path.write_bytes(writer.to_bytes())


WORLDS: dict[str, Callable[[Path, int], object]] = {
    **{name: _landscape(count) for name, count in INSTANCED.items()},
    "100k-nodes": _landscape(100_000, instanced=False),
    "5M-triangles": _scan,
    "2k-meshes": _landscape(10_000, variants=400, instanced=False),
    "interior": lambda path, seed: path.write_bytes(tower(seed)),
}


def written(name: str, folder: Path, seed: int) -> Path:
    path = folder / f"{name}.glb"
    if not path.exists():
        WORLDS[name](path, seed)
    return path


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice([*WORLDS]))
@click.option("--seed", type=click.IntRange(0), default=0)
def main(folder: Path, names: tuple[str, ...], seed: int) -> None:
    """Write the worlds that are named, or all but the largest."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in names or [each for each in WORLDS if each != "10M"]:
        click.echo(written(name, folder, seed))


if __name__ == "__main__":
    main()
