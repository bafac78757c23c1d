"""Reads the files that users bring. Every command reads through `text` and `table`."""
