"""Measures how well an agent answers questions with the tools."""
