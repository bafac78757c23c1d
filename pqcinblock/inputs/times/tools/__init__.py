"""Readers of other benchmark tools' output."""
