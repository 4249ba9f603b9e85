import signal
import uuid
from pathlib import Path

import pytest
from hypothesis import settings

from tests.levels import Builder
from tests.models.scripted import Scripted

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"


@pytest.fixture(scope="session")
def corpus():
    """Third-party levels, kept beside the checkout. Tests that need them skip without them."""
    if not CORPUS.is_dir():
        pytest.skip("the corpus is not beside the checkout")
    return CORPUS


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEVELSENSE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("LEVELSENSE_TEXT_MODEL", "off")
        patch.setenv("LEVELSENSE_IMAGE_MODEL", "off")
        patch.setenv("LEVELSENSE_CONFIG", str(tmp_path_factory.mktemp("config") / "config.toml"))
        patch.setenv("LEVELSENSE_STATE", str(tmp_path_factory.mktemp("state")))
        patch.setattr(
            "levelsense.level.quiet.QUIET_SECONDS", 0.0
        )  # tests read what they just wrote
        patch.delenv("LEVELSENSE_USAGE", raising=False)
        for key in "URL", "MODEL", "KEY", "TIMEOUT":
            for role in "VISION", "CHAT", "JUDGE":
                patch.delenv(f"LEVELSENSE_{role}_{key}", raising=False)
        yield


@pytest.fixture
def builder(tmp_path):
    return Builder(tmp_path / "level.glb")


@pytest.fixture
def vision(monkeypatch):
    """A scripted vision model, which is set up as the user's. No probe has met it yet."""
    with Scripted() as server:
        monkeypatch.setenv("LEVELSENSE_VISION_URL", server.url)
        monkeypatch.setenv("LEVELSENSE_VISION_MODEL", f"scripted-{uuid.uuid4().hex[:8]}")
        yield server
