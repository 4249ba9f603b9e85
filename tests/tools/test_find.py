import numpy as np
import pytest

from tests.levels import Builder, said

NAMES = [
    "SM_WoodenCrate_01",
    "SM_WoodenCrate_02",
    "crate.016",
    "Cart",
    "Carpet",
    "Bookshelves",
    "WatchTower",
    "Stone_Wall",
    "Wall_Torches",
    "石灯籠",
    "Cube.004",
]


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    builder = Builder(tmp_path_factory.mktemp("find") / "names.glb")
    for index, name in enumerate(NAMES):
        builder.put(name, (2 * index, 0, 0), material=builder.material("Neon_Pink"))
    return builder.open()


@pytest.mark.parametrize(
    ("what", "expected"),
    [
        ("crate", NAMES[:3]),
        ("the CRATES", NAMES[:3]),
        ("crtae", NAMES[:3]),
        ("wooden crate", NAMES[:2]),
        ("Crate.016", ["crate.016"]),
        ("bookshelf", ["Bookshelves"]),
        ("watchtower", ["WatchTower"]),
        ("tower", ["WatchTower"]),
        ("torch", ["Wall_Torches"]),
        ("wall stone", ["Stone_Wall"]),
        ("car*", ["Cart", "Carpet"]),
        ("石灯籠", ["石灯籠"]),
        ("灯籠", ["石灯籠"]),
    ],
)
def test_words_find_the_names_that_hold_them(level, what, expected):
    answer = level.find(what)
    assert [each["name"] for each in answer.matches] == expected
    assert answer.total == said(answer, "count")["matches"][0].value == len(expected)


def test_none_comes_with_what_was_searched_and_what_is_merely_similar(level):
    answer = level.find("car")
    assert (answer.total, answer.matches) == (0, [])
    assert answer.similar == {"Cart": 1, "Carpet": 1}
    assert answer.searched.items() >= {"objects": 11, "assets": 10, "nameless": 1}.items()
    assert "among 11 objects" in said(answer, "none")["matches"][0]
    assert level.find("krate").similar.keys() >= {"SM_WoodenCrate", "crate"}
    assert level.find("neon").materials["handles"] == ["Neon_Pink"]


def test_a_limit_shortens_the_list_and_not_the_count(level):
    answer = level.find("crate", limit=1)
    assert (answer.total, len(answer.matches), len(said(answer, "located_at"))) == (3, 1, 1)


@pytest.mark.parametrize("seed", range(3))
def test_counts_by_region_are_exact_and_json_pages_hold_each_match_once(builder, seed):
    random = np.random.default_rng(seed)
    places = random.uniform(-100, 100, (6000, 3)).astype(np.float32)
    builder.scatter("Rock", builder.cuboid(), places)
    level = builder.open()
    low, high = random.integers(-90, -40, 2), random.integers(40, 90, 2)
    region = f"{low[0]}..{high[0]},{low[1]}..{high[1]}"
    expected = np.count_nonzero(((places[:, :2] >= low) & (places[:, :2] <= high)).all(axis=1))

    first = level.find("rock", region=region)

    assert (first.total, first.elsewhere) == (expected, 6000 - expected)
    pages = [
        level.find("rock", region=region, page=page + 1).matches for page in range(first.pages)
    ]
    assert len(pages[0]) == 1000
    assert len({each["handle"] for page in pages for each in page}) == expected


def test_each_match_says_how_it_matched(builder):
    names = ["Stairs_Stone", "Steps", "Treppe", "Stiars", "Stairs_Railing", "Ladder", "oakstairs"]
    for index, name in enumerate(names):
        builder.put(name, (2 * index, 0, 0))
    answer = builder.open().find("stairs")
    assert {each["name"]: each["matched"] for each in answer.matches} == {
        "Stairs_Stone": "name",
        "Steps": "synonym",
        "Treppe": "translation",
        "Stiars": "typo",
        "oakstairs": "compound",
    }
    assert answer.similar == {"Ladder": 1}
    assert "matches matched (by=synonym, objects=1) [Steps]." in answer.text
    assert sum(way["count"] for way in answer.matched) == answer.total == 5
    assert answer.namesakes == {"Stairs_Railing": 1}


def test_a_kind_counts_its_sorts_and_a_sort_only_offers_its_kind(builder):
    for index, name in enumerate(["Tree", "Pine_Tall", "Tree_Birch"]):
        builder.put(name, (2 * index, 0, 0))
    level = builder.open()
    assert level.find("trees").total == 3
    assert (level.find("pine").total, level.find("pine").similar) == (1, {"Tree": 1})
