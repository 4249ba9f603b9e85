"""Questions in plain words, whose answers are known without the tools."""
