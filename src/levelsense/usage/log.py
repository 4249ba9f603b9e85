"""The log: a line of JSON for each call and rating. The oldest half goes when it is full."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple

import msgspec
from filelock import FileLock

from levelsense.errors import ArgumentError
from levelsense.usage.folder import append, made_folder, usage_folder
from levelsense.usage.redaction import redacted
from levelsense.user_settings import config_file, configured_secrets, user_settings

MOST_BYTES = 16 * 2**20
LONGEST_TEXT = 1000

_OLDER, _NEWER = "log-older.jsonl", "log.jsonl"
_WAIT_SECONDS = 5


class _Entry(msgspec.Struct, kw_only=True, tag_field="kind"):
    format: Literal[1] = 1
    at: str = msgspec.field(default_factory=lambda: f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
    turn: str  # shared by all that belongs to one question


class Call(_Entry, kw_only=True, tag="call"):
    via: str
    level: str
    question: str  # empty if it is not known
    tool: str
    arguments: str  # JSON, unless it was cut or redacted
    reply: str  # its beginning
    characters: int
    is_error: bool
    seconds: float


class Rating(_Entry, kw_only=True, tag="rating"):
    score: int
    comment: str


class Log(NamedTuple):
    calls: list[Call]
    ratings: list[Rating]
    unread: int  # lines that are damaged, or of another format
    size: int


def write(entry: Call | Rating) -> None:
    """Every text is redacted here, so that no caller can forget to."""
    secrets = configured_secrets()
    texts = {
        name: redacted(value, secrets, LONGEST_TEXT)
        for name, value in msgspec.structs.asdict(entry).items()
        if isinstance(value, str) and name not in ("at", "turn")
    }
    # The break comes first, so that half a line left by a full disk spoils no other.
    line = b"\n" + msgspec.json.encode(msgspec.structs.replace(entry, **texts))
    path = made_folder() / _NEWER
    with _lock():
        if path.exists() and path.stat().st_size + len(line) > MOST_BYTES // 2:
            path.replace(path.with_name(_OLDER))
        append(path, line if path.exists() else line[1:])


def read() -> Log:
    paths = [usage_folder() / _OLDER, usage_folder() / _NEWER]
    if not any(each.exists() for each in paths):
        return Log([], [], 0, 0)
    try:
        with _lock():
            files = [each.read_bytes() for each in paths if each.exists()]
    except OSError as error:
        raise ArgumentError(f"cannot read {usage_folder()}: {error}; try again") from error
    decoder, entries, unread = msgspec.json.Decoder(Call | Rating), [], 0
    for line in filter(None, b"\n".join(files).splitlines()):
        try:
            entries.append(decoder.decode(line))
        except (ValueError, msgspec.DecodeError):
            unread += 1
    calls = [each for each in entries if isinstance(each, Call)]
    ratings = [each for each in entries if isinstance(each, Rating)]
    return Log(calls, ratings, unread, sum(map(len, files)))


def rate(score: int, comment: str) -> Call:
    """Rates the last question, and gives its last call."""
    if not user_settings().usage.log:
        raise ArgumentError(f"the log is off, so nothing was kept; {how_to_switch_on()}")
    if not (calls := read().calls):
        raise ArgumentError("the log has no call to rate; ask a question first")
    write(Rating(turn=calls[-1].turn, score=score, comment=comment))
    return calls[-1]


def how_to_switch_on() -> str:
    return f"to switch it on, put log = true under [usage] in {config_file()}"


def _lock() -> FileLock:
    return FileLock(usage_folder() / "lock", _WAIT_SECONDS, mode=0o600)
