"""OBJ and MTL files as plain lines, however an editor or an exporter saved them."""

import codecs
import re
from pathlib import Path

from levelsense.errors import LevelError
from levelsense.formats.lfs import check_is_fetched

_CONTINUATION = re.compile(rb"\\[ \t]*\n")
_DECIMAL_COMMA = re.compile(rb",(?=\d)")  # from exporters that follow the user's locale
_WINDOWS_NAN = re.compile(rb"-?1\.#\w+|-?nan\(\w*\)")
_COMMENT = re.compile(rb"#[^\n]*")


def read_lines(path: Path) -> bytes:
    """Every line ends in a line feed alone, and none is continued on the next."""
    text = path.read_bytes()
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = text.decode("utf-16", "replace").encode()
    text = text.removeprefix(codecs.BOM_UTF8).rstrip(b"\0\x1a")
    check_is_fetched(text)
    if b"\0" in text[:4096]:
        raise LevelError("it is not text, as a Wavefront file is; export it again")
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") + b"\n"
    return _CONTINUATION.sub(_joint, text) + b"\n" if b"\\" in text else text


def _joint(match: re.Match[bytes]) -> bytes:
    # A comment may end in the name of a Windows folder.
    start = match.string.rfind(b"\n", 0, match.start()) + 1
    return b"\n" if match.string[start : match.start()].lstrip().startswith(b"#") else b" "


def plain_numbers(text: bytes) -> bytes:
    """Lines of numbers, spelt as numpy reads them, without their comments."""
    if b"#" in text or b"(" in text:
        text = _COMMENT.sub(b"", _WINDOWS_NAN.sub(b"nan", text))
    return _DECIMAL_COMMA.sub(b".", text) if b"," in text else text


def statement(line: bytes) -> tuple[str, str]:
    """A line's keyword in lower case, and the rest. A `#` stays, since names have them."""
    try:
        text = line.decode()
    except UnicodeDecodeError:
        text = line.decode("cp1252", "replace")
    keyword, rest, *_ = *text.split(None, 1), "", ""
    return keyword.lower(), rest.strip()
