"""Which notes speak of some words."""

import math
from collections import Counter
from functools import lru_cache

from levelsense.catalog.lexicon import lexicon
from levelsense.catalog.slips import is_slip
from levelsense.catalog.words import is_unspaced, words_of
from levelsense.notes.records import Note

_FILLERS = frozenset(
    words_of(
        "a an the this that these those it its is are was were be been do does did how what where "
        "which why when who can could should would i we you my our me to of in on at for from by "
        "with and or but not no so if there here has have had get got make made want need s t "
        "please help tell know way best again just all any some very really keep always still out "
        "up come came go goes going try trying tried seem seems about into then than them they"
    )
)
# What people call one task or symptom by. The lexicon has the synonyms of things.
_ALIKE = (
    "capture screenshot render picture image shot photo snapshot",
    "black dark blank unlit",
    "place put set position",
    "sit seat sat",
    "character npc villager figure person hero avatar",
    "float hover levitate",
    "intersect clip overlap penetrate",
    "build create construct assemble",
    "fail break broken broke crash error",
    "slow lag stall freeze hang",
    "delete remove erase",
    "missing vanish disappear invisible gone",
    "trace raycast ray",
    "rotate turn spin",
    "scale resize",
    "stack pile heap",
    "duplicate copy clone",
    "sunk sink sank bury buried",
    "scatter spread sprinkle",
)
LEAST_SCORE = 0.3


def root_of(word: str) -> str:
    """What `sit` and `sitting` share."""
    for ending in "ing", "ed", "e":
        if word.endswith(ending) and len(root := word.removesuffix(ending)) >= 3:
            word = root
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


_USUAL = {root_of(word): root_of(each.split()[0]) for each in _ALIKE for word in words_of(each)}


@lru_cache(maxsize=16384)
def terms_of(text: str) -> frozenset[str]:
    """Words without their endings. Synonyms share a term."""
    terms: set[str] = set()
    for word in set(words_of(text)) - _FILLERS:
        if is_unspaced(word):
            terms.update(word[index : index + 2] for index in range(max(len(word) - 1, 1)))
        elif not word.isdigit():
            senses = lexicon().senses.get(word)
            terms.add(root_of(senses[0].kind.name if senses else word))
    return frozenset(terms)


def matching(notes: list[Note], question: str) -> list[tuple[Note, float]]:
    """Best first, each with the share of the question that it has; rare words count for more."""
    return _ranked(notes, terms_of(question), [terms_of(f"{e.name} {e.text}") for e in notes])


def lessons(notes: list[Note], question: str) -> list[Note]:
    """The recipes and failures that bear on a question, which may be long and in other words."""
    held = [_usual(terms_of(f"{each.name} {each.text}")) for each in notes]
    written = frozenset[str]().union(*held)
    asked = frozenset(
        term if term in written else next((e for e in written if is_slip(term, e)), term)
        for term in _usual(terms_of(question))
    )
    scores = {note.handle: score for note, score in _ranked(notes, asked, held)}
    for note, terms in zip(notes, held, strict=True):
        # A question that holds most of what a note is about finds it, whatever else it says.
        topic = _usual(terms_of(note.text.partition(":")[0]))
        if len(asked & topic) >= max(2, len(topic) / 2):
            scores[note.handle] = scores.get(note.handle, 0) + len(asked & topic) / len(topic)
        elif len(asked & terms) == 1 < min(len(asked), len(topic)):  # one word is mere chance
            scores.pop(note.handle, None)
    found = [each for each in notes[::-1] if each.handle in scores]
    return sorted(found, key=lambda each: -scores[each.handle])


def _usual(terms: frozenset[str]) -> frozenset[str]:
    return frozenset(_USUAL.get(each, each) for each in terms)


def _ranked(
    notes: list[Note], asked: frozenset[str], held: list[frozenset[str]]
) -> list[tuple[Note, float]]:
    shared = [asked & terms for terms in held]
    counts = Counter(term for terms in shared for term in terms)
    # A word that no note has may be the point of the question, but is more often its chatter.
    weights = {term: 1 / math.sqrt(counts[term]) if counts[term] else 0.5 for term in asked}
    scores = [
        sum(map(weights.__getitem__, terms)) / (sum(weights.values()) or 1) for terms in shared
    ]
    ranked = sorted(zip(notes[::-1], scores[::-1], strict=True), key=lambda pair: -pair[1])
    return [pair for pair in ranked if pair[1] >= LEAST_SCORE]
