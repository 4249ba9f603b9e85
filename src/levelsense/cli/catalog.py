"""`levelsense catalog`: what a level's assets are, in words."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from levelsense.cli.output import remark
from levelsense.cli.progress import showing_progress
from levelsense.cli.subcommands import Said, subcommand
from levelsense.errors import ArgumentError, printable

if TYPE_CHECKING:
    from levelsense.captions.rows import Row
    from levelsense.level.revision import Revision

_SEPARATORS = {",": ",", ";": ";", "tab": "\t"}
_OUTCOMES = {
    "added": "added",
    "replaced": "replaced",
    "cleared": "cleared",
    "unchanged": "unchanged",
    "kept": "drafts left out, where a person has written",
    "outdated": "left out, as they were changed after this export (--force restores them)",
    "unattached": "kept unattached, as their assets are not in this level",
    "unknown": "left out, as their assets are unknown",
    "empty": "without a description",
}


class _Catalog(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        is_level = args[0] in ("demo", "blender") or Path(args[0]).suffix or Path(args[0]).exists()
        is_plain = is_level and args[0] not in self.commands
        return super().resolve_command(ctx, ["list", *args] if is_plain else args)


@click.group(cls=_Catalog)
def catalog() -> None:
    """List, edit and draft the descriptions of a level's assets."""


command = partial(subcommand, catalog)


@command("list")
@click.option("--missing", is_flag=True, help="Only the assets that have no description.")
def list_assets(level: "Revision", missing: bool) -> Said:
    """Every asset, with its count and description."""
    from levelsense.captions import editing
    from levelsense.captions.rows import rows_of

    rows = rows_of(level)
    tally = Counter(row.written_by for row in rows if row.objects)
    loose, lost = sum(not row.objects for row in rows), editing.lost_levels(level)
    rows = [row for row in rows if not (missing and row.description)]
    width = max((len(row.asset) for row in rows), default=0)
    lines = [f"{row.asset:{width}} {row.objects:6}  {_described(row)}".rstrip() for row in rows]
    lines.append(
        f"{tally.total()} assets: {tally['person']} described by people, "
        f"{tally['model']} model-labelled, {tally['']} without a description"
    )
    if loose:
        lines.append(
            f"{loose} unattached: no asset here is surely the one described. To attach one, "
            "export, change its asset cell and import; catalog prune puts them all away"
        )
    if lost and not (tally["person"] or tally["model"]):
        lines.append(
            f"If this level was {' or '.join(lost[:5])}, catalog relink LEVEL OLD_PATH brings its "
            "descriptions back"
        )
    return {"assets": msgspec.to_builtins(rows), "lost_levels": lost}, lines


def _described(row: "Row") -> str:
    marks = filter(None, (row.status, "model-labelled" if row.written_by == "model" else ""))
    return "".join(f"[{mark}] " for mark in marks) + row.description


@command("set")
@click.argument("asset")
@click.argument("description")
def set_description(level: "Revision", asset: str, description: str) -> Said:
    """Describe ASSET, or the asset of an object. "" clears it."""
    from levelsense.captions import editing
    from levelsense.captions.rows import checked
    from levelsense.level.descriptions import attacher_of

    index = editing.asset_called(level, asset)
    entry = attacher_of(level).entry(index, checked(description), None)
    (outcome,) = editing.save(level, [entry])
    count, store = int((level.scene.objects.assets == index).sum()), editing.owner_of(level).store
    data = {"asset": entry.asset, "objects": count, "outcome": outcome, "store": str(store)}
    objects = f"{count} object{'s' * (count > 1)}"
    return data, [f"{entry.asset} ({objects}): description {outcome}, in {store}"]


@command("export")
@click.argument("file", required=False, type=Path)
@click.option("--output", type=Path, metavar="FILE", help="The same as FILE.")
@click.option("--separator", type=click.Choice([*_SEPARATORS]), default=",", help="For CSV.")
@click.option("--force", is_flag=True, help="Replace a file that is there.")
def export(
    level: "Revision", file: Path | None, output: Path | None, separator: str, force: bool
) -> Said:
    """Write the catalog to a .csv or .json FILE, or else print it."""
    from levelsense.captions import files
    from levelsense.captions.rows import rows_of
    from levelsense.captions.sheets import to_csv

    rows, path = rows_of(level), output or file
    if (file and output) or (path and path.suffix.lower() not in (".csv", ".tsv", ".json")):
        raise ArgumentError("give one file, whose name ends in .csv, .tsv or .json")
    suffix = path.suffix.lower() if path else ""
    table = to_csv(rows, "\t" if suffix == ".tsv" else _SEPARATORS[separator])
    if path is None:
        is_json = click.get_current_context().params["as_json"]
        lines = (files.to_json(rows) if is_json else table).replace("\r\n", "\n").split("\n")
        click.echo("\n".join("\t".join(map(printable, e.split("\t"))) for e in lines), nl=False)
        return {}, []
    # Without the mark at its start, Excel does not take a file for UTF-8.
    text = files.to_json(rows) if suffix == ".json" else f"\ufeff{table}"
    files.write_file(path, text, replacing=force)
    return {"output": str(path), "rows": len(rows)}, [f"wrote {len(rows)} rows to {path}"]


