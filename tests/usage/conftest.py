import pytest

from levelsense.usage.folder import usage_folder


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    """The user's settings, with the log on."""
    (path := tmp_path / "config.toml").write_text("[usage]\nlog = true\n")
    monkeypatch.setenv("LEVELSENSE_CONFIG", str(path))
    monkeypatch.setenv("LEVELSENSE_STATE", str(tmp_path / "state 状态"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    return path


@pytest.fixture
def on_disk():
    return lambda: "".join(each.read_text(encoding="utf-8") for each in usage_folder().glob("*"))
