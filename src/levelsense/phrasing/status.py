"""What was loaded, and what was not."""

from collections.abc import Iterator

from levelsense.facts.listing import Listing
from levelsense.facts.status import Loss, Status
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Class, Number, Text, fields
from levelsense.phrasing import measures
from levelsense.phrasing.notes import note_lines
from levelsense.phrasing.paging import Request, page_of
from levelsense.scene.handles import shown

_MOST_CLIPS = 12
_MOST_TEXTURES = 3


def _loss(loss: Loss) -> list[Line]:
    return [say(shown(loss.name) or "unnamed", "skipped", loss.kind, measures.prose(loss.reason))]


def phrase_status(status: Status, request: Request) -> Iterator[Document]:
    source = fields(
        file=measures.prose(status.level, 80),
        format=status.format,
        generator=status.generator and measures.prose(status.generator, 80),
        unit=measures.significant(
            status.unit, 1 if f"{status.unit:e}".startswith("1.000") else 3, "m"
        ),
        native=Text(status.native_frame),
        assumed=status.assumed and Text(status.assumed),
    )
    lines: list[Line] = [
        say("level", "source", source),
        say("level", "count", Number(status.objects), fields(assets=Number(status.assets))),
        say("level", "triangles", Number(status.triangles)),
        say("level", "bbox", measures.box(status.bounds, 2), Text("x east, y north, z up")),
    ]
    if str(measures.box(status.region, 2)) != str(measures.box(status.bounds, 2)):
        lines.append(
            say("R1", "bbox", measures.box(status.region, 2), Text("without backdrop and strays"))
        )
    if status.editor:
        lines.append(say("level", "editor", Class(status.editor)))
    if status.unloaded_bounds:
        box = measures.box(status.unloaded_bounds, 0)
        lines.append(say("unloaded", "bbox", box, fields(regions=Number(status.unloaded))))
    if status.guessed_materials:
        guessed = fields(guessed=Number(status.guessed_materials))
        lines.append(say("level", "materials", guessed, Text("their colour or opacity")))
    if status.state:
        lines += note_lines(status.state, 1500)
    for clip in status.clips[:_MOST_CLIPS]:
        span = Text(f"{clip.start:.4g}..{clip.end:.4g} s")
        lines.append(say(clip.name, "clip", span, Class("default") if clip.is_default else None))
    if rest := status.clips[_MOST_CLIPS:]:
        names = measures.prose(", ".join(each.name for each in rest), 1500)
        lines.append(say("level", "clip", fields(more=Number(len(rest))), names))
    if status.fixtures:
        lines.append(say("level", "fixtures", measures.tally(status.fixtures)))
    if status.not_drawn:
        lines.append(say("level", "not_drawn", measures.tally(status.not_drawn)))
    losses = status.skipped.first(len(status.skipped))
    if len(textures := [each for each in losses if each.kind == "texture"]) > _MOST_TEXTURES:
        first = measures.prose(f"such as: {textures[0].reason}. The JSON lists them all")
        lines.append(say("level", "skipped", measures.tally({"texture": len(textures)}), first))
        losses = [each for each in losses if each.kind != "texture"]
    listing = Listing(range(len(losses)), losses.__getitem__)
    yield Document([*lines, *page_of(request, "level", listing, _loss, Document(lines))[1]])
