"""Cuts a question into words, figures, and what is to be passed on as it is written."""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from levelsense.places.phrases import METRES


class Sort(StrEnum):
    WORD = auto()
    FIGURE = auto()
    MARK = auto()
    NAME = auto()
    POINT = auto()
    BOX = auto()
    FILE = auto()
    IMAGE = auto()


class Token(NamedTuple):
    sort: Sort
    text: str  # a word's is in lower case
    written: str


_N = r"[-+]?(?:\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})"
_SPAN = rf"{_N}m? ?\.\. ?{_N}m?"
_LEVELS, _IMAGES = r"\.(?:glb|gltf|usd[acz]?|obj|fbx|blend)", r"\.(?:png|jpe?g|webp|bmp)"
_PATH = r"(?:(?<!\w)[a-z]:[\\/][^:\"?*<>|]{0,260}?|[^\s\"'`(]{1,260}?)"
_TOKEN = re.compile(
    rf"(?<!\w)(?:\"(?P<quoted>[^\"]+)\"|[`'](?P<ticked>[^\"`']+)[`'](?!\w))"
    rf"|(?P<file>{_PATH}{_LEVELS})\b(?!\.\w)|(?P<image>{_PATH}{_IMAGES})\b"
    rf"|(?P<name>[\w.]+@[\w.,@-]*\w|@\w+)"
    rf"|(?P<box>{_SPAN}(?:, ?{_SPAN}){{1,2}})"
    rf"|(?P<point>(?:native: ?)?(?:[\[(] ?{_N},? {_N},? {_N} ?[\])]m?|{_N} ?, ?{_N} ?, ?{_N})"
    rf"|x ?[=:] ?{_N},? y ?[=:] ?{_N},? z ?[=:] ?{_N})"
    rf"|(?P<figure>\d+ ?[x×] ?\d+\b|\d+, ?\d+\b|{_N}(?=(?:{'|'.join(METRES)}|s)?\b)(?!\.\d))"
    r"|(?P<word>\w+(?:[.#]\w+)*(?:'\w+)?)|(?P<mark>->|\.\.|[,.;:?!\n±<>])",
    re.IGNORECASE,
)
_LIKE_A_NAME = re.compile(r".*(?:_|[^\W\d]\.?\d|[a-z][A-Z]).*")
_NOT_NAMES = re.compile(
    r"(?i)ps\d|ue\d|[23]d|dB|rtx\d+|gtx\d+|iphone\d*|ipad|ios|\d+(?:st|nd|rd|th|fps|k|p|hz)"
)
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2013", "''\"\"--")
_MOST_WORDS = 6  # of a name
_SPELT_OUT = {
    "whats": "what is",
    "wheres": "where is",
    "hows": "how is",
    "theres": "there is",
    "cannot": "can not",
    "can't": "can not",
    "cant": "can not",
    "won't": "will not",
    **{f"{verb}nt": f"{verb} not" for verb in ("is", "are", "does", "do", "did")},
    "wher": "where",
    "wat": "what",
    "wht": "what",
    "hw": "how",
    "wich": "which",
    "teh": "the",
    "u": "you",
    "r": "are",
    "im": "i am",
    "btw": "between",
    "b4": "before",
    "thx": "thanks",
}
_WINDS = {(y[0] + x[0]).upper(): (y, x) for y in ("north", "south") for x in ("east", "west")}
_CLITICS = {"re": "are", "m": "am", "ve": "have", "ll": "will", "d": "would"}
_BEFORE_IS = {"what", "where", "how", "there", "it", "that", "who", "here", "which"}
_NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


def tokens_of(question: str, is_a_name: Callable[[str], bool]) -> list[Token]:
    question = question.translate(_PLAIN_MARKS)
    found, tokens, index = list(_TOKEN.finditer(question)), list[Token](), 0
    while index < len(found):
        # Authors put spaces, dashes and brackets in names.
        for last in range(min(index + _MOST_WORDS, len(found)) - 1, index, -1):
            text = question[found[index].start() : found[last].end()]
            text += ")" * (text.count("(") > text.count(")"))
            if is_a_name(text):
                tokens.append(Token(Sort.NAME, text, text))
                index = last
                break
        else:
            tokens += _read(found[index], is_a_name)
        index += 1
    return tokens


def _read(found: re.Match[str], is_a_name: Callable[[str], bool]) -> Iterator[Token]:
    group = found.lastgroup or ""
    text = found[group]
    if group in ("quoted", "ticked"):
        inner = _TOKEN.fullmatch(text)
        if re.search(f"(?i)(?:{_LEVELS}|{_IMAGES})$", text) and not is_a_name(text):
            yield Token(Sort.FILE if re.search(f"(?i){_LEVELS}$", text) else Sort.IMAGE, text, text)
        elif inner and inner.lastgroup in ("point", "box"):
            yield from _read(inner, is_a_name)
        elif text.count(" ") > 2 and not is_a_name(text):  # a whole sentence in quotes
            yield from tokens_of(text, is_a_name)
        else:
            yield Token(Sort.NAME, text, text)
    elif group == "point":
        frame = "native:" * text.casefold().startswith("native")
        yield Token(Sort.POINT, frame + ",".join(re.findall(_N, text)), text)
    elif group in ("box", "figure"):
        yield Token(Sort(group), text.replace(" ", ""), text)
    elif group == "word":
        yield from _words(text)
    else:
        yield Token(
            Sort.NAME if group in ("file", "image") and is_a_name(text) else Sort(group), text, text
        )


def _words(written: str) -> Iterator[Token]:
    low = written.casefold()
    head, _, clitic = low.partition("'")
    bare = written.partition("'")[0]
    if _LIKE_A_NAME.fullmatch(bare) and bare.strip("_") and not _NOT_NAMES.fullmatch(bare):
        yield Token(Sort.NAME, bare, bare)
    elif written in _WINDS:
        yield from (Token(Sort.WORD, each, each) for each in _WINDS[written])
    elif low in _NUMBERS:
        yield Token(Sort.FIGURE, str(_NUMBERS.index(low) + 2), written)
    else:
        after = "is" if clitic == "s" and head in _BEFORE_IS else _CLITICS.get(clitic, "")
        spelt = f"{head[:-1]} not" if clitic == "t" else f"{head.replace('.', ' ')} {after}"
        words = _SPELT_OUT.get(low, spelt).split()
        yield from (Token(Sort.WORD, each, bare if len(words) == 1 else each) for each in words)
