import json
import shutil
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner
from PIL import Image

import levelsense
from levelsense.atlas import build, stored, workers
from levelsense.atlas.shelf import shelf_of
from levelsense.cli.commands import levelsense as commands
from levelsense.errors import ArgumentError, LevelsenseError
from tests.atlas.standins import built, hamlet
from tests.levels import Builder


def outposts(builder, well=(10, 10, 0), colour=(0.8, 0.1, 0.1)):
    """Four specks of land, far apart."""
    paint = builder.material("Paint", colour)
    for number, name in enumerate(["Barrel", "Crate", "Cart", "Tent"]):
        builder.put(f"Ground.{number:03}", (10 + 32 * number, 10, -1), (6, 6, 1))
        builder.put(name, (12 + 32 * number, 12, 0), material=None if number else paint)
    if well:
        builder.put("Well", well)
    return builder


def contents(level):
    shelf = shelf_of(level.mirror.revision())
    return [shelf.tile(name).shots for name in shelf.index().tiles]


def twin(level, folder):
    folder.mkdir()
    return levelsense.open(shutil.copy(level.mirror.revision().path, folder))


def test_the_share_seen_leaves_out_what_is_walled_in(builder):
    outposts(builder).put("Coin", (12, 12, 0.4), (0.1, 0.1, 0.1))
    path = builder.save()

    def run(*words):
        return CliRunner().invoke(commands, ["atlas", *words], catch_exceptions=False).stdout

    assert "no atlas yet" in run("status", str(path))
    assert "they see 9 of 10 objects (90.0%)" in run("build", str(path))
    assert json.loads(run("build", str(path), "--json"))["rendered"] == 0
    assert "viewpoint_0 camera" in run("show", str(path), "0")
    assert [each.name for each in path.parent.iterdir()] == [path.name]


def test_after_an_edit_a_search_says_so_and_a_build_redoes_only_what_changed(builder, tmp_path):
    first = built(level := outposts(builder).open())
    assert level.search_atlas("well")["results"][0]["target"] == "Well"
    outposts(Builder(builder.path), well=None).save()
    stale = level.search_atlas("well")
    assert (stale["is_out_of_date"], stale["results"], stale["changed"]) == (True, [], ["well"])
    assert "has changed since" in level.search_atlas("tent").text
    assert 0 < built(level).rendered < first.rendered / 2
    assert not level.search_atlas("tent")["is_out_of_date"]
    built(fresh := twin(level, tmp_path / "fresh"))

    def views(level):
        return [(s.pose, s.table, s.labels) for shots in contents(level) for s in shots]

    assert views(level) == views(fresh)


def test_a_new_colour_is_an_edit_and_saving_again_is_none(builder):
    built(level := outposts(builder).open())
    outposts(Builder(builder.path)).save()
    assert not stored.status_of(level.mirror.revision()).is_out_of_date
    outposts(Builder(builder.path), colour=(0.05, 0.05, 0.9)).save()
    assert stored.status_of(level.mirror.revision()).is_out_of_date


def test_a_build_goes_on_from_where_it_stopped_and_mends_a_damaged_tile(builder, monkeypatch):
    level, make = outposts(builder).open(), workers.make_tile

    def failing(level, job, *more):
        if job.name == "2_0":
            raise MemoryError
        return make(level, job, *more)

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(workers, "make_tile", failing)
        built(level)
    assert stored.status_of(level.mirror.revision()).unindexed_tiles == 2
    assert built(level).rendered == sum(map(len, contents(level)[2:]))
    whole = contents(level)
    shelf_of(level.mirror.revision()).files("tile1_0")[0].write_bytes(b"torn")
    assert built(level).rendered == len(whole[1])
    assert contents(level) == whole


def test_captions_are_searched_and_asked_for_once(builder, vision):
    builder.put("Ground", (4, 4, -1), (4, 4, 1))
    builder.put("Object_1", (4, 4, 0))
    vision.script = lambda call: (
        "A lonely shrine." if len(vision.asked) < 4 else call.send(400, b"")
    )
    level = builder.open()
    stopped = built(level)
    assert (stopped.atlas.captions, "captions stopped" in stopped.remarks[-1]) == (3, True)
    answer = level.search_atlas("a lonely temple or shrine")
    assert answer["enrichment"] == ["model_labelled"]
    assert "shrine (caption)" in answer["results"][0]["text"]


def test_a_search_by_picture_names_the_missing_extra(builder, tmp_path, monkeypatch):
    monkeypatch.delenv("LEVELSENSE_IMAGE_MODEL")
    monkeypatch.setitem(sys.modules, "safetensors", None)
    Image.new("RGB", (64, 64)).save(path := tmp_path / "shot.png")
    with pytest.raises(ArgumentError, match=r"uv tool install ...vision"):
        hamlet(builder).open().search_atlas(image=str(path))


def test_too_fine_a_spacing_is_refused(builder):
    with pytest.raises(ArgumentError, match="larger --spacing"):
        built(hamlet(builder).open(), spacing=0.01)


def test_a_cluster_makes_the_same_atlas_though_a_worker_is_killed(builder, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    built(local := outposts(builder).open())
    level, killed = twin(local, tmp_path / "cluster"), threading.Event()
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=0, protocol="tcp", **options) as cluster:
        address, scheduler = cluster.scheduler_address, cluster.scheduler
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads=1"]
        command += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        crew = [
            subprocess.Popen([*command, f"--name=w{n}"], cwd=tmp_path, stderr=subprocess.DEVNULL)
            for n in range(2)
        ]

        class Killer(distributed.SchedulerPlugin):
            """Once one tile is done, ends a worker that is busy with another."""

            def transition(self, key, start, finish, *_, **__):
                busy = [each for each in scheduler.workers.values() if each.processing]
                if finish == "memory" and busy and not killed.is_set():
                    crew[int(busy[0].name[1:])].kill()
                    killed.set()

        try:
            scheduler.add_plugin(Killer())
            cluster.wait_for_workers(2, timeout=120)
            monkeypatch.setattr(build, "on_cores", None)
            built(level, scheduler=address)
            assert (killed.is_set(), len(scheduler.workers)) == (True, 1)
        finally:
            for each in crew:
                each.kill()
                each.wait()
    assert contents(level) == contents(local)
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    with pytest.raises(LevelsenseError, match="check the scheduler"):
        built(level, scheduler=address)
