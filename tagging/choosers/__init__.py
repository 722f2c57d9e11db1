"""Layers with too many values for a tagger: propose a few for each word, then choose in context."""
