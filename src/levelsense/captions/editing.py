"""Changes to a level's descriptions. Each is one transaction, and keeps what it replaces."""

from collections import Counter
from collections.abc import Container
from pathlib import Path

import numpy as np

from levelsense.catalog.entries import Entry, change_entries, entries_of
from levelsense.errors import ArgumentError, nearest
from levelsense.files import exists_as_spelt
from levelsense.level import notes
from levelsense.level.descriptions import attached, attacher_of, descriptions_of
from levelsense.level.revision import Revision
from levelsense.store import database
from levelsense.store.owners import Owner, spelling


def owner_of(level: Revision) -> Owner:
    if level.path is None:
        raise ArgumentError(
            "this level has no folder to keep descriptions in; save it as a file first "
            "(for the demo: levelsense demo --output demo.glb)"
        )
    return Owner.of(level.path)


class _Spellings(dict[str, list[int]]):
    """The assets that each name or path may mean."""


def asset_called(level: Revision, name: str) -> int:
    """By its name or path, or by the name or handle of one of its objects."""
    scene, name = level.scene, name.strip()
    found = level.remembered(_Spellings, lambda: _spellings(level)).get(name.casefold())
    if not found:
        found = np.unique(
            scene.objects.assets[scene.objects.handles.rows(name, exact=False)]
        ).tolist()
    if len(found) == 1:
        return found[0]
    names = [asset.name for asset in scene.assets]
    if found:
        choices = ", ".join(names[each] for each in found[:8])
        raise ArgumentError(f"{name!r:.80} may be any of the assets {choices}; give one of them")
    near = ", ".join(nearest(name[:80], names[:5000]))
    step = f"the nearest are {near}" if near else "catalog list shows them all"
    raise ArgumentError(f"there is no asset {name!r:.80}; {step}")


def _spellings(level: Revision) -> _Spellings:
    spellings = _Spellings()
    for index, asset in enumerate(level.scene.assets):
        for each in {asset.name.casefold(), asset.path.casefold()} - {""}:
            spellings.setdefault(each, []).append(index)
    return spellings


def save(
    level: Revision,
    entries: list[Entry],
    *,
    moved: Container[str] = (),
    unedited: Container[Entry] = (),
) -> Counter[str]:
    """Counts what became of them. An empty text clears, and a draft gives way to a person.

    Unattached descriptions with a fingerprint in `moved` are retired, if their text is saved anew.
    The `unedited` are copies from an export, which must not undo what was written since.
    """
    owner, attacher, outcomes = owner_of(level), attacher_of(level), Counter[str]()
    if not (owner.store.exists() or any(each.text for each in entries)):
        return Counter(unchanged=len(entries))
    places, texts = [*map(attacher.attach, entries)], {each.text for each in entries}
    with database.writing(owner.store) as store:
        now, added = attached(level, entries_of(store, owner)), []
        retired = [e for e in now.unattached if e.fingerprint in moved and e.text in texts]
        loose = {(each.asset, each.fingerprint): each for each in now.unattached}
        for entry, place in zip(entries, places, strict=True):
            is_loose = place is None or (place.is_reshaped and entry.is_draft)
            asset = -1 if place is None or is_loose else place.asset
            old = loose.get((entry.asset, entry.fingerprint)) if is_loose else now.get(asset)
            # Saying the same of a reshaped asset confirms it.
            is_confirmed = asset in now.reshaped and place is not None and not place.is_reshaped
            outcome = _outcome(old, entry, is_confirmed=is_confirmed)
            if (
                outcome == "replaced"
                and entry in unedited
                and old
                and old.is_draft == entry.is_draft
            ):
                outcome = "outdated"
            outcomes["unattached" if is_loose and outcome == "added" else outcome] += 1
            if outcome not in ("unchanged", "kept", "outdated"):
                added += [entry] if entry.text else []
                retired += [old, *now.covered.get(asset, ())] if old else []
        change_entries(store, owner, added, retired)
    return outcomes


def _outcome(old: Entry | None, new: Entry, *, is_confirmed: bool) -> str:
    if old is None:
        return "added" if new.text else "unchanged"
    if new.is_draft and not old.is_draft:
        return "kept"
    if (new.text, new.is_draft) == (old.text, old.is_draft) and not is_confirmed:
        return "unchanged"
    return "replaced" if new.text else "cleared"


def prune(level: Revision) -> int:
    """Retire the descriptions whose assets are gone."""
    if not descriptions_of(level).unattached:
        return 0
    with database.writing((owner := owner_of(level)).store) as store:
        gone = attached(level, entries_of(store, owner)).unattached
        change_entries(store, owner, [], list(gone))
    return len(gone)


def history(level: Revision, name: str | None) -> list[Entry]:
    """All that was ever said, of one asset or of any; the oldest first."""
    with database.reading((owner := owner_of(level)).store) as store:
        entries = entries_of(store, owner, retired=True)
    if name is None:
        return entries
    try:
        asset, attach = asset_called(level, name), attacher_of(level).attach
    except ArgumentError:
        if not (named := [each for each in entries if each.asset.casefold() == name.casefold()]):
            raise
        return named
    return [each for each in entries if (place := attach(each)) and place.asset == asset]


def lost_levels(level: Revision) -> list[str]:
    """The levels in its store whose files are gone, one of which it may have been."""
    if level.path is None:
        return []
    with database.reading((owner := Owner.of(level.path)).store) as store:
        others = dict.fromkeys(map(_file_of, owner.others_in(store)))
    return [each for each in others if not exists_as_spelt(owner.store.parents[1], each, spelling)]


def _file_of(path: str) -> str:
    """The notes of a project's map are filed under `project#map`."""
    project, mark, _ = path.partition(".uproject#")
    return project + mark.removesuffix("#")


def relink(level: Revision, old: str) -> None:
    """`old` is where the level was: a path from here, as its store spells it, or a map's."""
    owner, former = owner_of(level), Owner.of(Path(old).absolute())
    with database.reading(owner.store) as store:
        known = owner.others_in(store)
    if level.map and (path := f"{owner.path}#{spelling(old)}") in known:
        _relink_map(level, old, path)
        return
    paths = [former.path] if former.store == owner.store else []
    path = next((e for e in [*paths, spelling(old)] if e in map(_file_of, known)), "")
    if not path and former.store != owner.store and former.store.exists():
        raise ArgumentError(
            f"{old} has its descriptions in {former.store.parent}, which is not this level's "
            "store; put the file back, export them, and import them here"
        )
    if not path:
        others = ", ".join(known[:20]) or "none"
        raise ArgumentError(f"{owner.store} knows no other level {old}; it knows {others}")
    if path not in lost_levels(level):
        raise ArgumentError(
            f"{old} is still there, and would lose its descriptions; export and import them"
        )
    with database.writing(owner.store) as store:
        for each in [e for e in owner.others_in(store) if _file_of(e) == path]:
            owner._replace(path=owner.path + each.removeprefix(path)).take_over(store, each)


def _relink_map(level: Revision, old: str, path: str) -> None:
    owner, file = notes.owner_of(level), f"content/{spelling(old).removeprefix('/game/')}.umap"
    if level.path and exists_as_spelt(level.path.parent, file, spelling):
        raise ArgumentError(
            f"{old} is still there, and would lose its notes; if it is a redirector, fix it up"
        )
    with database.writing(owner.store) as store:
        owner.take_over(store, path)
