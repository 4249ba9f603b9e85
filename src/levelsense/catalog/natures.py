"""What an asset's name says of how it may be placed: a rock sinks, and a cloud floats."""

import re
from enum import Enum, IntEnum
from functools import cache

import numpy as np

from levelsense.arrays import Array
from levelsense.catalog.heads import heads_of
from levelsense.catalog.reading import Reader
from levelsense.catalog.words import words_of
from levelsense.scene.columns import Asset


class Nature(IntEnum):
    UNKNOWN = 0
    PROP = 1
    STRUCTURE = 2  # built to overlap, stretch and turn
    FITTING = 3  # let into something else
    ROCK = 4
    PLANT = 5
    TREE = 6
    FIGURE = 7
    AIRBORNE = 8


class Trait(Enum):
    """Kinds of which more is known than their nature."""

    LOOSE = "crate chest barrel pallet chair stool sofa car truck van bus cart"  # never mounted
    STANDS = f"{LOOSE} seat table bed wardrobe dresser box suitcase dumpster coffin anvil tractor"
    UPRIGHT = "pillar wall stairs building"  # built, with its foot at about the ground
    HOUSE = "house hut barn stable shed mill warehouse factory shop inn church temple skyscraper"
    PLACE = "building tent (setting)"  # what lies within it is indoors
    CARRIED = "weapon shield tool instrument staff oar"  # put down, not planted like a post
    VAPOUR = "cloud smoke fog glow particle fx vfx"


KNOWN = "(thing)"
# Kinds of the lexicon, or plain words. The first line that fits decides.
_NATURES = {
    Nature.AIRBORNE: "cloud sun moon star planet sky bird insect bat fish ghost drone aircraft "
    "spaceship balloon smoke flame fog hologram satellite orb powerup decal text particle fx vfx "
    "water asteroid glow pickup",
    Nature.TREE: "tree",
    Nature.PLANT: "plant mushroom stump log stick root leaf branch coral cobweb",
    Nature.ROCK: "rock cliff mountain hill mound cave stalactite stalagmite icicle rubble crystal "
    "ore trash terrain island (substance)",
    Nature.FIGURE: "character creature",
    Nature.FITTING: "(part) drawer door window gate hatch shutter grate pipe tube duct vent cable "
    "rope chain socket switch sink basin tap spotlight rug mat curtain cushion pillow blanket "
    "mattress tablecloth spike",
    Nature.STRUCTURE: "wall floor ceiling roof ground foundation tile panel platform balcony porch "
    "terrace deck dome awning battlement stairs ladder ramp slope doorway entrance arch pillar "
    "post beam plank scaffold truss barrier railing rail bridge pier tunnel walkway path sidewalk "
    "curb railway road building ruin chimney fireplace counter (setting)",
}


def kinds_of(assets: list[Asset]) -> list[frozenset[str]]:
    """All that each asset is a kind of; only its own words, where the lexicon has none of them."""
    forms = [re.sub(r"\d+", "", "" if each.is_nameless else each.name) for each in assets]
    reader = Reader({word for form in set(forms) for word in words_of(form)})

    @cache
    def kinds(form: str) -> frozenset[str]:
        heads = [term.kind for term in heads_of(reader.terms(words_of(form))) if term.kind]
        if not heads:
            return frozenset(words_of(form))
        return frozenset({KNOWN, *(kind.name for kind in heads[0].wider)})

    return list(map(kinds, forms))


def natures_of(assets: list[Asset]) -> Array:
    natures = np.array(list(map(_nature, kinds_of(assets))), np.uint8)
    is_foliage = np.array([each.kind == "Foliage" for each in assets], bool)
    return np.where(is_foliage & (natures == Nature.UNKNOWN), np.uint8(Nature.PLANT), natures)


def have_trait(kinds: list[frozenset[str]], trait: Trait) -> Array:
    names = trait.value.split()
    return np.array([not each.isdisjoint(names) for each in kinds], bool)


@cache
def _nature(kinds: frozenset[str]) -> Nature:
    fitting = (nature for nature, names in _NATURES.items() if not kinds.isdisjoint(names.split()))
    return next(fitting, Nature.PROP if KNOWN in kinds else Nature.UNKNOWN)
