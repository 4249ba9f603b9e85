"""A description at its level of detail, falling to coarser ones as the budget demands."""

from collections.abc import Iterator, Sequence

from levelsense.facts.listing import check_page
from levelsense.facts.region import CHANNELS_AT, Description
from levelsense.gsdl.budget import LEVEL_LIMITS
from levelsense.gsdl.document import Comment, Document, Line, Region, say
from levelsense.gsdl.values import Names, Number, Text, Value, encode
from levelsense.phrasing import channels, measures
from levelsense.phrasing.assemblies import arrangement_lines
from levelsense.phrasing.paging import Request, page_of
from levelsense.phrasing.style import style_lines
from levelsense.scene.handles import WHOLE_LEVEL, shown

_MANY_ASSETS = 24  # from here on, numbered variants are listed as one family
_MOST_LISTED = 90
_DETAILED = 12
_EACH_ARRANGEMENT = 650  # characters of budget, so that assemblies keep most of a page
_DEEPER = "the same call with channels=spaces, assemblies, relations, terrain or style"
_FOR_LIGHT = "light", "'darkest room'"


def phrase_region(region: Description, request: Request) -> Iterator[Document]:
    writer = _Writer(region, request)
    wanted = [channel for channel in region.channels if channel != "summary"]
    lists = writer.lists
    if "instances" in wanted or (len(wanted) == 1 and wanted[0] in lists and not writer.is_plain):
        yield writer.paged("instances" if "instances" in wanted else wanted[0])
        level = 0
    else:
        check_page(request.page, 1)
        level = 1 if set(wanted) - {"assets"} else 2 if wanted else 3
        if level == 1:
            yield from writer.within(1, writer.themes(wanted))
    cut: list[Line] = []
    if level < 2:
        cut = [say(region.id, "cut", Text(f"LoD{level} is over the budget; this is LoD2"))]
    if level < 3:
        yield from writer.within(2, writer.inventories(cut))
        cut = [say(region.id, "cut", Text(f"LoD{level} is over the budget; this is LoD3"))]
    yield from writer.within(3, writer.summaries(cut))
    yield Document([channels.summary(region), *cut])


class _Writer:
    def __init__(self, region: Description, request: Request) -> None:
        self.region, self.request = region, request
        self.is_plain = tuple(region.channels) == CHANNELS_AT[region.lod]
        self.header: dict[str, Value] = {
            "project": shown(request.project)[:24],
            "asset_classes": Names(tuple(region.asset_classes)),
            "enrichment": Names(tuple(region.enrichment)),
            "frame": "m",
        }
        self.opening: list[Line] = [Comment("-- summary (LoD3) --"), channels.summary(region)]
        self.edges, self.lists = channels.edges(region), channels.lists(region)

    def document(self, lines: Sequence[Line]) -> Document:
        return Document(
            [Region(self.region.id, measures.box(self.region.bounds), lines)], self.header
        )

    def within(self, level: int, drafts: Iterator[Sequence[Line]]) -> Iterator[Document]:
        documents = map(self.document, drafts)
        return (each for each in documents if len(str(each)) <= LEVEL_LIMITS[level])

    def hint(self, words: str) -> Line:
        return say(self.region.id, "next", Text(words))

    def paged(self, channel: str) -> Document:
        region, (listing, phrase, opening) = self.region, self.lists[channel]
        title = "instances (LoD0): centres and sizes" if channel == "instances" else channel
        lines = [*self.opening[1:], Comment(f"-- {title} --"), *opening]
        after = arrangement_lines(
            region, min(self.request.budget.characters // _EACH_ARRANGEMENT, 10)
        )
        if region.is_set:
            lines.insert(1, say(region.handle, "count", Number(region.objects)))
        if not listing:
            check_page(self.request.page, 1)
            if channel == "lights":
                lamps, dark = (self.request.call("find", what=each) for each in _FOR_LIGHT)
                after = [self.hint(f"{lamps} counts lamp meshes; {dark} ranks by daylight")]
            return self.document([*lines, *after, *self.edges])
        around = self.document([*lines, *after])
        _, rows = page_of(self.request, region.id, listing, phrase, around)
        return self.document([*lines, *rows, *(after if self.request.page == 1 else [])])

    def themes(self, wanted: list[str]) -> Iterator[list[Line]]:
        region = self.region
        named = region.clusters or (region.diffuse_field and [region.diffuse_field])
        call, ways = self.request.call, []
        if named:
            ways.append(f"{call('expand', handle=encode(named[0].handle))}, or any name here")
        if self.is_plain and region.objects:
            target = {} if region.handle == WHOLE_LEVEL else {"target": encode(region.handle)}
            ways += [f"{call('capture_view', mode='plan', **target)} draws a map", _DEEPER]
        hints = [self.hint("; ".join(ways))] if ways else []
        for most in (4, 2, 1, 0) if self.is_plain else (8, 4, 2, 1, 0):
            lines = [*self.opening, *self.edges]
            if "assets" in wanted:
                lines += channels.inventory(region, region.assets.first(4 * most), most)
            if "clusters" in wanted:
                lines += channels.layout(region, is_full=most > 0)
            if "terrain" in wanted:
                lines += channels.terrain(region, most)
            if region.style:
                lines += style_lines(region.id, region.style, most)
            for channel, theme in self.lists.items():
                # Unasked, an empty theme is not worth its line.
                if channel != "assets" and (theme.listing or not self.is_plain):
                    lines += channels.first_of(region, channel, theme, most)
            lines += arrangement_lines(region, most)
            yield lines + hints

    def inventories(self, cut: list[Line]) -> Iterator[list[Line]]:
        region = self.region
        listing = region.families if len(region.assets) > _MANY_ASSETS else region.assets
        assets, count = listing.first(_MOST_LISTED), min(len(listing), _MOST_LISTED)
        fixed, sizes = [*self.opening, *cut, *self.edges], channels.size_classes(region)
        if listing is region.families and max(region.commonest.values()) > 1:
            tally = measures.tally(region.commonest)
            fixed.append(say(region.id, "asset", tally, Text("the commonest")))
        if count <= _MANY_ASSETS:
            yield [*fixed, *channels.inventory(region, assets, count), sizes]
        while count:
            lines = channels.inventory(region, assets[:count], min(count // 3, _DETAILED))
            more = "the same call with channels=assets lists all; with lod=1, where they are"
            yield [*fixed, *lines, sizes, self.hint(more)]
            count -= max(count // 12, 1)

    def summaries(self, cut: list[Line]) -> Iterator[list[Line]]:
        summary = [self.opening[1], *cut]
        if self.region.objects and not cut:
            yield [*summary, *self.edges, self.hint("lod=2 lists assets, lod=1 the layout")]
        yield [*summary, *self.edges]
        yield summary
