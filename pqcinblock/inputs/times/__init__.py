"""Reads times and sizes of schemes: tables, scheme files, and other tools' output."""
