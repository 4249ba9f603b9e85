"""Finds what the tools lack, and has a coding agent add it."""
