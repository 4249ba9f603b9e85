"""The rare request for a rating. It is shown to the person, and never to a model."""

import time
from contextlib import suppress

from levelsense.errors import LevelsenseError
from levelsense.usage.folder import append, made_folder
from levelsense.user_settings import user_settings

_EVERY_SECONDS = 7 * 24 * 3600
_REQUEST = 'How good was that answer? levelsense usage rate 1-5 "why" keeps it, on this machine.'


def request_if_due() -> str | None:
    with suppress(OSError, LevelsenseError):
        wishes = user_settings().usage
        if wishes.log and wishes.ratings:
            mark = made_folder() / "rating-asked"
            if not mark.exists() or time.time() - mark.stat().st_mtime > _EVERY_SECONDS:
                append(mark, b"")
                mark.touch()
                return _REQUEST
    return None
