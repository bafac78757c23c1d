"""The commands that work from saved results."""
