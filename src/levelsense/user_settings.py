"""The user's own settings: endpoints, keys and programs.

They come from the config folder or the environment. A project never sets them, since a downloaded
level must not choose what is run, or where pictures and keys are sent.
"""

import os
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
import platformdirs

from levelsense.errors import ArgumentError, LevelsenseError
from levelsense.files import read_toml

_ENDPOINT_KEYS = "url", "model", "key", "timeout", "context"
_SECRET_NAMES = "KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD"
_ServerName = Annotated[str, msgspec.Meta(pattern="^[A-Za-z][A-Za-z0-9-]{0,19}$")]


class UserSettingsError(LevelsenseError):
    """The user's settings cannot be used. The message never holds one of their values."""


class Endpoint(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A server that speaks OpenAI's chat completions."""

    url: str
    model: str
    key: str = ""
    timeout: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 120.0
    sampling: dict[str, Any] | None = None  # sent in place of ours
    context: Annotated[int, msgspec.Meta(ge=2048)] = 16384  # tokens

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address or parts.username or parts.password or parts.query:
            raise ValueError("url must be like http://localhost:8080/v1, with no key in it")
        if not (self.key.isascii() and self.key.isprintable()) or " " in self.key:
            raise ValueError("key has a space, or a character that no key has")

    def __repr__(self) -> str:
        return f"Endpoint({self.host}, {self.model})"

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc


class OutsideServer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Another MCP server for an agent to use: a program to start, or an address."""

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    url: str = ""
    read_only: bool = False  # the user's word, since a server's own hints prove nothing

    def __post_init__(self) -> None:
        if bool(self.command) == bool(self.url):
            raise ValueError("a server has either a command or a url")
        if self.url and not self.url.startswith(("http://", "https://")):
            raise ValueError("url must be like http://localhost:8000/mcp")


class Usage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    log: bool = False  # keep calls and questions, on this machine
    ratings: bool = True  # while the log is on, ask for one now and then


class UserSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    vision: Endpoint | None = None
    chat: Endpoint | None = None  # calls tools
    judge: Endpoint | None = None  # reviews evidence
    servers: dict[_ServerName, OutsideServer] = {}
    blender: str | None = None  # the program
    usage: Usage = Usage()


def config_file() -> Path:
    chosen = os.environ.get("LEVELSENSE_CONFIG")
    return Path(chosen or platformdirs.user_config_path("levelsense", False) / "config.toml")


def user_settings() -> UserSettings:
    """As they are now. The environment's endpoint takes nothing from the file's, least its key."""
    settings = _from_file()
    return UserSettings(
        vision=_endpoint("LEVELSENSE_VISION_", settings.vision),
        chat=_endpoint("LEVELSENSE_CHAT_", settings.chat),
        judge=_endpoint("LEVELSENSE_JUDGE_", settings.judge),
        servers=settings.servers,
        blender=os.environ.get("LEVELSENSE_BLENDER") or settings.blender,
        usage=_usage(settings.usage),
    )


def configured_secrets() -> set[str]:
    """Every key that the user has set, whether it is in use or overridden."""
    settings = _from_file()
    keys = {each.key for each in (settings.vision, settings.chat, settings.judge) if each}
    for variables in os.environ, *(each.env for each in settings.servers.values()):
        keys |= {
            value.strip()
            for name, value in variables.items()
            if name.upper().endswith(_SECRET_NAMES)
            # Another program's variable may be a mere switch, like USE_TOKEN=1.
            and (len(value) >= 8 or name.startswith("LEVELSENSE_"))
        }
    return keys - {""}


def _from_file() -> UserSettings:
    path = config_file()
    try:
        return msgspec.convert(read_toml(path) if path.exists() else {}, UserSettings)
    except (OSError, ValueError, ArgumentError, msgspec.ValidationError) as error:
        raise UserSettingsError(
            f"cannot use {path}: {error}. It may have blender; [vision], [chat] and "
            "[judge] tables of url, model, key, timeout, context and sampling; [servers.NAME] "
            "tables of command, args and env, or url; and [usage] with log and ratings"
        ) from None


def _usage(from_file: Usage) -> Usage:
    switch = os.environ.get("LEVELSENSE_USAGE", "").strip().casefold()
    if switch not in ("", "on", "off"):
        raise UserSettingsError("cannot use LEVELSENSE_USAGE; set it to on or off")
    return msgspec.structs.replace(from_file, log=switch == "on") if switch else from_file


def _endpoint(prefix: str, from_file: Endpoint | None) -> Endpoint | None:
    values = {key: os.environ.get(prefix + key.upper(), "").strip() for key in _ENDPOINT_KEYS}
    given = {key: value for key, value in values.items() if value}
    if values["url"].casefold() == "off" or not (values["url"] or from_file):
        return None
    if from_file and not values["url"]:
        given = msgspec.structs.asdict(from_file) | given
    try:
        return msgspec.convert(given, Endpoint, strict=False)
    except msgspec.ValidationError as error:
        raise UserSettingsError(
            f"cannot use {prefix}*: {error}. Set {prefix}URL and {prefix}MODEL, and if need be "
            f"{prefix}KEY and {prefix}TIMEOUT (seconds)"
        ) from None
