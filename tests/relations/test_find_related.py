import numpy as np
import pytest

from levelsense import ArgumentError, gsdl
from levelsense.facts import related
from levelsense.spatial.relations import hits
from tests.levels import Builder, said
from tests.relations.rooms import furnished


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    return furnished(Builder(tmp_path_factory.mktemp("hall") / "hall.glb")).open()


def found(answer):
    assert gsdl.parse(answer.text)
    return [each["name"] for each in answer.matches]


@pytest.mark.parametrize(
    ("phrase", "names"),
    [
        ("chest beside a staircase", "Chest_Beside"),
        ("Which chest is next to some stairs?", "Chest_Beside"),
        ("cups on the table", "Cup_1 Cup_2"),
        ("what is on Tray", "Cup_2"),
        ("cup on Floor", "Cup_3"),
        ("cups not on the table", "Cup_3"),
        ("chest not beside the stairs", "Chest_Behind Chest_Far Chest_Upstairs"),
        ("barrels more than 2.1 m from Pillar_B", "Barrel_2"),
        ("barrel outside 5..8,-5..0", "Barrel_1"),
        ("torch on a wall", "Torch"),
        ("cup under the table", "Cup_3"),
        ("the table holding a cup", "Table"),
        ("bin with a bottle in it", "Bin"),
        ("anything inside the bin", "Bottle"),
        ("lamp above a table", "Lamp"),
        ("lamp hanging from Floor_Upper", "Lamp"),
        ("barrel between Pillar_A and Pillar_B", "Barrel_1"),
        ("barrel between the two pillars", "Barrel_1"),
        ("the closest barrel to Bin", "Barrel_2"),
        ("chest farthest from the stairs", "Chest_Far"),
        ("barrel north of Barrel_1", "Barrel_2"),
        ("chest north-west of the stairs", "Chest_Beside Chest_Far"),
        ("barrels within 2.1 m of Pillar_B", "Barrel_1"),
        ("chair facing the table", "Chair_1"),
        ("chest against a wall", "Chest_Behind"),
        ("chest visible from 5,1,1", "Chest_Behind"),
        ("cup on the tray on the table", "Cup_2"),
        ("barrel inside 5..8,-5..0", "Barrel_2"),
    ],
)
def test_a_phrase_finds_what_was_built(hall, phrase, names):
    answer = hall.find(phrase)
    assert (sorted(found(answer)), answer.total) == (names.split(), len(names.split()))


def test_near_misses_are_told_with_their_cause(hall):
    answer = hall.find("chest", relation="beside", anchor="stairs")
    assert answer.matches[0]["distance"] == pytest.approx(0.3, abs=1e-3)
    rejected = {each["name"]: each["blocked_by"] for each in answer.rejected}
    assert rejected == {"Chest_Behind": "Wall", "Chest_Upstairs": "Floor_Upper"}


def test_none_comes_with_the_closest(hall):
    answer = hall.find("barrel on the table")
    assert (answer.total, answer.rejected[0]["name"]) == (0, "Barrel_2")
    assert said(answer, "none")


def test_a_region_narrows_the_things_and_not_the_anchor(hall):
    assert found(hall.find("cup on the table", region="-5.9..-5,-6..-4")) == ["Cup_2"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"what": "chest", "relation": "besid", "anchor": "Table"}, "did you mean beside"),
        ({"what": "chest", "relation": "beside", "anchor": "Tabl_"}, "Table"),
        ({"what": "chest", "relation": "beside"}, "needs an anchor"),
        ({"what": "chest behind the wall"}, "no relation 'behind'"),
        ({"what": "chest", "relation": "not closest", "anchor": "Table"}, "cannot take 'not'"),
        ({"what": "cups and chests near the table"}, "one kind at a time: 'cups', 'chests'"),
        ({"what": "cup on 1,2,3"}, "needs an object"),
        ({"what": "cup between chests"}, "stands for 4"),
    ],
)
def test_what_cannot_be_measured_is_refused(hall, arguments, advice):
    with pytest.raises(ArgumentError, match=advice):
        hall.find(**arguments)


