"""Describing a corpus, its store and the installed plugins, without changing any."""
