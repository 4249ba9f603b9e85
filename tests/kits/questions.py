"""Questions for `relate` and `find`, each with the answers that would be right."""

import random
from collections import Counter
from dataclasses import dataclass, field

from levelsense.evaluation.bank.kits.layout import Claim
from levelsense.evaluation.bank.kits.nouns import named, word
from levelsense.evaluation.bank.kits.verdicts import COMPASS, Judge

EACH_CASE = 2  # a level asks no more of one case, so that the easy ones do not swamp the rest
SPELLINGS = {"supports": "supporting"}  # relate has the verb, and find the participle
PHRASES = {
    "beside": ("beside", "next to"),
    "on": ("on", "on top of"),
    "under": ("under", "beneath"),
    "inside": ("inside",),
    "supporting": ("supporting", "holding"),
    "above": ("above",),
}


@dataclass
class Relate:
    claim: Claim
    distance: float
    direction: str | None
    visible: bool | None = None
    blockers: set = field(default_factory=set)

    @property
    def case(self):
        return f"relate: {self.claim.case}"

    def __str__(self):
        return f"relate({self.claim.a.name!r}, {self.claim.b.name!r})"

    def faults(self, level):
        claim = self.claim
        answer = level.relate(claim.a.name, claim.b.name)
        said = {SPELLINGS.get(each, each) for each in answer["relations"]}
        for wanted in sorted(claim.must):
            if not said & set(wanted.split("|")):
                yield f"lacks {wanted}, has {sorted(said)}"
        if wrong := said & claim.never:
            yield f"must not have {sorted(wrong)}"
        if abs(answer["distance"] - self.distance) > 0.01 + 0.005 * self.distance:
            yield f"distance is {self.distance:.3f}, not {answer['distance']}"
        expected = {
            "topology": claim.topology,
            "direction": self.direction,
            "visible": self.visible,
        }
        for key, value in expected.items():
            if value is not None and answer[key] != value:
                yield f"{key} is {value}, not {answer[key]}"
        blockers = {each.name for each in self.blockers}
        if (
            self.visible is False
            and not answer["visible"]
            and not blockers & set(answer["blocked_by"])
        ):
            yield f"blocked by some of {sorted(blockers)}, not {answer['blocked_by']}"


@dataclass
class Find:
    case: str
    what: str
    arguments: dict
    must: set
    may: set
    first_only: bool = False

    def __str__(self):
        return f"find({self.what!r}{''.join(f', {k}={v!r}' for k, v in self.arguments.items())})"

    def faults(self, level):
        answer = level.find(self.what, **self.arguments, limit=1000)
        names = [each["name"] for each in answer["matches"]]
        found = set(names[:1] if self.first_only else names)
        if missing := {each.name for each in self.must} - found:
            yield f"lacks {sorted(missing)}"
        if wrong := found - {each.name for each in self.must | self.may}:
            yield f"must not have {sorted(wrong)}"
        if not self.first_only and answer["total"] != len(names):
            yield f"total {answer['total']} with {len(names)} matches"


