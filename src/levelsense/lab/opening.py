"""Opens a night. Whatever can be found wrong is found here, while its user is still there."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from levelsense.agent.model import Model, chat_endpoint
from levelsense.agent.toolbox import open_toolbox
from levelsense.errors import ArgumentError
from levelsense.lab import clearing, copies, folder
from levelsense.lab.bench import Bench, FileBench, LiveBench, identity_of, is_named
from levelsense.lab.changes import things_called
from levelsense.lab.evidence import Album
from levelsense.lab.gatekeeper import Gatekeeper
from levelsense.lab.journal import Journal
from levelsense.lab.lineage import current_lines, start_of
from levelsense.lab.night import Night
from levelsense.lab.queue import Experiment, Limits, read_queue, refuse_faults
from levelsense.lab.trial import Lab
from levelsense.lab.workshop import PLACEHOLDER, Workshop, takes_the_level
from levelsense.level.mirror import DEMO, Mirror
from levelsense.level.revision import Revision
from levelsense.level.stamps import digest
from levelsense.store import cache
from levelsense.user_settings import OutsideServer, config_file, user_settings


class Wishes(NamedTuple):
    level: str
    queue: Path
    folder: Path
    unit: str | None = None
    scratch: str | None = None
    without: tuple[str, ...] = ()
    limits: Limits = Limits()
    patience: float = 60.0


@contextmanager
def open_night(wishes: Wishes) -> Iterator[Night]:
    queue, settings, home = read_queue(wishes.queue), user_settings(), wishes.folder
    endpoint = chat_endpoint()
    for name in set(wishes.without) - settings.servers.keys():
        known = ", ".join(settings.servers) or "none"
        raise ArgumentError(f"there is no server {name!r}; {config_file()} has {known}")
    servers = {name: each for name, each in settings.servers.items() if name not in wishes.without}
    mirror = Mirror(wishes.level, wishes.unit, allow_edits=True)
    original, editors = mirror.revision(), {n: s for n, s in servers.items() if not s.read_only}
    _check_is_safe(original, editors, wishes.scratch)
    try:
        with ExitStack() as held:
            held.enter_context(folder.holding(home))
            if original.editor:
                lock = cache.folder("labs") / f"{digest(str(original.editor.link.folder))}.lock"
                held.enter_context(folder.locked(lock, "in this editor"))
            journal = Journal(home)
            about = _about(home, original, journal)
            about.queue = [
                folder.Planned(e.id, e.edition, e.question, e.claims) for e in queue.values()
            ]
            bench: Bench = (
                LiveBench(mirror, wishes.level, home / "levels")
                if original.editor
                else _file_bench(home, about, original, journal, in_place=bool(editors))
            )
            toolbox = held.enter_context(open_toolbox(home / "servers.log"))
            workshop = Workshop(toolbox, bench, servers, home)
            workshop.aim()
            lines = current_lines(about, journal.attempts)
            done = {(e.experiment, e.edition) for e in lines if e.result != "BLOCKED"}
            refuse_faults(wishes.queue, _faults(queue, done, bench.level(), workshop, wishes))
            folder.write_about(home, about)
            model = Model(endpoint, wishes.patience)
            gatekeeper = Gatekeeper(home, original)
            lab = Lab(home, journal, bench, workshop, gatekeeper, model, Album(home))
            yield Night(lab, list(queue.values()), wishes.limits, about)
    except OSError as error:
        raise ArgumentError(
            f"cannot write in {home}: {error.strerror}; make room or give another --output, "
            "and run it again"
        ) from error


def _check_is_safe(level: Revision, editors: dict[str, OutsideServer], scratch: str | None) -> None:
    for name in [n for n, s in editors.items() if not (level.editor or takes_the_level(s))]:
        raise ArgumentError(
            f"the server {name} can edit, and would not be working on the lab's copy; put "
            f"{PLACEHOLDER} in its args, set read_only = true, give its editor as LEVEL, or leave "
            f"it out with --without {name}"
        )
    if (level.editor or editors) and not is_named(level, scratch):
        who = "a live editor is edited" if level.editor else "other servers may edit"
        raise ArgumentError(
            f"{who} only on a scratch map, and {level.name!r} is not named as that; "
            "duplicate the map, open the duplicate, and give its name with --scratch"
        )


def _about(home: Path, original: Revision, journal: Journal) -> folder.About:
    source = None if original.editor else copies.source_of(original)
    if source and home.resolve().is_relative_to(source.path):
        raise ArgumentError(f"{home} is inside the level; give another folder with --output")
    state = source.digest() if source else identity_of(original) if original.editor else DEMO
    about, is_begun = folder.read_about(home), any(e.result != "BLOCKED" for e in journal.attempts)
    if is_begun and not (about and (about.name, about.state) == (original.name, state)):
        raise ArgumentError(
            f"{home} holds a night on another level, or on this one before it changed; "
            "give a new folder with --output"
        )
    return about if about and is_begun else folder.About(name=original.name, state=state)


def _file_bench(
    home: Path, about: folder.About, original: Revision, journal: Journal, *, in_place: bool
) -> FileBench:
    levels, kept = home / "levels", {str(e.number) for e in journal.attempts if e.level}
    for each in levels.glob("[0-9]*"):  # what a kill left
        if each.name not in kept and not (each.name == "0" and about.first_copy):
            clearing.remove(each)
    if not about.first_copy:
        source = copies.source_of(original)
        first = source.copied_to(levels / "0") if source else copies.demo_in(levels / "0", original)
        about.first_copy = first.path.relative_to(home).as_posix()
    name = str(start_of(about, journal.attempts))
    if (path := folder.inside(home, name)) is None:
        raise ArgumentError(
            f"{name} is not in {home}, and the night goes on from it; put it back, or give a new "
            "folder with --output"
        )
    return FileBench(copies.Copy(path, original), original, levels, in_place=in_place)


def _faults(
    queue: dict[int, Experiment],
    done: set[tuple[str, str]],
    level: Revision,
    workshop: Workshop,
    wishes: Wishes,
) -> dict[int, str]:
    """A misspelt prohibition would forbid nothing."""
    faults, promised = {}, ""
    for number, experiment in queue.items():
        rules = experiment.forbidden
        # A server that is left out cannot be asked what it has.
        for name in [] if wishes.without else [t for t in rules.tools if not workshop.knows(t)]:
            names = ", ".join(each.name for each in workshop.offers)
            faults[number] = f"no tool is called {name!r}; the tools are {names:.200}"
        for name in [*rules.change, *(rules.change_all_but or [])]:
            try:
                things_called(level, [name])
            except ArgumentError as error:
                is_promised = re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", promised)
                if not is_promised and (experiment.id, experiment.edition) not in done:
                    faults[number] = f"under forbidden, {error}"
        promised += f"{experiment.claims};"
    return faults
