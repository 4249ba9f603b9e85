"""Reads claims. It knows their forms and no level: a name is only text until a gate looks it up."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from levelsense.errors import ArgumentError
from levelsense.gates.ranges import LENGTH, RANGE, Range, parse_length, parse_range
from levelsense.places.phrases import WORDINGS, relation_called
from levelsense.spatial.relations.bearings import WINDS

MOST_CLAIMS, LONGEST_CLAIM = 50, 300
ALWAYS = Range(float("-inf"), float("inf"))


class Claim(NamedTuple):
    text: str
    form: str
    subject: str = ""
    other: str = ""
    aim: str = ""  # what a camera looks at
    word: str = ""  # which relation, or which size
    range: Range | None = None
    length: float | None = None
    is_denied: bool = False
    quantifier: str = ""  # every or any, where the subject is words for many things
    lead: str = ""  # the quantifier as it was written, which may be the start of a name
    times: Range | None = None  # seconds
    clip: str | None = None
    fault: str = ""  # why it cannot be read


class _Form(NamedTuple):
    name: str
    pattern: str
    example: str


_A, _B = "(?P<subject>.+?)", "(?P<other>.+?)"
_IS = r"(?: (?:is|are|does|do|should|must|stays))?(?P<no> not| never)?(?: be)?"
_IN_RANGE = rf"(?: is| of| =|:)? (?P<range>{RANGE})"
_WITHIN = rf"(?: within (?P<length>{LENGTH}))?"
_CAMERA = rf"(?: from {_B}(?: (?:looking at|toward) (?P<aim>.+?))?)?"
_POSTURE = r"(?: (?:resting|rests|lying|lies|placed|sits|sitting|stands))?"
_RELATION = "|".join(
    each.replace(" ", "[ _-]")
    for each in sorted({*WORDINGS} - {*WINDS, "visible", "attached", "at"}, key=len, reverse=True)
)
SIZES = {"tall": "height", "high": "height", "wide": "width", "deep": "depth", "long": "length"}
COMPARED = {
    "taller": ("height", 1),
    "shorter": ("height", -1),
    "wider": ("width", 1),
    "narrower": ("width", -1),
    "longer": ("length", 1),
    "higher": ("elevation", 1),
    "lower": ("elevation", -1),
}
FORMS = (
    _Form("count", rf"there (?:is|are) (?P<range>{RANGE}) {_A}", ""),
    _Form("exists", rf"there (?:is|are) {_A}", ""),
    _Form(
        "larger", rf"{_A}{_IS} (?P<word>{'|'.join(COMPARED)}) than {_B}", "Tower taller than Tree"
    ),
    _Form("reachable", rf"{_A} can(?P<no> ?not)? be reached from {_B}", ""),
    _Form("findings", rf"no (?:audit )?findings(?: (?:in|on|at|for) {_A})?", "no findings in Yard"),
    _Form("exists", rf"{_A}{_IS} exists?", "Cup_1 exists"),
    _Form("count", rf"{_A} count{_IN_RANGE}(?: (?:in|inside) {_B})?", "chair count 4"),
    _Form("knee_room", rf"{_A}{_IS} (?:has|have)(?P<none> no)? knee ?room", "Desk has knee room"),
    _Form(
        "size",
        rf"{_A} (?P<word>{'|'.join(SIZES.values())}){_IN_RANGE}",
        "Table_1 height 0.72..0.80",
    ),
    _Form("size", rf"{_A}{_IS} (?P<range>{RANGE}) (?P<word>{'|'.join(SIZES)})", ""),
    _Form(
        "luminance",
        rf"{_A} luminance(?: ratio)?{_IN_RANGE}{_CAMERA}",
        "Hero luminance 1.2..3 from Camera_1",
    ),
    _Form(
        "distance",
        rf"{_A} distance(?: to| from)? {_B}{_IN_RANGE}",
        "Chair distance to Table 0.2..0.5",
    ),
    _Form("distance", rf"{_A}{_IS} (?P<range>{RANGE}) (?:away )?from {_B}", ""),
    _Form("near", rf"{_A}{_IS} within (?P<length>{LENGTH}) of {_B}", ""),
    _Form(
        "in_view",
        rf"{_A}{_IS} in (?:view|frame){_CAMERA}",
        "Hero in view from 0,-5,2 looking at 0,0,1",
    ),
    _Form(
        "position",
        rf"{_A}{_IS} at (?P<other>(?:native:)?[-\d.\[(][^a-z]*,[^a-z]*?){_WITHIN}",
        "Cup_1 at 1,2,0.8 within 0.05",
    ),
    _Form(
        "clear",
        rf"{_A}{_IS} clear(?: of(?: all| every)? {_B})?(?: by (?P<length>{LENGTH}))?",
        "Crate clear of Door by 0.5",
    ),
    _Form(
        "through",
        rf"{_A}{_IS}(?: (?:go|goes|pass|passes))? through {_B}",
        "Hero never through Table",
    ),
    _Form("reachable", rf"{_A}{_IS} reachable from {_B}", "Chest reachable from PlayerStart"),
    _Form("seated", rf"{_A}{_IS} seated(?: (?:on|in) {_B})?", "Hero seated on Chair"),
    _Form(
        "before",
        rf"{_A}{_IS} (?P<word>standing )?(?:before|in front of) {_B}",
        "Hero standing before Chair at 3 s",
    ),
    _Form("standing", rf"{_A}{_IS} standing(?: on {_B})?", "Hero standing"),
    _Form(
        "relation", rf"{_A}{_IS}{_POSTURE} (?P<word>{_RELATION}) {_B}{_WITHIN}", "Cup_1 on Table_1"
    ),
)
_PATTERNS = [(form.name, re.compile(form.pattern, re.IGNORECASE)) for form in FORMS]
_QUOTED = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_BREAK = re.compile(r"[;\r\n]+")
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)]) ")
_QUANTIFIER = re.compile(
    r"(?:(?P<every>every|all(?: the)?|each|both)|(?P<none>no)|an?|any|some) ", re.IGNORECASE
)
_AND = re.compile(r" and (?![\d.-])")
_MANY = re.compile(r"(no|every|all|each|both|only|exactly|two|three|four|five|six|\d+) (?=[^\W\d])")
_SECONDS = r"\d{1,6}(?:\.\d{1,6})?"
_WHEN = re.compile(
    rf" (?:(?:at|from|during|over) (?P<start>{_SECONDS}) ?s?"
    rf"(?: ?(?:\.\.|to|-) ?(?P<stop>{_SECONDS}))? ?(?:s|seconds?)"
    r"|(?P<always>always|throughout))(?: (?:of|in) (?P<clip>\S+))?$",
    re.IGNORECASE,
)
_MARK = 0xF0000  # of private use: each quoted name is one such character while a claim is matched


def parse_claims(text: str, *, leniently: bool = False) -> list[Claim]:
    """Leniently, one that cannot be read is kept with its `fault`, provided that another can."""
    names: list[str] = []

    def marked(name: re.Match[str]) -> str:
        names.append(name[0])
        return chr(_MARK + len(names) - 1)

    masked = _QUOTED.sub(
        marked, text.lstrip("\ufeff").replace("“", '"').replace("”", '"').replace("`", '"')
    )
    lines = [" ".join(line.split()).removesuffix(".") for line in _BREAK.split(masked)]
    lines = [line[found.end() :] if (found := _BULLET.match(line)) else line for line in lines]
    lines = list(filter(None, lines))
    if not 0 < len(lines) <= MOST_CLAIMS or max(map(len, lines)) > LONGEST_CLAIM:
        raise ArgumentError(
            f"give 1 to {MOST_CLAIMS} claims of at most {LONGEST_CLAIM} characters, with "
            "semicolons between them, like: Cup_1 on Table_1; Table_1 height 0.72..0.80"
        )
    claims = [_claim_or_fault(line, dict(enumerate(names, _MARK))) for line in lines]
    faults = [each.fault for each in claims if each.fault]
    if faults and (len(faults) == len(claims) or not leniently):
        raise ArgumentError(faults[0])
    return claims


def _claim_or_fault(line: str, names: dict[int, str]) -> Claim:
    try:
        return _claim(line, names)
    except ArgumentError as error:
        return Claim(line.translate(names), "unreadable", fault=str(error))


def _claim(line: str, names: dict[int, str]) -> Claim:
    text, when = line.translate(names), _WHEN.search(line)
    rest, is_always = re.subn(r"(?i) always(?= )", "", line[: when.start()] if when else line)
    rest = rest.replace(" face ", " facing ")
    form, found = next(
        ((name, found) for name, pattern in _PATTERNS if (found := pattern.fullmatch(rest))),
        ("", None),
    )
    if not found:
        raise _unreadable(text)
    parts = {key: value.translate(names) for key, value in found.groupdict("").items()}
    subject, said = parts["subject"], parts.get("no", "").casefold()
    quantifier = _QUANTIFIER.match(subject) if form != "findings" else None
    is_none = bool(quantifier and quantifier["none"])
    times = ALWAYS if is_always or when or said == " never" else None
    if when and when["start"]:
        times = parse_range(f"{when['start']}..{when['stop'] or when['start']}")
    claim = Claim(
        text=text,
        form=form,
        subject=subject[quantifier.end() :] if quantifier else subject,
        lead=quantifier[0] if quantifier else "",
        other=parts.get("other", ""),
        aim=parts.get("aim", ""),
        word=parts.get("word", "").strip().casefold(),
        range=parse_range(parts["range"]) if parts.get("range") else None,
        length=parse_length(parts["length"]) if parts.get("length") else None,
        is_denied=bool(said or parts.get("none")) != is_none,
        quantifier="" if not quantifier else "every" if quantifier["every"] or is_none else "any",
        times=times,
        clip=when["clip"].translate(names).strip('"') if when and when["clip"] else None,
    )
    if claim.form not in ("exists", "count") and claim.word != "between" and _AND.search(rest):
        raise ArgumentError(f"{text!r} says two things; put a semicolon between claims")
    if (many := _MANY.match(claim.other)) and claim.word != "between":
        raise ArgumentError(
            f"in {text!r}, {many[1]!r} can only come first; turn the claim round, "
            "as in: every cup on Table_1, or: no cup on Table_1"
        )
    return _in_plain_form(claim)


def _in_plain_form(claim: Claim) -> Claim:
    if claim.form == "relation":
        return claim._replace(word=relation_called(claim.word))
    if claim.form == "through":
        return claim._replace(form="clear", is_denied=not claim.is_denied)
    if claim.form == "near":
        return claim._replace(form="distance", range=Range(float("-inf"), claim.length or 0))
    return claim._replace(word=SIZES.get(claim.word, claim.word))


def _unreadable(text: str) -> ArgumentError:
    def likeness(example: str) -> float:
        """By its own words, which are those in lower case."""
        words = re.findall(r"\b[a-z]{2,}\b", example)
        said = text.casefold().split()[1:] or [text]
        best = [max(SequenceMatcher(None, word, each).ratio() for each in said) for word in words]
        return sum(each**4 for each in best) / len(best) ** 0.5

    if re.search(r"(?i)\bfloat|\bsunk|\bburied|\bduplicate", text):
        return ArgumentError(f"for {text!r}, claim what it stands on, or: no findings in NAME")
    examples = [form.example for form in FORMS if form.example]
    nearest = "; ".join(sorted(examples, key=likeness, reverse=True)[:3])
    return ArgumentError(
        f"cannot read the claim {text!r}. The nearest forms are: {nearest}. A claim may also say "
        "exists, count, height, width, distance, clear of, reachable from, visible from, in view, "
        "seated on, has knee room, luminance, no findings, or any relation of find"
    )
