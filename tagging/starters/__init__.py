"""Starters: what a project knows before its first sentence, and how one is built."""