class Examiner:
    def __init__(self, layout):
        self.layout, self.judge = layout, Judge(layout)
        self.random = random.Random(f"questions {layout.seed}")
        faulty = {each for fault in layout.faults for each in fault.things}
        self.props = [each for each in layout.having("prop", "tree") if each not in faulty]

    def questions(self):
        asked = [*self.claimed(), *self.far_pairs(), *self.searches(), *self.surveys()]
        self.random.shuffle(asked)
        seen, counts, kept = set(), Counter(), []
        for each in asked:
            if str(each) not in seen and counts[each.case] < EACH_CASE:
                seen.add(str(each))
                counts[each.case] += 1
                kept.append(each)
        return sorted(kept, key=lambda each: each.case)

    def relate(self, claim, *sight):
        a, b = claim.a, claim.b
        return Relate(claim, self.judge.distance(a, b), self.judge.direction(a, b), *sight)

    def claimed(self):
        for claim in self.layout.claims:
            walled = claim.case in ("behind a wall", "on the floor above")
            if walled and self.judge.hidden(claim.a, claim.b):
                yield self.relate(claim, False, self.judge.sight(claim.a, claim.b)[1])
            else:
                yield self.relate(claim)

    def far_pairs(self):
        never = {"on", "under", "supporting", "hangs_from", "attached_to", "inside", "contains"}
        for _ in range(30):
            a, b = self.random.sample(self.props, 2)
            if self.judge.direction(a, b) and self.judge.beside(a, b) is False:
                visible = self.judge.visible_from(a, b)
                case = {True: "in sight", False: "out of sight", None: "far apart"}[visible]
                claim = Claim(case, a, b, set(), never | {"beside"}, "DC")
                yield self.relate(claim, visible, self.judge.sight(a, b)[1])

    def find(self, case, what, verdict, text=None, **arguments):
        sure, might = named(self.layout, what)
        verdicts = {each: verdict(each) for each in might}
        must = {each for each in sure if verdicts[each]}
        may = {each for each in might if verdicts[each] is not False}
        return Find(f"find: {case}", text or what, arguments, must, may)

    def anchored(self, case, what, relation, anchor):
        def verdict(thing):
            return thing is not anchor and self.judge.verdict(relation, thing, anchor)

        return self.find(case, what, verdict, relation=relation, anchor=anchor.name)

    def worded(self, what, relation, other):
        """By words alone: as arguments, and as a phrase."""
        sure, might = named(self.layout, other)

        def verdict(thing):
            said = {b: self.judge.verdict(relation, thing, b) for b in might if b is not thing}
            if any(said.get(each) for each in sure):
                return True
            return None if any(each is not False for each in said.values()) else False

        yield self.find(f"{relation}, by words", what, verdict, relation=relation, anchor=other)
        noun = "staircase" if other == "stairs" else other
        text = f"{what} {self.random.choice(PHRASES[relation])} a {noun}"
        yield self.find(f"{relation}, as a phrase", what, verdict, text)

    def searches(self):
        counts = Counter()
        for claim in self.random.sample(self.layout.claims, len(self.layout.claims)):
            if "floor" in (claim.a.role, claim.b.role):
                continue
            what, other = word(claim.a), word(claim.b)
            for relation in sorted(claim.must & set(PHRASES)):
                counts[relation] += 1
                if counts[relation] <= EACH_CASE:
                    yield self.anchored(relation, what, relation, claim.b)
                if other == "stairs" or (counts[relation] == 1 and what != other):
                    yield from self.worded(what, relation, other)
                if relation == "beside":
                    yield self.anchored("near", what, "near", claim.b)
            if claim.case in ("behind a wall", "on the floor above"):
                yield self.anchored(f"not beside, {claim.case}", what, "beside", claim.b)
            if claim.case in ("under a table", "floating over"):
                yield self.anchored(f"not on, {claim.case}", what, "on", claim.b)
            if claim.case == "hanging over":
                yield self.anchored("below", other, "below", claim.a)

    def surveys(self):
        for _ in range(4):
            target, anchor = self.random.sample(self.props, 2)
            what = word(target)
            if anchor in named(self.layout, what)[1]:
                continue
            if direction := self.judge.direction(target, anchor):
                yield self.anchored("compass", what, COMPASS[direction], anchor)
            if len(named(self.layout, what)[1]) <= 30 and anchor.size[2] > 0.9:
                yield self.anchored("visible_from", what, "visible_from", anchor)
            yield from self.extremes(what, anchor)
        for group in self.layout.arrangements:
            if group.kind == "row" and set(group.things) <= set(self.props):
                yield self.flanked(*group.things[:3])

    def flanked(self, first, middle, second):
        def verdict(thing):
            return thing not in (first, second) and self.judge.between(thing, first, second)

        anchor = f"{first.name} and {second.name}"
        return self.find("between", word(middle), verdict, relation="between", anchor=anchor)

    def extremes(self, what, anchor):
        sure, might = named(self.layout, what)
        for relation in "closest", "farthest":
            if (best := self.judge.extreme(relation, might, anchor)) in sure:
                arguments = {"relation": relation, "anchor": anchor.name}
                yield Find(f"find: {relation}", what, arguments, {best}, set(), first_only=True)
