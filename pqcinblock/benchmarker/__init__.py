"""Finds providers and measures their variants, each in a worker process of its own."""
