"""Names that come near a query without counting as it."""

from collections.abc import Iterator

from levelsense.arrays import Array
from levelsense.catalog.heads import LINKS
from levelsense.catalog.how import How
from levelsense.catalog.lexicon import Kind, Role, lexicon
from levelsense.catalog.matching import NameIndex
from levelsense.catalog.query import query_words, readings_of
from levelsense.catalog.reading import Term
from levelsense.errors import nearest

_MOST_SPELLINGS = 5000  # that are compared letter by letter
_MOST_WORDS = 6


def similar_names(index: NameIndex, query: str, *, widely: bool) -> Iterator[Array]:
    """Masks of the names, the nearest first. Only `widely` gives those that are spelt alike."""
    for head, _ in readings_of(query, index.reader)[:1]:
        if head.kind:
            yield index.being(head) < How.NONE  # which lack a qualifier
            for kind in head.kind.akin:
                yield index.being(Term((kind.name,), kind)) < How.MODIFIER
            # A plain `Tree` may well be the pine that is asked for.
            for parent in head.kind.parents:
                yield from map(index.senses.just, [parent, *parent.parents])
            yield index.saying(head) < How.NONE
        if widely:
            for kind in _other_kinds(index, head):
                yield index.senses.just(kind)
    if widely:
        for word in _spelt_alike(index, query):
            yield index.of_forms(index.holders[word]) < How.NONE


def _other_kinds(index: NameIndex, head: Term) -> list[Kind]:
    """What the word means in other languages, then the other kinds of its wider kind."""
    senses = [sense.kind for sense in lexicon().senses.get("".join(head.words), ())]
    parents = head.kind.parents if head.kind and head.kind.role > Role.SUBSTANCE else []
    if head.kind and head.kind.akin:  # a bench is like any seat, but a bed not like all furniture
        parents = [each for each in parents if each.parents]
    parents = [each for each in parents if not each.name.startswith("(")]
    siblings = [kind for kind in index.senses.kinds if not kind.wider.isdisjoint(parents)]
    return senses + sorted(siblings, key=lambda kind: kind.name)


def _spelt_alike(index: NameIndex, query: str) -> Iterator[str]:
    vocabulary = sorted(filter(str.isalpha, index.vocabulary))
    telling = [word for word in query_words(query) if word.isalpha() and word not in LINKS]
    for wanted in telling[:_MOST_WORDS]:
        holding = [word for word in vocabulary if wanted in word and len(wanted) > 1]
        yield from sorted(holding, key=len)[:20]
        near = vocabulary
        if len(near) > _MOST_SPELLINGS:
            near = [w for w in near if w[0] == wanted[0] and abs(len(w) - len(wanted)) < 2]
        yield from nearest(wanted, near, closeness=0.78)
