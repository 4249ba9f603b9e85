"""What the page's requests share."""

from collections import deque
from typing import Annotated, TypeAlias

from msgspec import Meta

from levelsense.level.mirror import Mirror
from levelsense.level.revision import Revision
from levelsense.server.profiles import FULL, Profile
from levelsense.server.remote import MOST_RUNS, Remote, Run

Metres: TypeAlias = Annotated[float, Meta(ge=-1e9, le=1e9)]
Position: TypeAlias = tuple[Metres, Metres, Metres]
Side: TypeAlias = Annotated[int, Meta(ge=1, le=1600)]
Name: TypeAlias = Annotated[str, Meta(max_length=1000)]


class Studio:
    def __init__(self, mirror: Mirror, url: str, level: str, profile: Profile = FULL) -> None:
        self.mirror, self.profile = mirror, profile
        self.runs = deque[Run](maxlen=MOST_RUNS)
        self.agent = Remote("an agent", url, level, self.runs)
        self.page = Remote("the page", url, level, self.runs)
        self.edition = 0  # counts the scenes that have been shown
        self._shown: Revision | None = None

    def refreshed(self) -> Revision:
        level = self.mirror.revision()
        self.edition += self._shown is None or level.scene is not self._shown.scene
        self._shown = level
        return level

    @property
    def shown(self) -> Revision:
        """As it was when last refreshed: a frame cannot wait for the files or the editor."""
        return self._shown or self.refreshed()