@command("import")
@click.argument("file", type=Path)
@click.option("--skip-unknown", is_flag=True, help="Leave out rows that name no asset here.")
@click.option("--force", is_flag=True, help="Undo what was changed since the export too.")
def import_file(level: "Revision", file: Path, skip_unknown: bool, force: bool) -> Said:
    """Read descriptions from a .csv or .json FILE: all, or none."""
    from levelsense.captions import files
    from levelsense.captions.importing import import_rows

    try:
        outcomes = import_rows(level, files.read_rows(file), skip_unknown=skip_unknown, force=force)
    except ArgumentError as error:
        raise ArgumentError(f"nothing was imported from {file}: {error}") from None
    words = [f"{outcomes[key]} {said}" for key, said in _OUTCOMES.items() if outcomes[key]]
    return {key: outcomes[key] for key in _OUTCOMES}, ["; ".join(words) or "the file has no rows"]


@command("describe")
@click.argument("assets", nargs=-1)
@click.option("--limit", type=click.IntRange(1), help="Stop after so many assets.")
@click.option("--redo", is_flag=True, help="Replace earlier drafts too.")
def describe(level: "Revision", assets: tuple[str, ...], limit: int | None, redo: bool) -> Said:
    """Have the vision model draft what is missing, or ASSETS."""
    from levelsense.captions import editing
    from levelsense.captions.drafts import StoppedError, drafts, wanting

    named = [*dict.fromkeys(editing.asset_called(level, each) for each in assets)]
    wanted, mixed = (named, []) if named else wanting(level, redo=redo)
    chosen, done, failure = wanted[:limit], [], None
    try:
        with showing_progress():
            for draft in drafts(level, chosen):
                done.append(draft)
                said = draft.text or f"not drafted: {draft.reason}"
                remark(f"[{len(done)}/{len(chosen)}] {draft.asset}: {said}")
    except StoppedError as error:
        failure = str(error)
    drafted = {each.asset: each.text for each in done if each.text}
    passed = {each.asset: each.reason for each in done if not each.text}
    left = len(wanted) - len(done)
    lines = [f"{len(drafted)} drafted and marked model-labelled; {len(passed)} not drafted"]
    lines += [f"stopped: {failure}"] if failure else []
    lines += [f"{left} to go; run it again to go on"] if left else []
    several = [level.scene.assets[each].name for each in mixed]
    if several:
        lines.append(
            f"{len(several)} left out, as each has several shapes: {', '.join(several[:8])}; "
            "name one to have it drafted from its most detailed shape"
        )
    data = {"drafted": drafted, "not_drafted": passed, "left": left, "several_shapes": several}
    return data | {"failed": failure}, lines


@command("history")
@click.argument("asset", required=False)
def history(level: "Revision", asset: str | None) -> Said:
    """All that was ever said, of every asset or of ASSET."""
    from levelsense.captions import editing

    entries = editing.history(level, asset)
    keys = "asset", "text", "written_by", "model", "written", "retired"
    lines = [
        f"{e.written} {'retired' if e.retired else 'current'} {e.written_by:6} {e.asset}: {e.text}"
        for e in entries
    ]
    data = [{key: getattr(entry, key) for key in keys} for entry in entries]
    return {"history": data}, lines or ["nothing has been written"]


@command("prune")
def prune(level: "Revision") -> Said:
    """Move unattached descriptions to the history."""
    from levelsense.captions import editing

    count = editing.prune(level)
    return {"pruned": count}, [f"{count} moved to the history"]


@command("relink")
@click.argument("old_path")
def relink(level: "Revision", old_path: str) -> Said:
    """Give a renamed level what was written of it at OLD_PATH."""
    from levelsense.captions import editing
    from levelsense.captions.rows import rows_of

    editing.relink(level, old_path)
    count = sum(bool(row.description and row.objects) for row in rows_of(level))
    return {"described": count}, [f"relinked; {count} assets have a description"]