def test_a_name_with_a_relation_in_it_is_a_name(builder):
    builder.put("Sign on post")
    builder.put("Wall_North", (5, 0, 0))
    level = builder.open()
    assert found(level.find("sign on post")) == ["Sign on post"]
    assert found(level.find("north wall")) == ["Wall_North"]


def test_verdicts_do_not_depend_on_the_unit(builder):
    level = furnished(builder, scale=100).open()
    assert level.status().unit_doubt
    assert found(level.find("chest beside the stairs")) == ["Chest_Beside"]


@pytest.fixture(scope="module")
def strewn(tmp_path_factory):
    """Unturned cubes, whose distances follow from their centres."""
    random, builder = np.random.default_rng(0), Builder(tmp_path_factory.mktemp("s") / "s.glb")
    crates, posts = (np.float32(random.uniform(0, (600, 600, 3), (n, 3))) for n in (9000, 60))
    builder.scatter("Crates", builder.cuboid(name="Crate"), crates)
    builder.scatter("Posts", builder.cuboid(name="Post"), posts)
    gaps = np.linalg.norm(np.maximum(np.abs(crates[:, None] - posts) - 1, 0), axis=2).min(axis=1)
    return builder.open(), np.sort(gaps)


def test_counts_and_ranks_among_thousands_are_exact(strewn):
    level, gaps = strewn

    def distances(**arguments):
        return [
            each["distance"] for each in level.find("crate", anchor="post", **arguments).matches
        ]

    np.testing.assert_allclose(distances(relation="near", within=7), gaps[gaps <= 7], atol=1e-4)
    np.testing.assert_allclose(distances(relation="closest", limit=40), gaps[:40], atol=1e-4)
    np.testing.assert_allclose(distances(relation="farthest", limit=3), gaps[:-4:-1], atol=1e-4)


def test_a_search_that_runs_out_of_time_says_so(strewn, monkeypatch):
    monkeypatch.setattr(hits, "SECONDS", -1)
    answer = strewn[0].find("crate", relation="near", anchor="post", within=900, limit=1)
    assert 0 < answer.total < 9000
    assert answer.unmeasured
    assert "time ran out" in answer.text


def test_the_farthest_in_reach_tells_of_those_left_out(strewn, monkeypatch):
    monkeypatch.setattr(hits, "SECONDS", -1)
    assert strewn[0].find("crate", relation="farthest", anchor="post", within=900).unmeasured


def test_a_search_cut_short_is_no_anchor(strewn, monkeypatch):
    monkeypatch.setattr(hits, "SECONDS", -1)
    with pytest.raises(ArgumentError, match="time ran out"):
        strewn[0].find("post", relation="near", anchor="crate within 900 m of post")


@pytest.mark.parametrize(
    ("what", "arguments", "names"),
    [
        ("nearest barrel", {"relation": "closest", "anchor": "Bin"}, "Barrel_2"),
        ("closest barrel", {"anchor": "Bin"}, "Barrel_2"),
        ("2 closest barrels to Bin", {}, "Barrel_2 Barrel_1"),
        ("barrel", {"relation": "within", "anchor": "Bin", "within": 10}, "Barrel_2"),
        ("barrel", {"relation": "farthest", "anchor": "Bin", "within": 10}, "Barrel_2"),
        ("barrel south of Bin within 10 m", {}, "Barrel_2"),
        ("what is the tray on", {}, "Table"),
        ("how many barrels are there", {}, "Barrel_1 Barrel_2"),
    ],
)
def test_words_and_arguments_are_read_together(hall, what, arguments, names):
    assert sorted(found(hall.find(what, **arguments))) == sorted(names.split())


@pytest.mark.parametrize("what", ["floating chests", "sunken barrels near Bin", "misplaced things"])
def test_a_fault_is_sent_to_audit(hall, what):
    with pytest.raises(ArgumentError, match="audit"):
        hall.find(what)


def test_a_later_page_is_not_searched_again(strewn, monkeypatch):
    first = strewn[0].find("crate near post", within=7)
    monkeypatch.setattr(related, "try_phrase", None)
    assert strewn[0].find("crate near post", within=7, page=2).total == first.total
