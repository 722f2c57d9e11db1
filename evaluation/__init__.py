"""Measuring models, annotators and corpora. No Django."""
