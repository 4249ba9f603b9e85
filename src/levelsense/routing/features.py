"""What there is to go by in a question: its cues, its form, and its words."""

import re
from itertools import combinations, pairwise

from levelsense.routing.question import Mention, Question
from levelsense.routing.tokens import Sort
from levelsense.routing.vocabulary import stem_of, vocabulary

_POLITE = (
    r"(?:(?:please|pls|now|ok|hey|just|(?:can|could|would|will) you"
    r"|i (?:want|need) (?:you )?to) (?:, )?)*"
)
_NO_ORDERS = (
    "what|which|where|how|who|why|is|are|does|did|can|could|any|i|my|the|if|we|there|in|on|of"
    "|from|tell|find|list|show|give|count|check|name|confirm|verify"
)
_FORMS = {
    "asks": re.compile(r"(?:^|[,.:] )(?:wh(?:at|ich|ere|o|y)|how|is|are|does|did|any|list|show)\b"),
    "whether": re.compile(
        r"(?:^|[,.:] )(?:is|are|does|do|can|could|would|will|has) |\b(?:whether|yes or no)\b"
    ),
    "order": re.compile(rf"^{_POLITE}(?!(?:{_NO_ORDERS})\b)[a-z]+ (?!of\b)"),
    "claims": re.compile(r"^(?:#\d+ [^;?]+ ; )+#\d+ [^?]+$"),
}
_TOPICS = {
    *("room", "cave", "terrain", "opening", "lighting", "volume", "screen", "picture", "walk"),
    *("plan", "notes", "pattern", "audio", "logic", "engine", "somewhere", "assembly"),
}
_IDLE = {"howto", "or", "more", "extreme", "check", "distance", "size"}  # in talk of anything
_UNTELLING = {"the", "a", "an", "please", "?", ".", "!", ","}
_WEIGHTS = {"word": 1.0, "pair": 0.7, "cue": 1.6, "cues": 0.6}


def is_a_subject(mention: Mention) -> bool:
    """`The rooms` and `the terrain` say what is asked, more than of what."""
    is_named = not mention.head or mention.is_a_name
    return is_named or _TOPICS.isdisjoint(vocabulary().cues_in([mention.head]))


def telling(question: Question) -> list[Mention]:
    """Beside names, and things that are known, other nouns are more often talk."""
    things = [each for each in question.mentions if is_a_subject(each)]
    written = [each for each in things if each.sort is not Sort.WORD]
    picked = question.after("which|what|how many|closest|nearest|is there|are there|any")
    kept = written if len(written) > 1 else [each for each in things if each.is_known] or things
    return [each for each in things if each in kept or each is picked]


def cues_of(question: Question) -> set[str]:
    """Those of its words, and those of its form."""
    things = telling(question)
    places = [each for each in things if not each.is_a_kind and each.is_known]
    sorts = [each.sort for each in things]
    cues: set[str] = {*question.cues, *map(_shape, things), *({Sort.NAME} & {*sorts})}
    cues.add("pair" if len(places) > 1 else "single" if places else "kinds" if things else "none")
    if not any(each.is_known for each in question.mentions):
        cues.add("strange" if question.cues <= _IDLE else "abstract")
    cues.update(f"{sort}s" for sort in (Sort.NAME, Sort.POINT) if sorts.count(sort) > 1)
    cues.update(e.sort for e in question.parts if e.sort in (Sort.FILE, Sort.IMAGE, Sort.FIGURE))
    return cues | {name for name, pattern in _FORMS.items() if pattern.search(question.frame)}


def features_of(question: Question) -> dict[str, float]:
    words, things = ["^"], telling(question)
    for part in question.parts:
        if isinstance(part, Mention):
            words.append(f"<{_shape(part)}>" if part in things else part.head)
        elif part.text not in _UNTELLING:
            words.append(stem_of(part.text) if part.sort is Sort.WORD else f"<{part.sort}>")
    cues = sorted(cues_of(question))
    groups = {
        "word": words[1:],
        "pair": map(" ".join, pairwise([*words, "$"])),
        "cue": cues,
        "cues": map(" ".join, combinations(cues, 2)),
    }
    return {f"{group} {each}": _WEIGHTS[group] for group, found in groups.items() for each in found}


def _shape(mention: Mention) -> str:
    if mention.is_a_camera:
        return "cam"
    if mention.sort in (Sort.POINT, Sort.BOX):
        return mention.sort
    return "kind" if mention.is_a_kind else "one"
