"""Reads the files that users bring: times in `times`, and blocks in `blocks`."""
